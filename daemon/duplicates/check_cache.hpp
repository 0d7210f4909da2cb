#pragma once

#include <filesystem>
#include <map>
#include <mutex>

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
  std::optional<sig::Spectrum> spectrum(PictureRow picture);

  /// Writes the file, if anything is new.
  void save();

 private:
  using Key = decltype(StoredCheck::pictures);
  using Bytes = decltype(StoredCheck::bytes);

  template <typename Value>
  std::optional<Value> recall(PictureRow first, PictureRow second, const auto& find_out);

  const Snapshot& snapshot_;
  std::filesystem::path folder_;
  FullSizeChecks checks_;

  std::mutex mutex_;
  /// Those of the file that have not been asked for, and all that have.
  std::map<Key, Bytes> unused_;
  std::map<Key, Bytes> used_;
  bool has_news_ = false;
};

}  // namespace akind
