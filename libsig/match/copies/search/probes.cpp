#include "libsig/match/copies/search/probes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "libsig/image/wide_clones.hpp"
#include "libsig/match/copies/signature/keypoint_descriptor.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/search/probes.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kCodeBytes = sizeof(Keypoint::code);
constexpr std::size_t kBatches = Probes::kScanned / Probes::kBatch;
constexpr std::size_t kBlockRows = RowSet::kWordBits;
constexpr std::size_t kBlockBytes = kBlockRows * kKeyedKeypoints;
constexpr std::size_t kLineBytes = 64;
// The processor's own prefetching stops at each page, and follows eight columns poorly.
constexpr std::size_t kPrefetchBytes = 1024;

/// For each four bits of a code and each value of them, a bit for every probe of a batch that the
/// value suits. A code hits the probes whose bit is set in all eight of its look-ups, so one byte
/// shuffle tries 8 probes on a whole vector of keypoints.
using Tables = std::array<std::array<std::array<std::uint8_t, 16>, 2 * kCodeBytes>, kBatches>;

Tables tables_for(const Probes& probes, std::size_t kind) {
  Tables tables{};
  for (std::size_t probe = 0; probe < std::min(probes.counts[kind], Probes::kScanned); ++probe) {
    const Keypoint& keypoint = probes.keypoints[kind][probe];
    const std::uint8_t bit = 1U << probe % Probes::kBatch;
    for (std::size_t nibble = 0; nibble < 2 * kCodeBytes; ++nibble) {
      const std::uint8_t code = keypoint.code >> 4 * nibble & 15;
      const std::uint8_t stable = keypoint.stable >> 4 * nibble & 15;
      for (std::uint8_t value = 0; value < 16; ++value) {
        tables[probe / Probes::kBatch][nibble][value] |= ((value ^ code) & stable) == 0 ? bit : 0;
      }
    }
  }
  return tables;
}

/// The keys of 64 rows, for one kind of keypoint, and what hits them.
struct Block {
  std::array<const std::uint8_t*, kCodeBytes> planes{};
  /// For each batch, a byte for each keypoint: the probes that it suits.
  HWY_ALIGN std::uint8_t suited[kBatches][kBlockBytes];
};

/// Fills in one row.
HWY_INLINE bool try_row(Block& block, const Tables& tables, std::size_t row) {
  unsigned any = 0;
  for (std::size_t at = row * kKeyedKeypoints; at < (row + 1) * kKeyedKeypoints; ++at) {
    for (std::size_t batch = 0; batch < kBatches; ++batch) {
      unsigned suited = 0xFF;
      for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
        const std::uint8_t value = block.planes[byte][at];
        suited &= tables[batch][2 * byte][value & 15] & tables[batch][2 * byte + 1][value >> 4];
      }
      any |= block.suited[batch][at] = suited;
    }
  }
  return any != 0;
}

/// Fills in at least `rows`, and gives those of them that were hit.
HWY_INLINE std::uint64_t try_rows(Block& block, const Tables& tables, std::uint64_t rows,
                                  [[maybe_unused]] bool is_whole) {
  std::uint64_t missed = 0;
#if HWY_TARGET != HWY_SCALAR
  if (is_whole && !std::has_single_bit(rows)) {
    const hn::CappedTag<std::uint8_t, kLineBytes> bytes;
    const hn::Repartition<std::uint64_t, decltype(bytes)> words;
    const hn::Repartition<std::uint16_t, decltype(bytes)> pairs;
    const auto low_bits = hn::Set(bytes, 15);
    const auto planes = block.planes;

    // A cache line at a time, so that each table is loaded once for all of its vectors.
    constexpr std::size_t kVectorBytes = hn::MaxLanes(bytes);
    constexpr std::size_t kVectors = kLineBytes / kVectorBytes;
    for (std::size_t at = 0; at < kBlockBytes; at += kLineBytes) {
      hn::Vec<decltype(bytes)> suited[kVectors][kBatches];
      for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
        hwy::Prefetch(planes[byte] + at + kPrefetchBytes);
        for (std::size_t vector = 0; vector < kVectors; ++vector) {
          const auto values = hn::LoadU(bytes, planes[byte] + at + vector * kVectorBytes);
          const auto low = values & low_bits;
          const auto high =
              hn::BitCast(bytes, hn::ShiftRight<4>(hn::BitCast(pairs, values))) & low_bits;
          for (std::size_t batch = 0; batch < kBatches; ++batch) {
            const auto both =
                hn::TableLookupBytes(hn::LoadDup128(bytes, tables[batch][2 * byte].data()), low) &
                hn::TableLookupBytes(hn::LoadDup128(bytes, tables[batch][2 * byte + 1].data()),
                                     high);
            suited[vector][batch] = byte == 0 ? both : suited[vector][batch] & both;
          }
        }
      }

      for (std::size_t vector = 0; vector < kVectors; ++vector) {
        const std::size_t offset = at + vector * kVectorBytes;
        auto any = hn::Zero(bytes);
        for (std::size_t batch = 0; batch < kBatches; ++batch) {
          hn::Store(suited[vector][batch], bytes, block.suited[batch] + offset);
          any |= suited[vector][batch];
        }
        std::uint8_t bits[8];
        hn::StoreMaskBits(words, hn::BitCast(words, any) == hn::Zero(words), bits);
        missed |= std::uint64_t{bits[0]} << offset / kKeyedKeypoints;
      }
    }
    return rows & ~missed;
  }
#endif
  for (std::uint64_t left = rows; left != 0; left &= left - 1) {
    const int row = std::countr_zero(left);
    missed |= std::uint64_t{!try_row(block, tables, row)} << row;
  }
  return rows & ~missed;
}

/// Adds what the keypoints of one kind say for a row that was hit.
HWY_INLINE void add_evidence(const Block& block, const Probes& probes, std::uint8_t kind,
                             std::size_t row, KeyHit& hit) {
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    std::uint64_t pairs = 0;
    std::memcpy(&pairs, block.suited[batch] + row * kKeyedKeypoints, sizeof pairs);
    for (; pairs != 0; pairs &= pairs - 1) {
      const std::uint8_t slot = std::countr_zero(pairs) / Probes::kBatch;
      const std::uint8_t probe = batch * Probes::kBatch + std::countr_zero(pairs) % Probes::kBatch;
      std::uint32_t code = 0;
      for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
        code |= std::uint32_t{block.planes[byte][row * kKeyedKeypoints + slot]} << 8 * byte;
      }

      const std::uint8_t wrong = std::popcount(code ^ probes.keypoints[kind][probe].code);
      if (wrong < KeyHit::kChanceWrong) {
        hit.add({kind, probe, slot, wrong});
      }
    }
  }
}

std::vector<KeyHit> scan_keys(const KeyColumns& keys, const Probes& probes, const RowSet& among,
                              Row first, std::size_t end) {
  static_assert(std::endian::native == std::endian::little);
  const std::array<Tables, kKeypointKinds> tables{tables_for(probes, 0), tables_for(probes, 1)};
  std::array<Block, kKeypointKinds> blocks;
  std::vector<KeyHit> hits;

  const std::size_t words = std::min(among.words().size(), end / kBlockRows);
  for (std::size_t word = among.next_word(first / kBlockRows, words); word < words;
       word = among.next_word(word + 1, words)) {
    const Row start = word * kBlockRows;
    const std::uint64_t members = among.words()[word] & ~std::uint64_t{0}
                                                            << (std::max(first, start) - start);

    std::array<std::uint64_t, kKeypointKinds> rows{};
    for (std::size_t kind = 0; kind < kKeypointKinds; ++kind) {
      for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
        blocks[kind].planes[byte] =
            reinterpret_cast<const std::uint8_t*>(keys[kind * kCodeBytes + byte].data() + start);
      }
      rows[kind] =
          try_rows(blocks[kind], tables[kind], members, start + kBlockRows <= keys[0].size());
    }

    for (std::uint64_t left = rows[0] | rows[1]; left != 0; left &= left - 1) {
      const unsigned row = std::countr_zero(left);
      KeyHit hit;
      hit.row = start + row;
      for (std::uint8_t kind = 0; kind < kKeypointKinds; ++kind) {
        if ((rows[kind] >> row & 1) != 0) {
          add_evidence(blocks[kind], probes, kind, row, hit);
        }
      }
      if (hit.slots != 0) {
        hits.push_back(hit);
      }
    }
  }
  return hits;
}

std::vector<KeypointMatch> match_keypoints(const Probes& probes, const CopySketch& other,
                                           int limit) {
  // A quick test first, which one pair in a hundred passes by chance.
  constexpr std::int32_t kMostWrong = 9;
  const hn::CappedTag<std::uint32_t, Probes::kMost> words;
  const hn::RebindToSigned<decltype(words)> counts;
  std::vector<KeypointMatch> matches;
  matches.reserve(2 * kKeypointsOfKind);
  for (std::uint8_t kind = 0; kind < kKeypointKinds; ++kind) {
    HWY_ALIGN std::array<std::uint32_t, Probes::kMost> codes{};
    std::ranges::transform(probes.keypoints[kind], codes.begin(), &Keypoint::code);
    const std::uint64_t present = (std::uint64_t{1} << probes.counts[kind]) - 1;
    for (std::uint8_t slot = 0; slot < kKeypointsOfKind; ++slot) {
      const Keypoint keypoint = other.keypoints[kind][slot];
      std::uint64_t near = 0;
      for (std::size_t first = 0; first < codes.size(); first += hn::Lanes(words)) {
        const auto wrong =
            hn::PopulationCount(hn::Load(words, &codes[first]) ^ hn::Set(words, keypoint.code));
        std::uint64_t bits = 0;
        hn::StoreMaskBits(counts, hn::BitCast(counts, wrong) < hn::Set(counts, kMostWrong + 1),
                          reinterpret_cast<std::uint8_t*>(&bits));
        near |= bits << first;
      }
      for (near &= keypoint.stable == 0 ? 0 : present; near != 0; near &= near - 1) {
        const std::uint8_t probe = std::countr_zero(near);
        if (const int distance = descriptor_distance(probes.keypoints[kind][probe], keypoint);
            distance <= limit) {
          matches.push_back({kind, probe, slot, static_cast<std::uint8_t>(distance)});
        }
      }
    }
  }
  return matches;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(scan_keys);
HWY_EXPORT(match_keypoints);

SIG_WIDE_CLONES std::size_t write_probes(const CopySketch& sketch, std::size_t kind,
                                         std::span<Keypoint, Probes::kMost> probes) {
  // No keypoint that akin makes has so few. One that did would hit a large share of all rows.
  constexpr int kFewestStableBits = 12;
  // A patch with no gradient may have any orientation, and would take up half of the scanned
  // probes.
  constexpr int kMostWays = 2;
  std::size_t count = 0;
  for (const Keypoint& keypoint : sketch.keypoints[kind]) {
    unsigned ways =
        std::popcount(keypoint.stable) < kFewestStableBits ? 0 : keypoint.other_orientations | 1U;
    for (int left = &keypoint == sketch.keypoints[0].data() ? kOrientations : kMostWays;
         left > 0 && ways != 0 && count < probes.size(); --left) {
      const int way = std::countr_zero(ways);
      probes[count] = way == 0 ? keypoint : reoriented(keypoint, way);
      probes[count++].orientation %= kOrientations;
      ways &= ways - 1;
    }
  }
  return count;
}

Probes::Probes(const CopySketch& sketch) {
  for (std::size_t kind = 0; kind < kKeypointKinds; ++kind) {
    counts[kind] = write_probes(sketch, kind, keypoints[kind]);
  }
}

std::vector<KeyHit> scan_keys(const KeyColumns& keys, const Probes& probes, const RowSet& among,
                              Row first, std::size_t end) {
  return HWY_DYNAMIC_DISPATCH(scan_keys)(keys, probes, among, first, end);
}

std::vector<KeypointMatch> match_keypoints(const Probes& probes, const CopySketch& other,
                                           int limit) {
  return HWY_DYNAMIC_DISPATCH(match_keypoints)(probes, other, limit);
}

}  // namespace sig::copies
#endif
