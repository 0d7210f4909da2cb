#include "client/text/phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "client/protocol/utf8.hpp"

namespace akin {
namespace {

/// The C1 controls, the separators of lines and paragraphs, and the overrides of direction.
bool is_unicode_control(char32_t character) {
  return (character >= 0x80 && character < 0xa0) || (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  std::string shown(text.begin(), std::ranges::find_if_not(text, is_plain));
  text.remove_prefix(shown.size());

  while (!text.empty()) {
    const char* start = text.data();
    const std::optional<char32_t> character = take_character(text);
    if (*start == '\n') {
      shown += "\\n";
    } else if (*start == '\t') {
      shown += "\\t";
    } else if (!character || *character < ' ' || *character == 0x7f) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
    } else if (is_unicode_control(*character)) {
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(*character));
    } else {
      shown.append(start, text.data());
    }
  }
  return shown;
}

std::string number_phrase(std::uint64_t number) {
  return fmt::to_string(fmt::group_digits(number));
}

std::string count_phrase(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", number_phrase(count), noun, count == 1 ? "" : "s");
}

std::string pending_phrase(std::uint64_t count) {
  return count_phrase(count, "file") + (count == 1 ? " or folder" : " or folders");
}

std::string offline_phrase(const std::vector<Path>& folders) {
  const std::string& first = folders.at(0).native();
  return folders.size() == 1 ? first + " is offline, and was not searched"
                             : fmt::format("{} and {} are offline, and were not searched", first,
                                           count_phrase(folders.size() - 1, "other folder"));
}

std::string size_phrase(std::uint64_t bytes) {
  if (bytes < 1000) {
    return fmt::format("{} B", bytes);
  }

  constexpr std::array kUnits = {"kB", "MB", "GB", "TB", "PB", "EB"};
  double amount = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  // What would be rounded to 1000.0 goes to the next unit too.
  for (; amount >= 999.95; ++unit) {
    amount /= 1000;
  }
  return fmt::format("{:.1f} {}", amount, kUnits.at(unit));
}

std::string duration_phrase(std::uint64_t seconds) {
  // From here on, rounding to hours is off by a fifth at most.
  constexpr std::uint64_t kMostMinutes = 150;
  const std::uint64_t minutes = (seconds + 30) / 60;
  if (seconds < 60) {
    return "under a minute";
  }
  return "about " + (minutes < kMostMinutes ? count_phrase(minutes, "minute")
                                            : count_phrase((minutes + 30) / 60, "hour"));
}

std::string dimensions_phrase(const File& file) {
  return fmt::format("{}×{}", file.width, file.height);
}

std::string facts_phrase(const File& file) {
  return dimensions_phrase(file) + " · " + size_phrase(file.size);
}

std::string pass_phrase(const MeaningStatus& pass) {
  if (pass.left == 0) {
    return count_phrase(pass.covered, "picture");
  }
  const std::string count = fmt::format("{} of {}", number_phrase(pass.covered),
                                        count_phrase(pass.covered + pass.left, "picture"));
  if (pass.paused) {
    return count + ", paused while on battery";
  }
  return pass.seconds_left ? fmt::format("{}, {} left", count, duration_phrase(*pass.seconds_left))
                           : count;
}

std::string list_phrase(const std::vector<std::string>& words) {
  return fmt::to_string(fmt::join(words, ", "));
}

std::string_view relation_word(Relation relation) {
  return std::array{"identical", "copy", "similar"}.at(static_cast<std::size_t>(relation));
}

const char* relation_heading(Relation relation) {
  return std::array{"Identical", "Copies", "Similar"}.at(static_cast<std::size_t>(relation));
}

std::string relation_phrase(Relation relation, const std::vector<std::string>& differences) {
  if (differences.empty()) {
    return std::string(relation_word(relation));
  }
  return fmt::format("{} ({})", relation_word(relation), list_phrase(differences));
}

}  // namespace akin
