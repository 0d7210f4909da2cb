#include "client/tidy/choice.hpp"

#include <algorithm>

namespace akin::tidy {

Choice choose(const Group& group, const std::function<bool(const Match&)>& is_ticked) {
  Choice choice;
  for (const Match& file : group.files) {
    (is_ticked(file) ? choice.unwanted : choice.kept).push_back(file);
  }
  return choice;
}

const Match* proof_for(const Match& unwanted, const Choice& choice) {
  if (!is_redundant(unwanted)) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(choice.kept, [&](const Match& kept) {
    return unwanted.instead ? kept.path.native() == unwanted.instead->native() : is_first(kept);
  });
  return found == choice.kept.end() ? nullptr : &*found;
}

std::optional<std::string> loss_of(const Match& unwanted, const Choice& choice) {
  if (proof_for(unwanted, choice) != nullptr) {
    return std::nullopt;
  }
  const auto about = [&](const std::string& loss) {
    return unwanted.path.filename().native() + " " + loss + ".";
  };
  if (is_first(unwanted)) {
    return about("is the file to keep, and may hold what the others lack");
  }
  if (!is_redundant(unwanted)) {
    return about(has_phrase(unwanted));
  }
  const std::string other =
      unwanted.instead ? unwanted.instead->native() : "the first file of its group";
  return about("is redundant only while " + other + " stays");
}

}  // namespace akin::tidy
