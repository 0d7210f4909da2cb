#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>

#include "libsig/match/hamming/ranking.hpp"

namespace sig {
namespace {

// Far past any ranking that means something, and a bound on the work that one can ask for.
constexpr std::size_t kMaxLength = 200;

std::vector<std::string> split_at(const std::string& text, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, [&](char letter) { return letter == separator; });
  for (std::string& part : parts) {
    boost::trim(part);
  }
  return parts;
}

tl::unexpected<std::string> refuse(std::string_view fault) {
  return tl::unexpected(fmt::format(
      "{}; a ranking is made of color, texture, shape and hash, as in color+texture (their sum), "
      "color,shape (ties by shape) or color:200,shape (the 200 nearest, ordered by shape)",
      fault));
}

tl::expected<Ranking::Mix, std::string> parse_mix(const std::string& text) {
  Ranking::Mix mix;
  for (const std::string& name : split_at(text, '+')) {
    const auto* found = std::ranges::find(Ranking::kCodeNames, name == "colour" ? "color" : name);
    if (found == Ranking::kCodeNames.end()) {
      return refuse(name.empty() ? "a name is missing from the ranking"
                                 : fmt::format("there is no ranking by \"{}\"", name));
    }
    const std::size_t code = found - Ranking::kCodeNames.begin();
    if (mix[code]) {
      return refuse(fmt::format("{} is added to itself", name));
    }
    mix.set(code);
  }
  return mix;
}

}  // namespace

tl::expected<Ranking, std::string> Ranking::parse(std::string_view text) {
  if (text.size() > kMaxLength) {
    return refuse(fmt::format("the ranking is longer than {} characters", kMaxLength));
  }

  Ranking ranking;
  for (const std::string& level : split_at(boost::to_lower_copy(std::string(text)), ',')) {
    const std::vector<std::string> parts = split_at(level, ':');
    const auto mix = parse_mix(parts[0]);
    if (!mix) {
      return tl::unexpected(mix.error());
    }
    if (ranking.stages.empty() || ranking.stages.back().keep != SIZE_MAX) {
      ranking.stages.emplace_back();
    }
    Stage& stage = ranking.stages.back();
    stage.levels.push_back(*mix);

    if (parts.size() > 1) {
      const char* end = parts[1].data() + parts[1].size();
      std::uint32_t keep = 0;
      if (std::from_chars(parts[1].data(), end, keep).ptr != end || keep == 0 || parts.size() > 2) {
        return refuse(fmt::format("\"{}\" needs a count of 1 or more after its colon", level));
      }
      stage.keep = keep;
    }
  }
  return ranking;
}

}  // namespace sig
