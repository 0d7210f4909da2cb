#include "libsig/match/copies/groups/keypoint_join.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "libsig/match/copies/groups/join_bucket.hpp"
#include "libsig/match/copies/search/placement.hpp"
#include "libsig/match/prefetch.hpp"

namespace sig::copies {
namespace {

// A keypoint is common if more than so many before it in a bucket are near, and is then compared
// with the second number of them. With less, more pictures are merged and have to be joined twice.
constexpr std::size_t kMostNear = 48;
constexpr std::size_t kComparedIfCommon = 12;
// Among so few in a bucket, runs save less than it costs to find them.
constexpr std::size_t kFewEntries = 16;
// A table takes 4 bytes for each keypoint and each bucket, so no more are made at once.
constexpr unsigned kMostTablesAtOnce = 8;
constexpr int kMostBucketBits = 19;
// Reads ahead by this many keypoints and pictures, to overlap their cache misses.
constexpr std::size_t kEntriesAhead = 32;
constexpr std::size_t kItemsAhead = 4;

/// For each table, the bits that it is keyed on. Any two or three nibbles are left out of one.
std::vector<std::uint32_t> masks_for(Tolerance tolerance) {
  if (tolerance == Tolerance::kThreeNibbles) {
    // The words of weight 4 in the extended Hamming code.
    return {0x0000'FFFF, 0xFFFF'0000, 0x00FF'00FF, 0xFF00'FF00, 0x0F0F'0F0F,
            0xF0F0'F0F0, 0x00FF'FF00, 0xFF00'00FF, 0x0F0F'F0F0, 0xF0F0'0F0F,
            0x0FF0'0FF0, 0xF00F'F00F, 0x0FF0'F00F, 0xF00F'0FF0};
  }
  // All but a byte, and a nibble above it.
  std::vector<std::uint32_t> masks;
  for (unsigned byte = 0; byte < sizeof(Keypoint::code); ++byte) {
    for (unsigned nibble = 2 * byte + 2; nibble < 2 * sizeof(Keypoint::code); ++nibble) {
      masks.push_back(~(0xFFU << 8 * byte | 0xFU << 4 * nibble));
    }
  }
  return masks;
}

/// The keypoints of one kind, in the order of their items.
struct Entries {
  Entries(std::span<const JoinItem> items, std::size_t kind) {
    // Only what is used of this is ever touched.
    all.reserve(items.size() * Probes::kMost);
    codes.reserve(all.capacity());
    std::array<Keypoint, Probes::kMost> probes;
    for (std::uint32_t item = 0; item < items.size(); ++item) {
      prefetch(items[std::min(item + kItemsAhead, items.size() - 1)].sketch->keypoints[kind]);
      const std::size_t count = write_probes(*items[item].sketch, kind, probes);
      for (const Keypoint& keypoint : std::span(probes).first(count)) {
        all.push_back({keypoint, item, items[item].picture});
        codes.push_back(keypoint.code);
        if (items[item].is_fresh) {
          fresh_codes.push_back(keypoint.code);
        }
      }
    }
  }

  bool are_all_fresh() const { return fresh_codes.size() == codes.size(); }

  std::vector<JoinEntry> all;
  /// The same again, as every table reads all of these.
  std::vector<std::uint32_t> codes;
  std::vector<std::uint32_t> fresh_codes;
};

/// Entries sorted into buckets by the bits of a mask. Buckets with no fresh entry are left empty.
struct Table {
  Table(const Entries& entries, std::uint32_t mask) {
    const std::span<const std::uint32_t> codes = entries.codes;
    const int bits = std::min<int>(std::bit_width(codes.size() | 1), kMostBucketBits);
    const auto bucket_of = [&](std::uint32_t code) {
      return std::uint64_t{code & mask} * 0x9E37'79B9'7F4A'7C15U >> (64 - bits);
    };
    ends.resize(std::size_t{1} << bits);
    const auto sort = [&](std::size_t count, const auto& entry_at) {
      for (std::size_t at = 0; at < count; ++at) {
        ++ends[bucket_of(codes[entry_at(at)])];
      }
      sorted.resize(count);
      std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
      for (std::size_t at = 0; at < count; ++at) {
        sorted[ends[bucket_of(codes[entry_at(at)])]++] = entry_at(at);
      }
    };
    if (entries.are_all_fresh()) {
      sort(codes.size(), std::identity());
      return;
    }

    RowSet has_fresh(ends.size(), false);
    for (const std::uint32_t code : entries.fresh_codes) {
      has_fresh.insert(bucket_of(code));
    }
    std::vector<std::uint32_t> wanted;
    for (std::uint32_t entry = 0; entry < codes.size(); ++entry) {
      if (has_fresh.contains(bucket_of(codes[entry]))) {
        wanted.push_back(entry);
      }
    }
    sort(wanted.size(), [&](std::size_t at) { return wanted[at]; });
  }

  /// Places in Entries::all, rising within a bucket, and where each bucket ends among them.
  std::vector<std::uint32_t> sorted;
  std::vector<std::uint32_t> ends;
};

/// Pairs the entries in one bucket after another of a table. It names them by their places there.
class TableJoiner {
 public:
  /// `shapes` are those of the join's items, as Frame has them.
  TableJoiner(const KeypointJoin& join, std::span<const Point> shapes,
              std::span<const std::uint32_t> masks, std::size_t table)
      : join_(join),
        shapes_(shapes),
        earlier_masks_(masks.first(table)),
        bucket_(masks[table], join.limits) {}

  void join(const Entries& entries, const Table& table) {
    std::size_t fetched = 0;
    for (std::size_t begin = 0; const std::size_t end : table.ends) {
      for (; fetched < std::min(end + kEntriesAhead, table.sorted.size()); ++fetched) {
        // It may straddle two cache lines.
        const JoinEntry& later = entries.all[table.sorted[fetched]];
        __builtin_prefetch(&later.keypoint);
        __builtin_prefetch(&later.picture);
      }
      if (end - begin > 1) {
        bucket_.assign(entries.all, std::span(table.sorted).subspan(begin, end - begin));
        join_bucket(entries.are_all_fresh());
      }
      begin = end;
    }
  }

 private:
  static constexpr std::size_t kNone = JoinBucket::kNone;

  void join_bucket(bool are_all_fresh) {
    const std::span<const JoinEntry> entries = bucket_.entries();
    const std::size_t first_side =
        join_.second_side
            ? std::ranges::lower_bound(entries, *join_.second_side, {}, &JoinEntry::item) -
                  entries.begin()
            : entries.size();
    runs_.clear();
    fresh_.clear();
    for (std::uint32_t at = 0; at < entries.size(); ++at) {
      const bool is_fresh = are_all_fresh || join_.items[entries[at].item].is_fresh;
      const auto is_near = [&](std::uint32_t other) { return bucket_.are_near(other, at); };
      const std::size_t end = !join_.second_side ? at : at < first_side ? 0 : first_side;
      // Where many are fresh, it is quicker not to ask.
      if (end > 0 &&
          (is_fresh || fresh_.size() > kFewEntries || std::ranges::any_of(fresh_, is_near))) {
        join_entry(at, end);
      }
      if (is_fresh && !are_all_fresh && at < first_side) {
        fresh_.push_back(at);
      }
      runs_.push_back(at > kFewEntries && are_together(at - 1, at) ? runs_.back() : at);
    }
  }

  /// Pairs the entry `at` with those before `end`.
  void join_entry(std::size_t at, std::size_t end) {
    std::size_t other = last_apart(at, end);
    if (other == kNone) {
      return;
    }
    const std::span<const JoinEntry> entries = bucket_.entries();
    const std::optional<std::size_t> window = window_if_common(at, end);
    const bool merges = window && join_.on_common == OnCommon::kMergeAll;
    const std::size_t begin = merges ? 0 : window.value_or(0);
    for (; other != kNone && other >= begin; other = last_apart(at, other)) {
      if (merges) {
        join_.sets.merge(entries[other].picture, entries[at].picture);
      } else {
        compare(entries[other], entries[at]);
      }
    }
  }

  /// The last entry before `end` that is near the one `at`, and not in its set.
  std::size_t last_apart(std::size_t at, std::size_t end) const {
    std::size_t other = bucket_.last_near(at, end);
    while (other != kNone && are_together(other, at)) {
      other = bucket_.last_near(at, runs_[other]);
    }
    return other;
  }

  /// Where the few begin that a common entry is compared with. The sets have no say in that, so
  /// neither have the threads.
  std::optional<std::size_t> window_if_common(std::size_t at, std::size_t end) const {
    std::size_t window = 0;
    for (std::size_t near = 0; near <= kMostNear; ++near) {
      end = near + end > kMostNear ? bucket_.last_near(at, end) : kNone;
      if (end == kNone) {
        return std::nullopt;
      }
      window = near < kComparedIfCommon ? end : window;
    }
    return window;
  }

  bool are_together(std::size_t a, std::size_t b) const {
    return join_.sets.are_together(bucket_.entries()[a].picture, bucket_.entries()[b].picture);
  }

  void compare(const JoinEntry& a, const JoinEntry& b) const {
    // Two codes may meet in many tables, and count in the first.
    const auto meet_in = [&](std::uint32_t mask) {
      return ((a.keypoint.code ^ b.keypoint.code) & mask) == 0;
    };
    if (std::ranges::any_of(earlier_masks_, meet_in)) {
      return;
    }
    const JoinItem& first = join_.items[a.item];
    const JoinItem& second = join_.items[b.item];
    if ((!first.is_fresh && !second.is_fresh) ||
        !may_correspond(a.keypoint, shapes_[a.item], b.keypoint, shapes_[b.item])) {
      return;
    }
    prefetch(*first.sketch);
    prefetch(*second.sketch);
    if (is_supported({*first.sketch, shapes_[a.item], a.keypoint},
                     {*second.sketch, shapes_[b.item], b.keypoint})) {
      join_.compare(first, second);
    }
  }

  const KeypointJoin& join_;
  std::span<const Point> shapes_;
  std::span<const std::uint32_t> earlier_masks_;
  JoinBucket bucket_;
  /// For each entry, where the run of entries starts that it ends, and that are all of one set.
  std::vector<std::uint32_t> runs_;
  /// The fresh ones so far that later ones are paired with.
  std::vector<std::uint32_t> fresh_;
};

}  // namespace

void KeypointJoin::run(const ThreadPool& pool) const {
  if (std::ranges::none_of(items, &JoinItem::is_fresh)) {
    return;
  }

  const std::vector<std::uint32_t> masks = masks_for(limits.tolerance);
  std::vector<Point> shapes(items.size());
  std::ranges::transform(items, shapes.begin(),
                         [](const JoinItem& item) { return Frame(*item.sketch).shape; });
  std::atomic<std::size_t> done = 0;
  const ThreadPool few{std::min(pool.threads, kMostTablesAtOnce)};
  for (std::size_t kind = 0; kind < kKeypointKinds; ++kind) {
    const Entries entries(items, kind);
    few.for_each(masks.size(), [&](std::size_t table) {
      TableJoiner(*this, shapes, masks, table).join(entries, {entries, masks[table]});
      pool.progress(++done, kKeypointKinds * masks.size());
    });
  }
}

}  // namespace sig::copies
