#pragma once

#include <optional>
#include <vector>

#include "daemon/duplicates/check_cache.hpp"
#include "daemon/duplicates/collection.hpp"
#include "daemon/duplicates/frame_cache.hpp"
#include "libsig/match/thread_pool.hpp"

namespace akind {

/// A still picture that may be a frame of a series.
struct Shot {
  std::uint32_t longer_side() const { return std::max(encoding.size.width, encoding.size.height); }

  PictureRow picture = 0;
  /// The first of its files.
  FileRow file = 0;
  Encoding encoding;
  /// Of its capture, in seconds by the camera's clock. Nothing if it has none that can be believed.
  std::optional<double> time;
  /// Shared by the shots that may be in one series: those of one camera with a time, or those of
  /// one camera and one size without.
  std::uint32_t stream = 0;
};

/// By stream, and then by time, folder and name. It leaves out a RAW file that has a developed
/// picture of its name, and what has not been inspected.
std::vector<Shot> shots_in(const Snapshot& snapshot, const Collection& collection);

/// What the steps of a search for series work with.
struct SeriesSearch {
  const Snapshot& snapshot;
  CheckCache& checks;
  FrameCache& frames;
  sig::ThreadPool threads;

  /// ThreadPool::for_each(), with progress.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
    threads.for_each(count, [&](std::size_t at) {
      threads.progress(at, count);
      work(at);
    });
  }
};

}  // namespace akind
