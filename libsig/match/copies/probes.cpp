#include "libsig/match/copies/probes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "libsig/match/copies/pattern.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/probes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kCodeBytes = sizeof(Spot::code);
constexpr std::size_t kBatches = Probes::kScanned / Probes::kBatch;
constexpr std::size_t kBlockRows = RowSet::kWordBits;
constexpr std::size_t kBlockBytes = kBlockRows * kKeyedSpots;

/// For each four bits of a code and each value of them, a bit for every probe of a batch that the
/// value suits. A code hits the probes whose bit is set in all eight of its look-ups, so one byte
/// shuffle tries 8 probes on a whole vector of spots.
using Tables = std::array<std::array<std::array<std::uint8_t, 16>, 2 * kCodeBytes>, kBatches>;

Tables tables_for(const Probes& probes, std::size_t kind) {
  Tables tables{};
  for (std::size_t probe = 0; probe < std::min(probes.counts[kind], Probes::kScanned); ++probe) {
    const Spot& spot = probes.spots[kind][probe];
    const std::uint8_t bit = 1U << probe % Probes::kBatch;
    for (std::size_t nibble = 0; nibble < 2 * kCodeBytes; ++nibble) {
      const std::uint8_t code = spot.code >> 4 * nibble & 15;
      const std::uint8_t firm = spot.firm >> 4 * nibble & 15;
      for (std::uint8_t value = 0; value < 16; ++value) {
        tables[probe / Probes::kBatch][nibble][value] |= ((value ^ code) & firm) == 0 ? bit : 0;
      }
    }
  }
  return tables;
}

/// The key words of one kind of spot, from some row on.
using Planes = std::array<const std::uint8_t*, kCodeBytes>;

/// Adds the hits of the spot at byte `at` of the planes.
HWY_INLINE void try_spot(const Planes& planes, const Tables& tables, std::size_t at, KeyHit hit,
                         std::vector<KeyHit>& hits) {
  hit.row += at / kKeyedSpots;
  hit.match.slot = at % kKeyedSpots;
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    unsigned suited = 0xFF;
    for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
      const std::uint8_t value = planes[byte][at];
      suited &= tables[batch][2 * byte][value & 15] & tables[batch][2 * byte + 1][value >> 4];
    }
    for (; suited != 0; suited &= suited - 1) {
      hit.match.probe = batch * Probes::kBatch + std::countr_zero(suited);
      hits.push_back(hit);
    }
  }
}

/// A bit for each of 64 rows, set if one of its spots may hit.
HWY_INLINE std::uint64_t sift([[maybe_unused]] const Planes& planes,
                              [[maybe_unused]] const Tables& tables) {
#if HWY_TARGET == HWY_SCALAR
  return ~std::uint64_t{0};
#else
  const hn::ScalableTag<std::uint8_t> bytes;
  const hn::Repartition<std::uint64_t, decltype(bytes)> words;
  const hn::Repartition<std::uint16_t, decltype(bytes)> pairs;
  const auto low_bits = hn::Set(bytes, 15);
  std::uint64_t missed = 0;

  for (std::size_t at = 0; at < kBlockBytes; at += hn::Lanes(bytes)) {
    hn::Vec<decltype(bytes)> suited[kBatches];
    std::fill_n(suited, kBatches, hn::Set(bytes, 0xFF));
    for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
      const auto values = hn::LoadU(bytes, planes[byte] + at);
      const auto low = values & low_bits;
      const auto high =
          hn::BitCast(bytes, hn::ShiftRight<4>(hn::BitCast(pairs, values))) & low_bits;
      for (std::size_t batch = 0; batch < kBatches; ++batch) {
        suited[batch] &=
            hn::TableLookupBytes(hn::LoadDup128(bytes, tables[batch][2 * byte].data()), low) &
            hn::TableLookupBytes(hn::LoadDup128(bytes, tables[batch][2 * byte + 1].data()), high);
      }
    }
    for (std::size_t batch = 1; batch < kBatches; ++batch) {
      suited[0] |= suited[batch];
    }
    std::uint8_t bits[8];
    hn::StoreMaskBits(words, hn::BitCast(words, suited[0]) == hn::Zero(words), bits);
    missed |= std::uint64_t{bits[0]} << at / kKeyedSpots;
  }
  return ~missed;
#endif
}

std::vector<KeyHit> scan_keys(const KeyColumns& keys, const Probes& probes, const RowSet& among,
                              Row first) {
  // With fewer rows than this in a block, it is quicker to try each on its own.
  constexpr int kWorthSifting = 3;
  static_assert(std::endian::native == std::endian::little);
  const std::array<Tables, kSpotKinds> tables{tables_for(probes, 0), tables_for(probes, 1)};
  std::vector<KeyHit> hits;

  std::uint64_t wanted = ~std::uint64_t{0} << first % kBlockRows;
  for (std::size_t block = first / kBlockRows; block < among.words().size(); ++block) {
    const std::uint64_t members = among.words()[block] & std::exchange(wanted, ~std::uint64_t{0});
    if (members == 0) {
      continue;
    }
    const Row start = block * kBlockRows;
    const bool sifts =
        std::popcount(members) >= kWorthSifting && start + kBlockRows <= among.rows();

    std::array<Planes, kSpotKinds> planes{};
    std::array<std::uint64_t, kSpotKinds> rows{members, members};
    for (std::size_t kind = 0; kind < kSpotKinds; ++kind) {
      for (std::size_t byte = 0; byte < kCodeBytes; ++byte) {
        planes[kind][byte] =
            reinterpret_cast<const std::uint8_t*>(keys[kind * kCodeBytes + byte].data() + start);
      }
      rows[kind] &= sifts ? sift(planes[kind], tables[kind]) : members;
    }

    for (std::uint64_t left = rows[0] | rows[1]; left != 0; left &= left - 1) {
      const std::size_t row = std::countr_zero(left);
      for (std::uint8_t kind = 0; kind < kSpotKinds; ++kind) {
        for (std::size_t slot = 0; slot < kKeyedSpots && (rows[kind] >> row & 1) != 0; ++slot) {
          try_spot(planes[kind], tables[kind], row * kKeyedSpots + slot, {start, {kind}}, hits);
        }
      }
    }
  }
  return hits;
}

HWY_INLINE int distance_of(const Spot& a, const Spot& b) {
  const std::uint64_t unequal = a.code ^ b.code;
  const auto unequal_extra = static_cast<std::uint64_t>(a.extra ^ b.extra);
  return std::popcount(unequal | unequal_extra << 32) +
         2 * std::popcount((unequal & a.firm) | (unequal & b.firm) << 32);
}

int pattern_distance(const Spot& a, const Spot& b) {
  return distance_of(a, b);
}

std::vector<SpotMatch> match_spots(const Probes& probes, const CopySketch& other, int limit) {
  std::vector<SpotMatch> matches;
  for (std::uint8_t kind = 0; kind < kSpotKinds; ++kind) {
    for (std::uint8_t slot = 0; slot < kSpotsOfKind; ++slot) {
      const Spot spot = other.spots[kind][slot];
      for (std::size_t probe = 0; probe < probes.counts[kind] && spot.firm != 0; ++probe) {
        const int distance = distance_of(probes.spots[kind][probe], spot);
        if (distance <= limit) {
          matches.push_back(
              {kind, static_cast<std::uint8_t>(probe), slot, static_cast<std::uint8_t>(distance)});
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
HWY_EXPORT(pattern_distance);
HWY_EXPORT(match_spots);

Probes::Probes(const CopySketch& sketch) {
  // No spot that akin makes has so few. One that did would hit a large share of all rows.
  constexpr int kFewestFirmBits = 12;
  for (std::size_t kind = 0; kind < kSpotKinds; ++kind) {
    for (const Spot& spot : sketch.spots[kind]) {
      if (std::popcount(spot.firm) < kFewestFirmBits) {
        continue;
      }
      for (unsigned ways = spot.doubts | 1U; ways != 0 && counts[kind] < kMost; ways &= ways - 1) {
        spots[kind][counts[kind]++] = relaid(spot, std::countr_zero(ways));
      }
    }
  }
}

std::vector<KeyHit> scan_keys(const KeyColumns& keys, const Probes& probes, const RowSet& among,
                              Row first) {
  return HWY_DYNAMIC_DISPATCH(scan_keys)(keys, probes, among, first);
}

int pattern_distance(const Spot& a, const Spot& b) {
  return HWY_DYNAMIC_DISPATCH(pattern_distance)(a, b);
}

std::vector<SpotMatch> match_spots(const Probes& probes, const CopySketch& other, int limit) {
  return HWY_DYNAMIC_DISPATCH(match_spots)(probes, other, limit);
}

}  // namespace sig::copies
#endif
