#include "libsig/match/similar/coarse_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/similar/coarse_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kBlock = RowSet::kWordBits;

/// Distances take a byte each, in whole blocks. This one is for a place with no candidate.
constexpr std::uint8_t kAbsent = UINT8_MAX;

// Both far enough ahead to hide the latency of main memory.
constexpr std::size_t kHashesAhead = 256;
constexpr std::size_t kCandidatesAhead = 32;
constexpr std::size_t kHashesALine = 8;

template <std::size_t kWords>
HWY_INLINE unsigned distance(const WeightedCode<kWords>& query, const std::uint64_t* code) {
  unsigned ones = 0;
  unsigned twos = 0;
  for (std::size_t word = 0; word < kWords; ++word) {
    const std::uint64_t different = code[word] ^ query.signs[word];
    ones += std::popcount(different & query.ones[word]);
    twos += std::popcount(different & query.twos[word]);
  }
  return ones + 2 * twos;
}

/// The distances of a whole block of hashes.
HWY_INLINE void measure_block(const WeightedHash& query, const std::uint64_t* hashes,
                              std::uint8_t* distances) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t at = 0; at < kBlock; ++at) {
    distances[at] = distance(query, hashes + at);
  }
#else
  const hn::CappedTag<std::uint64_t, kHashesALine> words;
  const hn::Repartition<std::uint8_t, decltype(words)> bytes;
  const hn::Rebind<std::uint8_t, decltype(words)> results;
  HWY_ALIGN static constexpr std::uint8_t kBitsIn[]{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  const auto once = hn::LoadDup128(bytes, kBitsIn);
  const auto twice = once + once;

  // The mask that picks a weight's bits also cuts each byte down to a table's index.
  const auto weigh = [&](auto different, int shift) HWY_ATTR {
    const auto among = [&](std::uint64_t bits) HWY_ATTR {
      return hn::BitCast(bytes, different & hn::Set(words, bits >> shift & 0x0F0F'0F0F'0F0F'0F0F));
    };
    return hn::TableLookupBytes(once, among(query.ones[0])) +
           hn::TableLookupBytes(twice, among(query.twos[0]));
  };
  for (std::size_t line = 0; line < kBlock; line += kHashesALine) {
    __builtin_prefetch(hashes + line + kHashesAhead);
    for (std::size_t at = line; at < line + kHashesALine; at += hn::Lanes(words)) {
      const auto different = hn::LoadU(words, hashes + at) ^ hn::Set(words, query.signs[0]);
      const auto sums = hn::SumsOf8(weigh(different, 0) + weigh(hn::ShiftRight<4>(different), 4));
      hn::StoreU(hn::TruncateTo(results, sums), results, distances + at);
    }
  }
#endif
}

/// A bit for each of a block of distances that is below `bound`.
HWY_INLINE std::uint64_t below(const std::uint8_t* distances, std::uint8_t bound) {
  const hn::CappedTag<std::uint8_t, kBlock> tag;
  std::uint64_t near = 0;
  for (std::size_t at = 0; at < kBlock; at += hn::Lanes(tag)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Lt(hn::LoadU(tag, distances + at), hn::Set(tag, bound)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    near |= bits << at;
  }
  return near;
}

std::size_t count_below(std::span<const std::uint8_t> distances, std::uint8_t bound) {
  const hn::CappedTag<std::uint8_t, kBlock> tag;
  std::size_t count = 0;
  while (!distances.empty()) {
    // Each lane counts in a byte, so only for so long.
    const auto run = distances.first(std::min(distances.size(), 128 * hn::Lanes(tag)));
    auto counts = hn::Zero(tag);
#pragma GCC unroll 4
    for (std::size_t at = 0; at < run.size(); at += hn::Lanes(tag)) {
      counts -= hn::VecFromMask(tag, hn::Lt(hn::LoadU(tag, &run[at]), hn::Set(tag, bound)));
    }
    const auto sums = hn::SumsOf8(counts);
    count += hn::GetLane(hn::SumOfLanes(hn::DFromV<decltype(sums)>(), sums));
    distances = distances.subspan(run.size());
  }
  return count;
}

/// The places of the `count` lowest distances, and of their equals. Counting is so quick that the
/// cut-off is found by bisection.
std::vector<Row> places_of_lowest(std::span<const std::uint8_t> distances, std::size_t count) {
  std::uint8_t bound = 0;
  for (unsigned step = 128; step > 0; step /= 2) {
    bound += count_below(distances, bound + step - 1) < count ? step : 0;
  }

  // A block has a few places or none, so that many are written whether it has them or not, to
  // spare a branch that cannot be predicted.
  constexpr std::size_t kWrittenAtOnce = 4;
  std::vector<Row> places(count_below(distances, bound) + kWrittenAtOnce);
  Row* end = places.data();
  for (std::size_t first = 0; first < distances.size(); first += kBlock) {
    std::uint64_t near = below(&distances[first], bound);
    Row* next = std::exchange(end, end + std::popcount(near));
    do {
      for (std::size_t at = 0; at < kWrittenAtOnce; ++at, near &= near - 1) {
        *next++ = first + std::countr_zero(near);
      }
    } while (near != 0);
  }
  places.resize(end - places.data());
  return places;
}

std::vector<std::uint8_t> absent_for(std::size_t places) {
  return std::vector<std::uint8_t>((places + kBlock - 1) / kBlock * kBlock, kAbsent);
}

HWY_FLATTEN std::vector<Row> nearest_hashes(std::span<const std::uint64_t> hashes,
                                            const WeightedHash query, std::size_t count,
                                            const RowSet& among) {
  if (count >= among.count()) {
    return among.members();
  }

  std::vector<std::uint8_t> distances = absent_for(among.rows());
  for (std::size_t block = 0; block < among.words().size(); ++block) {
    const std::uint64_t members = among.words()[block];
    const std::uint64_t* codes = hashes.data() + block * kBlock;
    std::uint8_t* found = distances.data() + block * kBlock;
    if (~members == 0) {
      measure_block(query, codes, found);
      continue;
    }
    for (std::uint64_t left = members; left != 0; left &= left - 1) {
      found[std::countr_zero(left)] = distance(query, codes + std::countr_zero(left));
    }
  }
  return places_of_lowest(distances, count);
}

std::vector<Row> nearest_wide_codes(std::span<const WideCode> codes, const WeightedWideCode query,
                                    std::size_t count, std::span<const Row> rows) {
  std::vector<std::uint8_t> distances = absent_for(rows.size());
  std::uint8_t* found = distances.data();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    __builtin_prefetch(&codes[rows[std::min(at + kCandidatesAhead, rows.size() - 1)]]);
    // Weights add up to 512 at most, so only rows as far as chance would have them are cut short.
    found[at] = std::min<unsigned>(distance(query, codes[rows[at]].data()), kAbsent - 1);
  }

  std::vector<Row> nearest = places_of_lowest(distances, count);
  for (Row& place : nearest) {
    place = rows[place];
  }
  return nearest;
}

}  // namespace
}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(nearest_hashes);
HWY_EXPORT(nearest_wide_codes);

template <std::size_t kWords>
WeightedCode<kWords>::WeightedCode(std::span<const float, 64 * kWords> values) {
  // In standard deviations. Seven levels fit a normal distribution best when this far apart.
  constexpr float kWeightStep = 0.65F;
  const float energy = std::inner_product(values.begin(), values.end(), values.begin(), 0.0F);
  const float step = kWeightStep * std::sqrt(energy / values.size());
  for (std::size_t bit = 0; bit < values.size(); ++bit) {
    const float size = std::abs(values[bit]);
    const std::uint64_t weight =
        int{size > 0.5F * step} + int{size > 1.5F * step} + int{size > 2.5F * step};
    signs[bit / 64] |= std::uint64_t{values[bit] > 0} << bit % 64;
    ones[bit / 64] |= (weight & 1) << bit % 64;
    twos[bit / 64] |= (weight >> 1) << bit % 64;
  }
}

template struct WeightedCode<1>;
template struct WeightedCode<std::tuple_size_v<WideCode>>;

std::vector<Row> shortlist_by_hash(std::span<const std::uint64_t> hashes, const WeightedHash& query,
                                   std::size_t count, const RowSet& among) {
  return HWY_DYNAMIC_DISPATCH(nearest_hashes)(hashes, query, count, among);
}

std::vector<Row> shortlist_by_wide_code(std::span<const WideCode> codes,
                                        const WeightedWideCode& query, std::size_t count,
                                        std::vector<Row> rows) {
  if (count >= rows.size()) {
    return rows;
  }
  return HWY_DYNAMIC_DISPATCH(nearest_wide_codes)(codes, query, count, rows);
}

}  // namespace sig
#endif
