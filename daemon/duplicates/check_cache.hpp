#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "daemon/index/comparisons.hpp"
#include "daemon/query/full_size_checks.hpp"

namespace akind {

/// The full-size checks of one `dupes`, made by workers of idle priority, and a file of those that
/// earlier ones made. That names pictures by half of their content hashes, and holds no path and no
/// pixel. Any thread may call it.
class CheckCache {
 public:
  CheckCache(const Snapshot& snapshot, Pool& pool, std::filesystem::path folder);

  std::optional<sig::Findings> check(PictureRow example, PictureRow other, const sig::Doubt& doubt);
  /// Nothing is measured if a file cannot be read, or if `verdict`, which is the second's against
  /// the first, shows that neither can be made from the other.
  sig::Kinship kinship(PictureRow first, PictureRow second, const sig::CopyVerdict& verdict);

  /// Writes the file, if anything is new.
  void save();

 private:
  using Key = std::pair<decltype(StoredCheck::pictures), StoredCheck::Kind>;
  using Bytes = decltype(StoredCheck::bytes);

  template <typename Value>
  std::optional<Value> recall(StoredCheck::Kind kind, PictureRow first, PictureRow second,
                              const auto& find_out);

  const Snapshot& snapshot_;
  std::filesystem::path folder_;
  FullSizeChecks checks_;

  std::mutex mutex_;
  /// Those of the file that have not been asked for, and all that have.
  std::map<Key, Bytes> unused_;
  std::map<Key, Bytes> used_;
  /// Those that gave nothing. A later request tries them again.
  std::set<Key> failed_;
  bool has_news_ = false;
};

}  // namespace akind
