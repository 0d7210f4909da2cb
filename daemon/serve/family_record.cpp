#include "daemon/serve/family_record.hpp"

#include <algorithm>

#include "daemon/serve/sealed_list.hpp"

namespace akind {

FamilyRecord FamilyRecord::load(const std::filesystem::path& path) {
  FamilyRecord record;
  record.members_ = load_sealed<Member>(path);
  return record;
}

std::optional<std::uint32_t> FamilyRecord::family_of(const Content& content) const {
  const auto found = std::ranges::lower_bound(members_, content[1], {}, &Member::content);
  if (found == members_.end() || found->content != content[1]) {
    return std::nullopt;
  }
  return found->family;
}

void FamilyRecord::add(const Content& content, std::uint32_t family) {
  members_.push_back({content[1], family});
}

void FamilyRecord::save(const std::filesystem::path& path) {
  std::ranges::sort(members_, {}, &Member::content);
  save_sealed(path, members_);
}

}  // namespace akind
