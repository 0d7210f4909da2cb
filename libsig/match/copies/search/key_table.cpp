#include "libsig/match/copies/search/key_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "libsig/match/copies/search/buckets.hpp"

namespace sig::copies {
namespace {

// The rows are filed in segments of this many, which bounds the memory for building a part.
constexpr std::size_t kSegmentRows = std::size_t{1} << 20;

// Reading so many entries takes as long as one that matches.
constexpr std::size_t kEntriesPerMatch = 64;

constexpr std::size_t kHalves = 2;
constexpr std::size_t kPartsASegment = kKeypointKinds * kHalves;
constexpr std::size_t kBuckets = std::size_t{1} << 16;

/// Says where each piece of a part is. An entry is one keyed code, and its place is its row in the
/// segment times kKeyedKeypoints, plus its slot.
struct PartLayout {
  PartLayout(std::size_t all_rows, std::size_t part)
      : first_row(part / kPartsASegment * kSegmentRows),
        entries(std::min(kSegmentRows, all_rows - first_row) * kKeyedKeypoints),
        kind(part / kHalves % kKeypointKinds),
        half(part % kHalves) {}

  /// The place of each entry comes first, then, from a cache line on, the other half of each one's
  /// code, and then the first entry of each bucket, with one more for the end.
  std::size_t rests_at() const { return (entries * sizeof(std::uint32_t) + 63) / 64 * 64; }
  std::size_t starts_at() const { return rests_at() + entries * sizeof(std::uint16_t); }
  std::size_t bytes() const { return starts_at() + (kBuckets + 1) * sizeof(std::uint32_t); }

  std::size_t first_row;
  std::size_t entries;
  std::size_t kind;
  std::size_t half;
};

std::uint16_t half_of(std::uint32_t word, std::size_t half) {
  return word >> 16 * half;
}

std::size_t stabler_half(const Keypoint& probe) {
  return std::popcount(half_of(probe.stable, 1)) > std::popcount(half_of(probe.stable, 0)) ? 1 : 0;
}

/// A code that suits a probe, packed so that sorting gives the order in which a scan meets them.
class PackedMatch {
 public:
  PackedMatch() = default;
  PackedMatch(Row row, KeypointMatch match)
      : bits_(std::uint64_t{row} << 32 | match.kind << 24 | match.probe / Probes::kBatch << 20 |
              match.slot << 16 | match.probe << 8 | match.distance) {}

  bool operator<(PackedMatch other) const { return bits_ < other.bits_; }

  Row row() const { return bits_ >> 32; }
  KeypointMatch match() const {
    return {.kind = static_cast<std::uint8_t>(bits_ >> 24),
            .probe = static_cast<std::uint8_t>(bits_ >> 8),
            .slot = static_cast<std::uint8_t>(bits_ >> 16 & 15),
            .distance = static_cast<std::uint8_t>(bits_)};
  }

 private:
  std::uint64_t bits_ = 0;
};

/// A radix sort by row, and then an insertion sort, since few rows have more than one match. That
/// takes a fifth of the time of a comparison sort.
void sort_matches(std::vector<PackedMatch>& matches, std::size_t rows) {
  constexpr int kDigitBits = 11;
  std::vector<PackedMatch> sorted(matches.size());
  for (int shift = 0; rows >> shift != 0; shift += kDigitBits) {
    const auto digit = [shift](PackedMatch match) {
      return (match.row() >> shift) % (1 << kDigitBits);
    };
    std::array<std::uint32_t, 1 << kDigitBits> next{};
    for (const PackedMatch match : matches) {
      ++next[digit(match)];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const PackedMatch match : matches) {
      sorted[next[digit(match)]++] = match;
    }
    matches.swap(sorted);
  }
  for (std::size_t end = 1; end < matches.size(); ++end) {
    for (std::size_t at = end; at > 0 && matches[at] < matches[at - 1]; --at) {
      std::swap(matches[at], matches[at - 1]);
    }
  }
}

/// The buckets of a part that may hold a code for those of `probes` that go by its half.
std::vector<BucketVisit> visits_to(const PartLayout& layout, const std::uint32_t* starts,
                                   const Probes& probes) {
  constexpr std::size_t kUsualVisits = 1024;
  std::vector<BucketVisit> visits;
  visits.reserve(kUsualVisits);
  const std::size_t count = std::min(probes.counts[layout.kind], Probes::kScanned);
  for (std::size_t number = 0; number < count; ++number) {
    const Keypoint& probe = probes.keypoints[layout.kind][number];
    if (stabler_half(probe) != layout.half) {
      continue;
    }
    const std::uint16_t free = ~half_of(probe.stable, layout.half);
    const BucketVisit visit{.rest = half_of(probe.code, 1 - layout.half),
                            .stable = half_of(probe.stable, 1 - layout.half),
                            .probe = static_cast<std::uint8_t>(number)};
    // This goes through every subset of the free bits, and ends with the empty one again.
    std::uint16_t flipped = 0;
    do {
      const std::uint32_t bucket = half_of(probe.code, layout.half) ^ flipped;
      __builtin_prefetch(starts + bucket);
      BucketVisit& added = visits.emplace_back(visit);
      added.first = bucket;
      added.flipped = flipped;
      flipped = (flipped - free) & free;
    } while (flipped != 0);
  }

  for (BucketVisit& visit : visits) {
    const std::size_t bucket = visit.first;
    visit.end = std::min<std::size_t>(starts[bucket + 1], layout.entries);
    visit.first = std::min(starts[bucket], visit.end);
  }
  return visits;
}

}  // namespace

std::size_t KeyTable::parts_for(std::size_t rows) {
  return (rows + kSegmentRows - 1) / kSegmentRows * kPartsASegment;
}

std::size_t KeyTable::part_bytes(std::size_t rows, std::size_t part) {
  return PartLayout(rows, part).bytes();
}

std::vector<std::byte> KeyTable::build_part(const KeyColumns& keys, std::size_t rows,
                                            std::size_t part) {
  const PartLayout layout(rows, part);
  std::array<const std::uint8_t*, sizeof(Keypoint::code)> planes{};
  for (std::size_t byte = 0; byte < planes.size(); ++byte) {
    planes[byte] = reinterpret_cast<const std::uint8_t*>(
        keys[layout.kind * planes.size() + byte].data() + layout.first_row);
  }
  const auto half_at = [planes](std::size_t place, std::size_t half) -> std::uint16_t {
    return planes[2 * half][place] | planes[2 * half + 1][place] << 8;
  };

  std::vector<std::byte> bytes(layout.bytes());
  auto* places = reinterpret_cast<std::uint32_t*>(bytes.data());
  auto* rests = reinterpret_cast<std::uint16_t*>(bytes.data() + layout.rests_at());
  auto* starts = reinterpret_cast<std::uint32_t*>(bytes.data() + layout.starts_at());
  for (std::size_t place = 0; place < layout.entries; ++place) {
    ++starts[half_at(place, layout.half) + 1];
  }
  std::partial_sum(starts, starts + kBuckets + 1, starts);

  std::vector<std::uint32_t> next(starts, starts + kBuckets);
  for (std::size_t place = 0; place < layout.entries; ++place) {
    // Bounded, since the keys may lie in a file that changes underneath.
    const auto entry =
        std::min<std::size_t>(next[half_at(place, layout.half)]++, layout.entries - 1);
    places[entry] = place;
    rests[entry] = half_at(place, 1 - layout.half);
  }
  return bytes;
}

std::optional<std::vector<KeyHit>> KeyTable::look_up(const Probes& probes, const RowSet& among,
                                                     std::size_t most) const {
  std::vector<PackedMatch> matches;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const PartLayout layout(rows_, part);
    const std::byte* bytes = parts_[part].data();
    const auto* starts = reinterpret_cast<const std::uint32_t*>(bytes + layout.starts_at());
    const std::vector<BucketVisit> visits = visits_to(layout, starts, probes);
    const auto length = [](const BucketVisit& visit) -> std::size_t {
      return visit.end - visit.first;
    };
    if (std::transform_reduce(visits.begin(), visits.end(), std::size_t{0}, std::plus(), length) /
            kEntriesPerMatch >
        most) {
      return std::nullopt;
    }
    const std::vector<BucketMatch> suited =
        search_buckets(reinterpret_cast<const std::uint16_t*>(bytes + layout.rests_at()),
                       reinterpret_cast<const std::uint32_t*>(bytes), visits, most);
    if (suited.size() > most) {
      return std::nullopt;
    }
    most -= suited.size();

    for (const auto [place, probe, wrong] : suited) {
      const std::size_t row = layout.first_row + place / kKeyedKeypoints;
      if (row < std::min(rows_, among.rows()) && among.contains(row)) {
        matches.emplace_back(
            row, KeypointMatch{static_cast<std::uint8_t>(layout.kind), probe,
                               static_cast<std::uint8_t>(place % kKeyedKeypoints), wrong});
      }
    }
  }

  sort_matches(matches, rows_);
  std::vector<KeyHit> hits;
  hits.reserve(matches.size());
  for (const PackedMatch& match : matches) {
    if (hits.empty() || hits.back().row != match.row()) {
      hits.emplace_back().row = match.row();
    }
    hits.back().add(match.match());
  }
  return hits;
}

}  // namespace sig::copies
