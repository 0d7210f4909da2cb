#include "libsig/match/similar/coarse_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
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

// Far enough ahead to hide the latency of busy main memory.
constexpr std::size_t kWordsAhead = 1024;
constexpr std::size_t kWordsALine = 8;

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

/// Weights add up to twice the bits at most, so a distance is cut short only if it is
/// as great as chance would have it. Codes of more than 256 bits give theirs in coarser steps.
template <std::size_t kWords>
HWY_INLINE std::uint8_t as_byte(unsigned distance) {
  constexpr unsigned kStep = (kWords + 3) / 4;
  return std::min<unsigned>(distance / kStep, kAbsent - 1);
}

template <std::size_t kWords>
using WordColumns = std::array<std::span<const std::uint64_t>, kWords>;

template <std::size_t kWords>
HWY_INLINE std::uint8_t measure_row(const WeightedCode<kWords>& query,
                                    const WordColumns<kWords>& columns, std::size_t row) {
  std::array<std::uint64_t, kWords> code;
  std::ranges::transform(columns, code.begin(), [row](auto column) { return column[row]; });
  return as_byte<kWords>(distance(query, code.data()));
}

/// The distances of the whole block of rows from `first` on.
template <std::size_t kWords>
HWY_INLINE void measure_block(const WeightedCode<kWords>& query, const WordColumns<kWords>& columns,
                              std::size_t first, std::uint8_t* distances) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t at = 0; at < kBlock; ++at) {
    distances[at] = measure_row(query, columns, first + at);
  }
#else
  static_assert(kWords <= 4, "a distance is not divided here");
  const hn::CappedTag<std::uint64_t, kWordsALine> words;
  const hn::Repartition<std::uint8_t, decltype(words)> bytes;
  const hn::Repartition<std::int16_t, decltype(words)> shorts;
  const hn::Rebind<std::uint8_t, decltype(words)> results;
  HWY_ALIGN static constexpr std::uint8_t kBitsIn[]{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  const auto once = hn::LoadDup128(bytes, kBitsIn);
  const auto twice = once + once;

  // The mask that picks a weight's bits also cuts each byte down to a table's index.
  const auto weigh = [&](auto different, std::size_t word, int shift) HWY_ATTR {
    const auto among = [&](std::uint64_t bits) HWY_ATTR {
      return hn::BitCast(bytes, different & hn::Set(words, bits >> shift & 0x0F0F'0F0F'0F0F'0F0F));
    };
    return hn::TableLookupBytes(once, among(query.ones[word])) +
           hn::TableLookupBytes(twice, among(query.twos[word]));
  };
  for (std::size_t line = 0; line < kBlock; line += kWordsALine) {
    for (const auto column : columns) {
      __builtin_prefetch(column.data() + first + line + kWordsAhead / kWords);
    }
    for (std::size_t at = line; at < line + kWordsALine; at += hn::Lanes(words)) {
      auto counts = hn::Zero(bytes);
      for (std::size_t word = 0; word < kWords; ++word) {
        const auto different =
            hn::LoadU(words, columns[word].data() + first + at) ^ hn::Set(words, query.signs[word]);
        counts += weigh(different, word, 0) + weigh(hn::ShiftRight<4>(different), word, 4);
      }
      auto sums = hn::SumsOf8(counts);
      if constexpr (kWords > 1) {
        sums = hn::BitCast(words, hn::Min(hn::BitCast(shorts, sums), hn::Set(shorts, kAbsent - 1)));
      }
      hn::StoreU(hn::TruncateTo(results, sums), results, distances + at);
    }
  }
#endif
}

/// The same for a hash, from the planes of its bytes: a shuffle then weighs a nibble of every row.
class BlockMeasure {
 public:
  template <std::size_t kWords>
  explicit BlockMeasure(const WeightedCode<kWords>& query) {
    for (std::size_t nibble = 0; nibble < tables_.size(); ++nibble) {
      for (std::uint64_t value = 0; value < 16; ++value) {
        const std::uint64_t different = (value ^ (query.signs[0] >> 4 * nibble & 15)) << 4 * nibble;
        tables_[nibble][value] =
            std::popcount(different & query.ones[0]) + 2 * std::popcount(different & query.twos[0]);
      }
    }
  }

  HWY_INLINE void operator()(const HashBlock& block, std::uint8_t* distances) const {
#if HWY_TARGET == HWY_SCALAR
    std::fill_n(distances, kBlock, 0);
    for (std::size_t byte = 0; byte < block.size(); ++byte) {
      for (std::size_t at = 0; at < kBlock; ++at) {
        distances[at] +=
            tables_[2 * byte][block[byte][at] & 15] + tables_[2 * byte + 1][block[byte][at] >> 4];
      }
    }
#else
    const hn::CappedTag<std::uint8_t, kBlock> bytes;
    constexpr std::size_t kVectors = kBlock / hn::MaxLanes(bytes);
    hn::Vec<decltype(bytes)> sums[kVectors];
    for (auto& sum : sums) {
      sum = hn::Zero(bytes);
    }
    for (std::size_t byte = 0; byte < block.size(); ++byte) {
      __builtin_prefetch(block[byte].data() + kWordsAhead * sizeof(std::uint64_t));
      const auto low = hn::LoadDup128(bytes, tables_[2 * byte].data());
      const auto high = hn::LoadDup128(bytes, tables_[2 * byte + 1].data());
      for (std::size_t at = 0; at < kVectors; ++at) {
        const auto values = hn::LoadU(bytes, block[byte].data() + at * hn::Lanes(bytes));
        sums[at] += hn::TableLookupBytes(low, values & hn::Set(bytes, 15)) +
                    hn::TableLookupBytes(high, hn::ShiftRight<4>(values));
      }
    }
    for (std::size_t at = 0; at < kVectors; ++at) {
      hn::StoreU(sums[at], bytes, distances + at * hn::Lanes(bytes));
    }
#endif
  }

 private:
  std::array<std::array<std::uint8_t, 16>, 2 * sizeof(std::uint64_t)> tables_;
};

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

/// The lowest bound that `count` distances are below, or kAbsent; and how many are below it.
/// Counting is so quick that it is found by bisection, of a sample if there are many.
std::pair<std::uint8_t, std::size_t> bound_for(std::span<const std::uint8_t> distances,
                                               std::size_t count) {
  constexpr std::size_t kMostBisected = 1 << 17;
  constexpr std::size_t kSampleEvery = 31;
  std::uint8_t bound = 0;
  if (distances.size() <= kMostBisected) {
    for (unsigned step = 128; step > 0; step /= 2) {
      bound += count_below(distances, bound + step - 1) < count ? step : 0;
    }
    return {bound, count_below(distances, bound)};
  }

  std::vector<std::uint8_t> sample;
  for (std::size_t first = 0; first < distances.size(); first += kSampleEvery * kBlock) {
    sample.insert(sample.end(), &distances[first], &distances[first] + kBlock);
  }
  const std::uint8_t guess = bound = bound_for(sample, count / kSampleEvery + 1).first;
  std::size_t within = count_below(distances, bound);
  while (within < count && bound < kAbsent) {
    within = count_below(distances, ++bound);
  }
  while (bound <= guess && bound > 0) {
    const std::size_t fewer = count_below(distances, bound - 1);
    if (fewer < count) {
      break;
    }
    within = fewer;
    --bound;
  }
  return {bound, within};
}

/// The places of the `count` lowest distances, and of their equals.
std::vector<Row> places_of_lowest(std::span<const std::uint8_t> distances, std::size_t count) {
  const auto [bound, kept] = bound_for(distances, count);

  // A block has a few places or none, so that many are written whether it has them or not, to
  // spare a branch that cannot be predicted.
  constexpr std::size_t kWrittenAtOnce = 4;
  std::vector<Row> places(kept + kWrittenAtOnce);
  Row* end = places.data();
  for (std::size_t first = 0; first < distances.size(); first += kBlock) {
    __builtin_prefetch(distances.data() + first + kWordsAhead * sizeof(std::uint64_t));
    std::uint64_t near = below(&distances[first], bound);
    Row* next = std::exchange(end, end + std::popcount(near));
    do {
      for (std::size_t at = 0; at < kWrittenAtOnce; ++at, near &= near - 1) {
        // With a bit that is always set, or the compiler would branch on there being none.
        *next++ = first + std::countr_zero(near | std::uint64_t{1} << (kBlock - 1));
      }
    } while (near != 0);
  }
  places.resize(end - places.data());
  return places;
}

std::vector<std::uint8_t> absent_for(std::size_t places) {
  return std::vector<std::uint8_t>((places + kBlock - 1) / kBlock * kBlock, kAbsent);
}

template <std::size_t kWords>
HWY_FLATTEN std::vector<Row> nearest_of_all(const WordColumns<kWords> columns,
                                            const WeightedCode<kWords> query, std::size_t count,
                                            const RowSet& among,
                                            std::span<const HashBlock> blocks) {
  // With fewer members in a block, measuring them one by one is quicker.
  constexpr int kFewestForBlock = 24;
  const BlockMeasure measure_planes(query);
  const std::size_t places = among.words().size() * kBlock;
  const auto distances = std::make_unique_for_overwrite<std::uint8_t[]>(places);

  for (std::size_t first = 0; const std::uint64_t members : among.words()) {
    std::uint8_t* found = distances.get() + first;
    if (std::popcount(members) >= kFewestForBlock && first + kBlock <= among.rows()) {
      first / kBlock < blocks.size() ? measure_planes(blocks[first / kBlock], found)
                                     : measure_block(query, columns, first, found);
      for (std::uint64_t left = ~members; left != 0; left &= left - 1) {
        found[std::countr_zero(left)] = kAbsent;
      }
    } else {
      std::fill_n(found, kBlock, kAbsent);
      for (std::uint64_t left = members; left != 0; left &= left - 1) {
        found[std::countr_zero(left)] = measure_row(query, columns, first + std::countr_zero(left));
      }
    }
    first += kBlock;
  }
  return places_of_lowest({distances.get(), places}, count);
}

template <std::size_t kWords>
std::vector<Row> nearest_of_rows(std::span<const std::array<std::uint64_t, kWords>> codes,
                                 const WeightedCode<kWords> query, std::size_t count,
                                 std::span<const Row> rows) {
  std::vector<std::uint8_t> distances = absent_for(rows.size());
  std::uint8_t* found = distances.data();
  std::size_t at = 0;
#if HWY_TARGET == HWY_AVX3_DL
  // Only here is there a vector popcount. Four rows share one sum over the lanes, in 16 bits each.
  const hn::FixedTag<std::uint64_t, 4> words;
  for (; at + 4 <= rows.size(); at += 4) {
    auto sums = hn::Zero(words);
    for (int row = 0; row < 4; ++row) {
      fetch_ahead(codes, rows, at + row);
      auto ones = hn::Zero(words);
      auto twos = hn::Zero(words);
      for (std::size_t word = 0; word < kWords; word += 4) {
        const auto different =
            hn::LoadU(words, &codes[rows[at + row]][word]) ^ hn::LoadU(words, &query.signs[word]);
        ones += hn::PopulationCount(different & hn::LoadU(words, &query.ones[word]));
        twos += hn::PopulationCount(different & hn::LoadU(words, &query.twos[word]));
      }
      sums += hn::ShiftLeftSame(ones + twos + twos, 16 * row);
    }
    const std::uint64_t four = hn::GetLane(hn::SumOfLanes(words, sums));
    for (int row = 0; row < 4; ++row) {
      found[at + row] = as_byte<kWords>(static_cast<std::uint16_t>(four >> 16 * row));
    }
  }
#endif
  for (; at < rows.size(); ++at) {
    fetch_ahead(codes, rows, at);
    found[at] = as_byte<kWords>(distance(query, codes[rows[at]].data()));
  }

  std::vector<Row> nearest = places_of_lowest(distances, count);
  for (Row& place : nearest) {
    place = rows[place];
  }
  return nearest;
}

// Highway 1.0 dispatches to no template.
constexpr auto& nearest_of_all_1 = nearest_of_all<1>;
constexpr auto& nearest_of_all_4 = nearest_of_all<4>;
constexpr auto& nearest_of_rows_4 = nearest_of_rows<4>;
constexpr auto& nearest_of_rows_12 = nearest_of_rows<12>;

}  // namespace
}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(nearest_of_all_1);
HWY_EXPORT(nearest_of_all_4);
HWY_EXPORT(nearest_of_rows_4);
HWY_EXPORT(nearest_of_rows_12);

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

template <std::size_t kWords>
std::vector<Row> shortlist_of_all(const std::array<std::span<const std::uint64_t>, kWords>& columns,
                                  const WeightedCode<kWords>& query, std::size_t count,
                                  const RowSet& among, std::span<const HashBlock> blocks) {
  if (count >= among.count()) {
    return among.members();
  }
  if constexpr (kWords == 1) {
    return HWY_DYNAMIC_DISPATCH(nearest_of_all_1)(columns, query, count, among, blocks);
  } else {
    return HWY_DYNAMIC_DISPATCH(nearest_of_all_4)(columns, query, count, among, {});
  }
}

template <std::size_t kWords>
std::vector<Row> shortlist_of_rows(std::span<const std::array<std::uint64_t, kWords>> codes,
                                   const WeightedCode<kWords>& query, std::size_t count,
                                   std::vector<Row> rows) {
  if (count >= rows.size()) {
    return rows;
  }
  if constexpr (kWords == 4) {
    return HWY_DYNAMIC_DISPATCH(nearest_of_rows_4)(codes, query, count, rows);
  } else {
    return HWY_DYNAMIC_DISPATCH(nearest_of_rows_12)(codes, query, count, rows);
  }
}

template struct WeightedCode<1>;
template struct WeightedCode<4>;
template struct WeightedCode<12>;
template decltype(shortlist_of_all<1>) shortlist_of_all<1>;
template decltype(shortlist_of_all<4>) shortlist_of_all<4>;
template decltype(shortlist_of_rows<4>) shortlist_of_rows<4>;
template decltype(shortlist_of_rows<12>) shortlist_of_rows<12>;

}  // namespace sig
#endif
