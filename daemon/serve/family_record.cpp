#include "daemon/serve/family_record.hpp"

#include <algorithm>

namespace akind {

FamilyRecord FamilyRecord::load(const std::filesystem::path& folder) {
  FamilyRecord record;
  record.members_ = load_comparisons<FamilyMember>(folder);
  return record;
}

std::optional<std::uint32_t> FamilyRecord::family_of(const Content& content) const {
  const std::array name{short_name(content)};
  const auto found = std::ranges::lower_bound(members_, name, {}, &FamilyMember::pictures);
  if (found == members_.end() || found->pictures != name) {
    return std::nullopt;
  }
  return found->family;
}

void FamilyRecord::add(const Content& content, std::uint32_t family) {
  members_.push_back({{short_name(content)}, family});
}

void FamilyRecord::save(const std::filesystem::path& folder) {
  std::ranges::sort(members_, {}, &FamilyMember::pictures);
  save_comparisons(folder, members_);
}

}  // namespace akind
