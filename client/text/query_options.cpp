#include "client/text/query_options.hpp"

#include <algorithm>
#include <charconv>

#include "client/protocol/period.hpp"
#include "client/text/arguments.hpp"

namespace akin {
namespace {

/// Nothing unless all of `text` is a number, with or without `unit` after it.
template <typename Number>
std::optional<Number> number_in(std::string_view text, std::string_view unit) {
  text.remove_suffix(text.ends_with(unit) ? unit.size() : 0);
  Number number{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::uint32_t side_from(const std::string& text) {
  const auto side = number_in<std::uint32_t>(text, "px");
  if (!side) {
    throw Error(ErrorCode::kBadRequest,
                "--min-side takes one whole number of pixels, such as 1080, not " + text);
  }
  return *side;
}

double score_from(const std::string& text) {
  std::string with_point = text;
  std::ranges::replace(with_point, ',', '.');
  const double score =
      number_in<double>(with_point, "%").value_or(-1) / (text.ends_with('%') ? 100 : 1);
  if (score >= 0 && score <= 1) {
    return score;
  }
  throw Error(ErrorCode::kBadRequest,
              "--min-score takes a number from 0 to 1, such as 0.8 or 80%, not " + text);
}

}  // namespace

std::vector<Parameter> FindOptions::parameters() {
  return {{"--words", &words, "TEXT", "Search for what TEXT says, in any language"},
          {"--unlike", &unlike, "FILE", "Rank pictures like this one lower"},
          {"--in", &in, "DIR", "Keep only matches below DIR, indexing it if need be"},
          {"-n,--count", &count, "COUNT", "List this many matches (20; in a window, 200)"},
          {"--by", &by, "RANKING", "Rank by look, by meaning, or by some codes"},
          {"--after", &after, "DATE", "Keep to pictures from DATE on: 2019, 2019-05, 2019-05-27"},
          {"--before", &before, "DATE", "Keep to pictures from before DATE begins"},
          {"--camera", &camera, "TEXT", "Keep to cameras with these words in make or model"},
          {"--min-side", &min_side, "PIXELS", "Keep to pictures at least this wide and high"},
          {"--min-score", &min_score, "SCORE", "Leave out matches that score less, from 0 to 1"},
          {"--offline", &offline, "", "Search unplugged drives too"}};
}

Find FindOptions::request(const std::vector<std::string>& examples, bool is_for_window) const {
  // A mistake shows at once, and only once however many queries follow.
  period_between(after.value_or(""), before.value_or(""));
  return {.examples = examples_from(examples),
          .unlike = examples_from(unlike),
          .in = paths_from(in),
          .count = count.value_or(is_for_window ? kWindowCount : Find().count),
          .by = by.value_or(""),
          .words = words.value_or(""),
          .after = after.value_or(""),
          .before = before.value_or(""),
          .camera = camera.value_or(""),
          .min_side = side_from(min_side.value_or("0")),
          .min_score = min_score ? std::optional(score_from(*min_score)) : std::nullopt,
          .offline = offline};
}

std::vector<Parameter> DupesOptions::parameters() {
  return {{"--keep", &keep, "DIR", "Protect the files below DIR, and prefer them"},
          {"--against", &against, "DIR", "List only the files that DIR makes redundant"},
          {"--any", &any, "", "With --against, list any file with a copy or link there"},
          {"--identical", &identical, "", "Group only files with equal bytes"}};
}

Dupes DupesOptions::request(const std::vector<std::string>& folders) const {
  if (any && !against) {
    throw Error(ErrorCode::kBadRequest, "--any needs --against DIR");
  }
  return {.folders = paths_from(folders),
          .against = against ? std::optional(path_from(*against)) : std::nullopt,
          .identical = identical,
          .any = any,
          .keep = paths_from(keep)};
}

}  // namespace akin
