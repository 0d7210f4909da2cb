#include "client/tidy/plan.hpp"

namespace akin::tidy {

std::optional<std::string> loss_of(const Match& unwanted, bool keeps_first) {
  const auto about = [&](const std::string& loss) {
    return unwanted.path.filename().native() + " " + loss + ".";
  };
  if (is_first(unwanted)) {
    return about("is the file to keep, and may hold what the others lack");
  }
  if (!is_redundant(unwanted)) {
    return about(has_phrase(unwanted));
  }
  if (!keeps_first) {
    return about("is redundant only while the first file of its group stays");
  }
  return std::nullopt;
}

}  // namespace akin::tidy
