#include "client/text/query_options.hpp"

#include "client/text/arguments.hpp"

namespace akin {

std::vector<Parameter> FindOptions::parameters() {
  return {{"--unlike", &unlike, "FILE", "Rank pictures like this one lower"},
          {"--in", &in, "DIR", "Keep only matches below DIR, indexing it if need be"},
          {"-n,--count", &count, "COUNT", "List this many matches (20; in a window, 200)"},
          {"--by", &by, "RANKING", "Rank by these codes instead of the best way"}};
}

Find FindOptions::request(const std::vector<std::string>& examples, bool is_for_window) const {
  return {.examples = examples_from(examples),
          .unlike = examples_from(unlike),
          .in = paths_from(in),
          .count = count.value_or(is_for_window ? kWindowCount : Find().count),
          .by = by.value_or("")};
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
