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

  /// Refuses an entry that is damaged or of a later release, since it may protect any file.
  std::vector<Decision> read() const;
  /// Drops the damaged entries, and says whether there were any.
  bool repair();
  /// Both store all or nothing.
  void add(std::span<const Decision> decisions);
  void replace(std::span<const Decision> decisions);

 private:
  /// Those of the sound entries, and whether that was all.
  std::pair<std::vector<Decision>, bool> salvage() const;

  Log log_;
};

}  // namespace akind
