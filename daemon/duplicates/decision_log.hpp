#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/entry.hpp"
#include "daemon/index/log.hpp"

namespace akind {

/// A file that the user keeps, as it was when they said so.
struct Decision {
  bool operator==(const Decision&) const = default;

  Content content{};
  Stamp stamp;
  std::string path;
};

/// The stored form of an entry of the log, which docs/index-format.md has.
std::string encode_decisions(std::span<const Decision> decisions);
/// Nothing for an entry of a kind that this release does not know.
std::optional<std::vector<Decision>> decode_decisions(std::string_view entry);

/// The file `decisions`. The caller sees to it that there is one user at a time.
class DecisionLog {
 public:
  DecisionLog(Disk& disk, const std::filesystem::path& folder) : log_(disk, folder / "decisions") {}

  /// Passes over damaged entries. Refuses one of a later release, which may protect any file.
  std::vector<Decision> read() const;
  /// Both store all or nothing.
  void add(std::span<const Decision> decisions);
  void replace(std::span<const Decision> decisions);

 private:
  Log log_;
};

}  // namespace akind
