#include "libsig/match/copies/groups/keypoint_join.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "libsig/match/copies/search/placement.hpp"

namespace sig::copies {
namespace {

// A keypoint that has led to this many other pictures in one bucket is too common to tell anything,
// like a stop word. That bounds the work among pages of text.
constexpr int kMostFalseHits = 8;
// Straightening by 8° moves a keypoint by up to so many 256ths, and changes its size by so much.
constexpr int kMostShift = 28;
constexpr int kMostGrowth = 24;
// A table takes 4 bytes for each keypoint and each bucket, so no more are made at once.
constexpr unsigned kMostTablesAtOnce = 8;
constexpr int kMostBucketBits = 19;
// Reads ahead by this many keypoints, to overlap their cache misses.
constexpr std::size_t kEntriesAhead = 16;

/// The keypoints of one kind, in the order of their items.
struct Entries {
  struct Entry {
    Keypoint keypoint;
    std::uint32_t item = 0;
    std::uint32_t picture = 0;
  };

  std::vector<Entry> all;
  /// The same again, as every table reads all of these.
  std::vector<std::uint32_t> codes;
  std::size_t first_fresh = 0;
};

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

bool are_in_place(const Keypoint& a, const Keypoint& b) {
  return a.size == 0 ||
         (a.orientation == b.orientation && std::abs(a.x - b.x) <= kMostShift &&
          std::abs(a.y - b.y) <= kMostShift && std::abs(a.size - b.size) <= kMostGrowth);
}

class Joiner {
 public:
  explicit Joiner(const KeypointJoin& join) : join_(join) {
    for (const std::span side : {join.old, join.fresh}) {
      for (const JoinItem& item : side) {
        items_.push_back(item);
        shapes_.push_back(Frame(*item.sketch).shape);
      }
    }
  }

  std::span<const std::uint32_t> masks() const { return masks_; }

  void take_keypoints(std::size_t kind) {
    entries_.all.clear();
    entries_.codes.clear();
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
      if (item == join_.old.size()) {
        entries_.first_fresh = entries_.all.size();
      }
      const Probes probes(*items_[item].sketch);
      for (const Keypoint& keypoint :
           std::span(probes.keypoints[kind]).first(probes.counts[kind])) {
        entries_.all.push_back({keypoint, item, items_[item].picture});
        entries_.codes.push_back(keypoint.code);
      }
    }
  }

  /// Sorts the entries into buckets by the bits in `mask`, and compares those in each.
  void join_table(std::uint32_t mask) const {
    const std::span<const std::uint32_t> codes = entries_.codes;
    const std::size_t first_fresh = entries_.first_fresh;
    const int bits = std::min<int>(std::bit_width(codes.size() | 1), kMostBucketBits);
    const auto bucket_of = [&](std::size_t entry) {
      return std::uint64_t{codes[entry] & mask} * 0x9E37'79B9'7F4A'7C15U >> (64 - bits);
    };

    // An old entry matters only in a bucket with a fresh one.
    std::vector<std::uint32_t> ends(std::size_t{1} << bits);
    std::vector<bool> has_fresh(first_fresh > 0 ? ends.size() : 0);
    for (std::size_t entry = first_fresh; entry < codes.size(); ++entry) {
      ++ends[bucket_of(entry)];
      if (first_fresh > 0) {
        has_fresh[bucket_of(entry)] = true;
      }
    }
    std::vector<std::uint32_t> wanted_old;
    for (std::uint32_t entry = 0; entry < first_fresh; ++entry) {
      if (has_fresh[bucket_of(entry)]) {
        ++ends[bucket_of(entry)];
        wanted_old.push_back(entry);
      }
    }

    std::vector<std::uint32_t> sorted(wanted_old.size() + codes.size() - first_fresh);
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    for (const std::uint32_t entry : wanted_old) {
      sorted[ends[bucket_of(entry)]++] = entry;
    }
    for (std::uint32_t entry = first_fresh; entry < codes.size(); ++entry) {
      sorted[ends[bucket_of(entry)]++] = entry;
    }

    Bucket bucket;
    for (std::size_t begin = 0; const std::size_t end : ends) {
      if (end - begin > 1) {
        bucket.entries.clear();
        for (std::size_t at = begin; at < end; ++at) {
          __builtin_prefetch(
              &entries_.all[sorted[std::min(at + kEntriesAhead, sorted.size() - 1)]]);
          bucket.entries.push_back(entries_.all[sorted[at]]);
        }
        join_bucket(bucket, mask);
      }
      begin = end;
    }
  }

 private:
  using Entry = Entries::Entry;

  struct Bucket {
    std::vector<Entry> entries;
    /// For each, where the run of entries starts that it ends, and that are all of one set.
    std::vector<std::uint32_t> runs;
  };

  bool is_fresh(const Entry& entry) const { return entry.item >= join_.old.size(); }

  bool are_near(const Keypoint& a, const Keypoint& b) const {
    return share_stable_bits(a, b) &&
           descriptor_distance(a, b) <=
               (are_in_place(a, b) ? join_.limits.distance_in_place : join_.limits.distance);
  }

  /// Two codes may meet in many tables, and count in the first.
  bool is_hit(const Entry& a, const Entry& b, std::uint32_t mask) const {
    const auto first = std::ranges::find(masks_, 0U, [&](std::uint32_t other) {
      return (a.keypoint.code ^ b.keypoint.code) & other;
    });
    return first != masks_.end() && *first == mask &&
           may_correspond(a.keypoint, shapes_[a.item], b.keypoint, shapes_[b.item]);
  }

  bool compare(const Entry& a, const Entry& b) const {
    const JoinItem& first = items_[a.item];
    const JoinItem& second = items_[b.item];
    return is_supported({*first.sketch, shapes_[a.item], a.keypoint},
                        {*second.sketch, shapes_[b.item], b.keypoint}) &&
           join_.compare(first, second);
  }

  void join_bucket(Bucket& bucket, std::uint32_t mask) const {
    const std::vector<Entry>& entries = bucket.entries;
    const std::size_t old_count =
        std::ranges::partition_point(entries, [&](const Entry& one) { return !is_fresh(one); }) -
        entries.begin();
    bucket.runs.resize(entries.size());

    for (std::uint32_t at = 0; at < entries.size(); ++at) {
      const Entry& entry = entries[at];
      std::size_t end = at < old_count ? 0 : join_.pairs_fresh_with_fresh ? at : old_count;
      for (int false_hits = 0; end > 0 && false_hits < kMostFalseHits;) {
        const Entry& other = entries[--end];
        if (!are_near(other.keypoint, entry.keypoint)) {
          continue;
        }
        if (join_.sets.are_together(entry.picture, other.picture)) {
          end = bucket.runs[end];
        } else if (is_hit(other, entry, mask) && !compare(other, entry)) {
          ++false_hits;
        }
      }
      const bool continues =
          at > 0 && join_.sets.are_together(entry.picture, entries[at - 1].picture);
      bucket.runs[at] = continues ? bucket.runs[at - 1] : at;
    }
  }

  const KeypointJoin& join_;
  std::vector<std::uint32_t> masks_ = masks_for(join_.limits.tolerance);
  std::vector<JoinItem> items_;
  std::vector<Point> shapes_;
  Entries entries_;
};

}  // namespace

void KeypointJoin::run(const ThreadPool& pool) const {
  if (fresh.empty()) {
    return;
  }

  Joiner joiner(*this);
  const std::span masks = joiner.masks();
  std::atomic<std::size_t> done = 0;
  const ThreadPool few{std::min(pool.threads, kMostTablesAtOnce)};
  for (std::size_t kind = 0; kind < kKeypointKinds; ++kind) {
    joiner.take_keypoints(kind);
    few.for_each(masks.size(), [&](std::size_t table) {
      joiner.join_table(masks[table]);
      pool.progress(++done, kKeypointKinds * masks.size());
    });
  }
}

}  // namespace sig::copies
