#include "daemon/duplicates/file_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <utility>

#include "client/protocol/companions.hpp"

namespace akind {
namespace {

/// So many digits are a date, a time or a serial number.
constexpr std::size_t kShortestSerial = 6;

constexpr auto kAutomaticWords = std::to_array<std::string_view>(
    {"img",     "dsc",        "dscf",     "dscn",    "pxl",      "dji",      "mvimg",    "pano",
     "image",   "photo",      "foto",     "bild",    "pic",      "pict",     "picture",  "scan",
     "scanned", "screenshot", "untitled", "unnamed", "download", "received", "whatsapp", "signal"});

bool is_automatic(std::string_view word) {
  const auto digits = static_cast<std::size_t>(
      std::ranges::count_if(word, [](unsigned char letter) { return std::isdigit(letter) != 0; }));
  return digits == 0 ? std::ranges::count(kAutomaticWords, word) > 0
                     : digits < word.size() || digits >= kShortestSerial;
}

}  // namespace

bool is_automatic_name(std::string_view name) {
  std::string word;
  for (const unsigned char letter : akin::shot_name(name) + ' ') {
    if (std::isalnum(letter) != 0) {
      word += static_cast<char>(letter);
    } else if (is_automatic(std::exchange(word, {}))) {
      return true;
    }
  }
  return false;
}

}  // namespace akind
