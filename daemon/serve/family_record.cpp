#include "daemon/serve/family_record.hpp"

#include <algorithm>
#include <fstream>
#include <mutex>

#include "daemon/index/disk.hpp"
#include "daemon/ingest/extractor.hpp"

namespace akind {
namespace {

std::uint64_t seal_of(std::span<const std::byte> members) {
  return checksum(members, release_version());
}

}  // namespace

FamilyRecord FamilyRecord::load(const std::filesystem::path& path) {
  std::error_code missing;
  const std::uintmax_t length = std::filesystem::file_size(path, missing);
  if (missing || length < sizeof(Member)) {
    return {};
  }

  FamilyRecord record;
  record.members_.resize(length / sizeof(Member));
  const auto bytes = std::as_writable_bytes(std::span(record.members_));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));

  // The last member is the seal.
  const std::uint64_t seal = record.members_.back().content;
  record.members_.pop_back();
  return seal == seal_of(std::as_bytes(std::span(record.members_))) ? record : FamilyRecord{};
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
  std::vector<Member> sealed = members_;
  sealed.push_back({seal_of(std::as_bytes(std::span(members_)))});

  // Two requests would otherwise write one draft.
  static std::mutex saving;
  const std::scoped_lock lock(saving);
  Disk::real().replace(path, std::as_bytes(std::span(sealed)));
}

}  // namespace akind
