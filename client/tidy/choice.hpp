#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/text/advice.hpp"

namespace akin::tidy {

/// What is to become of one group. Both lists are in the group's order, and leave out the files
/// that have been moved already.
struct Choice {
  std::vector<Match> kept;
  std::vector<Match> unwanted;
};

/// Whether `akin tidy` takes the file, and a window starts with it ticked.
inline bool is_offered(const Match& file) {
  return is_redundant(file) && file.stays.empty();
}

/// Whether it lies in a folder to keep, so that no tick moves it.
inline bool is_protected(const Match& file) {
  return file.stays == kStaysProtected;
}

/// Whether the user has said that it stays, so that only a tick on the file itself may move it.
inline bool is_spared(const Match& file) {
  return is_protected(file) || file.stays == kStaysKept;
}

Choice choose(const Group& group, const std::function<bool(const Match&)>& is_ticked = is_offered);

/// The kept file that is proved to hold all that `unwanted` does, or null.
const Match* proof_for(const Match& unwanted, const Choice& choice);

/// What an unwanted file would take with it, as a sentence that starts with its name. Nothing only
/// where there is a proof_for() it.
std::optional<std::string> loss_of(const Match& unwanted, const Choice& choice);

}  // namespace akin::tidy
