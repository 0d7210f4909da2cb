#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "daemon/index/comparisons.hpp"
#include "daemon/workers/pool.hpp"

namespace akind {

/// The sharpness and exposure of frames, measured by workers of idle priority, and a file of those
/// that were measured before. Any thread may call it.
class FrameCache {
 public:
  FrameCache(const Snapshot& snapshot, Pool& pool, std::filesystem::path folder);

  /// With neither side longer than `side`. Nothing if no file of the picture can be read.
  std::optional<sig::series::FrameQuality> measure(PictureRow picture, std::uint32_t side);

  /// Writes the file, if anything is new.
  void save();

 private:
  const Snapshot& snapshot_;
  Pool& pool_;
  std::filesystem::path folder_;

  std::mutex mutex_;
  /// By the picture's short name, and the side.
  std::map<std::pair<std::uint64_t, std::uint32_t>, sig::series::FrameQuality> known_;
  bool has_news_ = false;
};

}  // namespace akind
