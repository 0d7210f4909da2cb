#include "daemon/index/feed_history.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <random>

namespace akind {
namespace {

constexpr std::uint64_t kFeedFormat = 1;

// A reader may sleep through this many runs of the daemon: ten years of daily starts.
constexpr std::size_t kMostTimelines = 4096;

// Each entry of a log takes a page, so a small file is written anew after 256 of them.
constexpr std::uint64_t kNegligibleFeedWaste = 1 << 20;

/// Starts an entry of the log. The timelines follow, and then the changes.
struct FeedStart {
  std::uint64_t format = kFeedFormat;
  /// The last sequence number before these changes, and with them.
  std::uint64_t start = 0;
  std::uint64_t last = 0;
  std::uint64_t horizon = 0;
  std::uint64_t timelines = 0;
};

}  // namespace

FeedHistory::FeedHistory(Log& log, std::size_t spare_tombstones)
    : log_(log), spare_tombstones_(spare_tombstones) {
  const bool is_whole =
      log.read([&](std::string_view stored) { is_file_sound_ = is_file_sound_ && take(stored); });
  is_file_sound_ = is_file_sound_ && is_whole;
  drop_replaced(0);
}

bool FeedHistory::take(std::string_view stored) {
  ByteReader rest(stored);
  const auto start = rest.take<FeedStart>();
  if (start.format != kFeedFormat || start.start != last_ || start.timelines > kMostTimelines) {
    return false;
  }
  last_ = start.last;
  horizon_ = start.horizon;
  for (std::uint64_t count = 0; count < start.timelines; ++count) {
    timelines_.push_back(rest.take<Timeline>());
  }
  while (rest.rest().size() >= sizeof(FeedEntry)) {
    entries_.emplace_back(rest.take<FeedEntry>()).row = kNoRow;
  }
  return true;
}

std::string FeedHistory::encode(std::uint64_t start, std::span<const Timeline> timelines,
                                std::span<const FeedEntry> entries) const {
  return std::string(bytes_of(FeedStart{kFeedFormat, start, last_, horizon_, timelines.size()}))
      .append(bytes_of_all(timelines))
      .append(bytes_of_all(entries));
}

bool FeedHistory::continues(std::uint64_t timeline, std::uint64_t sequence) const {
  const auto found = std::ranges::find(timelines_, timeline, &Timeline::id);
  return found != timelines_.end() &&
         sequence <= (found + 1 == timelines_.end() ? last_ : (found + 1)->start);
}

void FeedHistory::add(std::vector<FeedEntry> changes) {
  if (changes.empty() && !timelines_.empty()) {
    return;
  }
  const std::uint64_t start = last_;
  const bool starts_timeline = !std::exchange(has_own_timeline_, true);
  if (starts_timeline) {
    std::random_device entropy;
    timelines_.push_back({std::uniform_int_distribution<std::uint64_t>()(entropy), start});
  }
  for (FeedEntry& change : changes) {
    change.sequence = ++last_;
    change.id = change.id == 0 ? change.sequence : change.id;
  }
  entries_.insert(entries_.end(), changes.begin(), changes.end());
  drop_replaced(entries_.size() - changes.size());

  const std::uint64_t needed = entries_.size() * sizeof(FeedEntry);
  if (drop_old_tombstones() || !is_file_sound_ ||
      log_.bytes() > 2 * needed + kNegligibleFeedWaste) {
    rewrite();
  } else {
    log_.append(encode(start, std::span(timelines_).last(starts_timeline ? 1 : 0), changes), [] {});
  }
}

void FeedHistory::rewrite() {
  const auto kept = std::span(timelines_).last(std::min(timelines_.size(), kMostTimelines));
  std::string whole = encode(0, kept, entries_);
  log_.replace([&] { return std::exchange(whole, {}); });
  is_file_sound_ = true;
}

/// Only those from `first_new` on can have replaced any.
void FeedHistory::drop_replaced(std::size_t first_new) {
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> latest;
  for (const FeedEntry& entry : std::span(entries_).subspan(first_new)) {
    if (entry.id != entry.sequence) {
      latest[entry.id] = entry.sequence;
    }
  }
  std::erase_if(entries_, [&](const FeedEntry& entry) {
    const auto found = latest.find(entry.id);
    return found != latest.end() && entry.sequence < found->second;
  });
}

/// A reader that has missed so many is served sooner by starting over.
bool FeedHistory::drop_old_tombstones() {
  const std::size_t tombstones = std::ranges::count(entries_, 1, &FeedEntry::is_tombstone);
  const std::size_t most = std::max(entries_.size() - tombstones, spare_tombstones_);
  if (tombstones <= most) {
    return false;
  }

  // Half of them at once, so that the file is not written anew for each.
  std::size_t excess = tombstones - most / 2;
  std::erase_if(entries_, [&](const FeedEntry& entry) {
    if (entry.is_tombstone == 0 || excess == 0) {
      return false;
    }
    --excess;
    horizon_ = entry.sequence;
    return true;
  });
  return true;
}

}  // namespace akind
