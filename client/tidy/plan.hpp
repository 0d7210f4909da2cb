#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/text/advice.hpp"

namespace akin::tidy {

/// What is to become of one group of duplicates. Both lists are in the group's order, and leave out
/// the files that have been moved already.
struct Plan {
  std::vector<Match> kept;
  std::vector<Match> unwanted;

  bool keeps_first() const { return !kept.empty() && is_first(kept.front()); }
};

/// What an unwanted file would take with it, as a sentence that starts with its name. Nothing only
/// where it is redundant, and its group's first file is kept.
std::optional<std::string> loss_of(const Match& unwanted, bool keeps_first);

}  // namespace akin::tidy
