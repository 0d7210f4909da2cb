#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "daemon/ingest/comparisons.hpp"

namespace akind {

/// Which pictures have been compared with each other, and the family that each turned out to be
/// in. It names them by half of their content hashes, and holds no path and no pixel. Losing it
/// costs only time.
class FamilyRecord {
 public:
  /// Empty if the file is missing, damaged, or from a release that judges copies otherwise.
  static FamilyRecord load(const std::filesystem::path& folder);

  std::size_t size() const { return members_.size(); }
  std::optional<std::uint32_t> family_of(const Content& content) const;

  /// family_of() sees what is added only once the record has been saved.
  void add(const Content& content, std::uint32_t family);
  void save(const std::filesystem::path& folder);

 private:
  /// By rising name.
  std::vector<FamilyMember> members_;
};

}  // namespace akind
