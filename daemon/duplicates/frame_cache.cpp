#include "daemon/duplicates/frame_cache.hpp"

#include "daemon/query/full_size_checks.hpp"
#include "daemon/workers/job_queue.hpp"

namespace akind {

FrameCache::FrameCache(const Snapshot& snapshot, Pool& pool, std::filesystem::path folder)
    : snapshot_(snapshot), pool_(pool), folder_(std::move(folder)) {
  for (const StoredFrame& item : load_comparisons<StoredFrame>(folder_)) {
    known_.emplace(std::pair(item.pictures[0], item.side), item.quality);
  }
}

std::optional<sig::series::FrameQuality> FrameCache::measure(PictureRow picture,
                                                             std::uint32_t side) {
  const Original original = original_of(snapshot_, picture);
  const std::pair key(short_name(original.content), std::min(side, sig::series::kMeasuredSide));
  std::unique_lock lock(mutex_);
  if (const auto known = known_.find(key); known != known_.end()) {
    return known->second;
  }
  lock.unlock();

  const FileDescriptor file = original.open();
  if (!file) {
    return std::nullopt;
  }
  const auto quality =
      run_job(pool_, Priority::kIdle, job::MeasureFrame{{}, original.size, key.second}, file);
  if (!quality) {
    return std::nullopt;
  }
  lock.lock();
  has_news_ = true;
  return known_[key] = *quality;
}

void FrameCache::save() {
  std::unique_lock lock(mutex_);
  if (!std::exchange(has_news_, false)) {
    return;
  }
  std::vector<StoredFrame> items;
  items.reserve(known_.size());
  for (const auto& [key, quality] : known_) {
    items.push_back({{key.first}, key.second, quality});
  }
  lock.unlock();
  save_comparisons(folder_, items);
}

}  // namespace akind
