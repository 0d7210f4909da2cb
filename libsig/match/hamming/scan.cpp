#include "libsig/match/hamming/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "libsig/match/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/hamming/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kBlock = RowSet::kWordBits;

// Far enough ahead to hide the latency of main memory.
constexpr std::size_t kPrefetchBytes = 2048;

// What a run reads is still in the first-level cache for its second pass.
constexpr std::size_t kBlocksPerRun = 32;

/// Offers row `first` + n for each bit n of `rows`.
HWY_INLINE void offer_each(const Level& level, Row first, std::uint64_t rows,
                           Shortlist& shortlist) {
  for (; rows != 0; rows &= rows - 1) {
    const Row row = first + std::countr_zero(rows);
    shortlist.offer(row, level.distance(row));
  }
}

template <typename Code>
using Tag = hn::CappedTag<std::make_signed_t<Code>, 16>;

#if HWY_TARGET == HWY_AVX2

// AVX2 has no popcount, and the scan is bound by the instructions that stand in for it. These
// take fewer than Highway's general ones.

/// A count stands this far up in its lane, with anything below it.
template <typename Code>
constexpr int kCountShift = sizeof(Code) == 4 ? 24 : 0;

/// The set bits of each lane, summed over `vectors`.
template <typename Code, std::size_t kTerms>
HWY_INLINE auto count_bits(const hn::Vec<Tag<Code>> (&vectors)[kTerms]) {
  const Tag<Code> tag;
  const hn::Repartition<std::uint8_t, Tag<Code>> bytes;

  if constexpr (sizeof(Code) == 8) {
    // One instruction subtracts and sums, so each half of a byte is looked up with its own sign.
    static_assert(kTerms == 1);
    HWY_ALIGN static constexpr std::uint8_t kBitsIn[]{0, 1, 1, 2, 1, 2, 2, 3,
                                                      1, 2, 2, 3, 2, 3, 3, 4};
    const auto bits = hn::LoadDup128(bytes, kBitsIn);
    const auto four = hn::Set(bytes, 4);
    const auto whole = hn::BitCast(bytes, vectors[0]);
    const auto low =
        hn::TableLookupBytes(hn::Add(four, bits), hn::And(whole, hn::Set(bytes, 0x0f)));
    const auto high = hn::TableLookupBytes(hn::Sub(four, bits), hn::ShiftRight<4>(whole));
    return hn::Vec<Tag<Code>>{_mm256_sad_epu8(low.raw, high.raw)};
  } else {
    auto sum = hn::Zero(bytes);
    for (const auto& vector : vectors) {
      sum = hn::Add(sum, hn::PopulationCount(hn::BitCast(bytes, vector)));
    }
    // Opaque, or the compiler trades the one multiplication for four shifts and additions.
    auto ones = hn::Set(tag, 0x01010101);
    asm("" : "+x"(ones.raw));
    return hn::Mul(hn::BitCast(tag, sum), ones);
  }
}

/// Nor has it a minimum of 64-bit lanes, but counts fit in half of one.
template <typename Vector>
HWY_INLINE Vector least(Vector a, Vector b) {
  const hn::DFromV<Vector> tag;
  const hn::Repartition<std::int32_t, decltype(tag)> halves;
  return hn::BitCast(tag, hn::Min(hn::BitCast(halves, a), hn::BitCast(halves, b)));
}

#else

template <typename Code>
constexpr int kCountShift = 0;

template <typename Code, std::size_t kTerms>
HWY_INLINE auto count_bits(const hn::Vec<Tag<Code>> (&vectors)[kTerms]) {
  const Tag<Code> tag;
  const hn::RebindToUnsigned<Tag<Code>> words;
  auto sum = hn::Zero(words);
  for (const auto& vector : vectors) {
    sum = hn::Add(sum, hn::PopulationCount(hn::BitCast(words, vector)));
  }
  return hn::BitCast(tag, sum);
}

template <typename Vector>
HWY_INLINE Vector least(Vector a, Vector b) {
  return hn::Min(a, b);
}

#endif

/// The scan for a few unweighted terms of one width, which is what one example makes.
///
/// It goes by runs of blocks, in two passes. The first notes the groups of rows that hold one below
/// the bound, without a branch that depends on them. The second finds those rows.
template <typename Code, std::size_t kTerms>
class VectorScan {
 public:
  VectorScan(const Level& level, const std::vector<Term<Code>>& terms, const RowSet& among,
             Shortlist& shortlist)
      : level_(level), among_(among), words_(among.words().data()), shortlist_(shortlist) {
    std::copy_n(terms.begin(), kTerms, terms_.begin());
  }

  /// The blocks must be whole.
  void scan(std::size_t first, std::size_t end) {
    for (std::size_t block = among_.next_word(first, end); block < end;
         block = among_.next_word(block + kBlocksPerRun, end)) {
      const std::size_t noted = note(block, std::min(end, block + kBlocksPerRun));
      for (std::size_t group = 0; group < noted; ++group) {
        offer_group(groups_[group]);
      }
    }
  }

 private:
  using Lane = std::make_signed_t<Code>;
  using Terms = std::array<Term<Code>, kTerms>;

  static constexpr std::size_t kGroup = 256 / sizeof(Code);

  static HWY_INLINE auto distances(const Terms& terms, std::size_t row) {
    const Tag<Code> tag;
    hn::Vec<Tag<Code>> different[kTerms];
    for (std::size_t term = 0; term < kTerms; ++term) {
      const Lane* codes = reinterpret_cast<const Lane*>(terms[term].codes) + row;
      different[term] = hn::Xor(hn::LoadU(tag, codes), hn::Set(tag, terms[term].query));
    }
    return count_bits<Code>(different);
  }

  HWY_INLINE auto bound() const {
    return hn::Set(Tag<Code>(), shortlist_.bound() << kCountShift<Code>);
  }

  HWY_NOINLINE std::size_t note(std::size_t first, std::size_t end) {
    const Tag<Code> tag;
    const Terms terms = terms_;
    const auto limit = bound();
    std::size_t noted = 0;
    for (std::size_t block = first; block < end; ++block) {
      if (HWY_UNLIKELY(words_[block] == 0)) {
        continue;
      }
#pragma GCC unroll 4
      for (std::size_t start = 0; start < kBlock; start += kGroup) {
        const std::size_t row = block * kBlock + start;
        for (const Term<Code>& term : terms) {
          for (std::size_t line = 0; line < kGroup * sizeof(Code); line += kCacheLine) {
            __builtin_prefetch(term.codes + row + (kPrefetchBytes + line) / sizeof(Code));
          }
        }
        auto nearest = distances(terms, row);
#pragma GCC unroll 8
        for (std::size_t at = hn::Lanes(tag); at < kGroup; at += hn::Lanes(tag)) {
          nearest = least(nearest, distances(terms, row + at));
        }
        groups_[noted] = row;
        noted += hn::AllFalse(tag, hn::Lt(nearest, limit)) ? 0 : 1;
      }
    }
    return noted;
  }

  HWY_INLINE void offer_group(Row first) {
    const Tag<Code> tag;
    std::uint64_t near = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kGroup; at += hn::Lanes(tag)) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, hn::Lt(distances(terms_, first + at), bound()), bits.data());
      near |= (bits[0] | std::uint64_t{bits[1]} << 8) << at;
    }
    offer_each(level_, first, near & words_[first / kBlock] >> first % kBlock, shortlist_);
  }

  const Level& level_;
  const RowSet& among_;
  Terms terms_;
  const std::uint64_t* words_;
  Shortlist& shortlist_;
  /// The first row of each group that was noted.
  std::array<Row, kBlocksPerRun * kBlock / kGroup> groups_{};
};

#if HWY_TARGET != HWY_SCALAR

/// The distances of a vector of rows from `row` on, without the weight.
template <typename Code>
HWY_INLINE auto distances_by(const Term<Code>& term, std::size_t row) {
  const Tag<Code> tag;
  const auto* codes = reinterpret_cast<const std::make_signed_t<Code>*>(term.codes) + row;
  __builtin_prefetch(codes + kPrefetchBytes / sizeof(Code));
  const hn::Vec<Tag<Code>> different[]{hn::LoadU(tag, codes) ^ hn::Set(tag, term.query)};
  return hn::BitCast(Tag<std::uint32_t>(),
                     hn::ShiftRight<kCountShift<Code>>(count_bits<Code>(different)));
}

/// The scan for any terms, as several examples make: those of a whole block that are below `bound`.
HWY_INLINE std::uint64_t rows_below(const Level& level, Row first, std::uint32_t bound) {
  const Tag<std::uint32_t> tag;
  std::uint64_t near = 0;
  for (std::size_t at = 0; at < kBlock; at += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    for (const auto& term : level.narrow) {
      sum += distances_by(term, first + at) * hn::Set(tag, term.weight);
    }
    for (const auto& term : level.wide) {
      sum += hn::ConcatEven(tag, distances_by(term, first + at + hn::Lanes(tag) / 2),
                            distances_by(term, first + at)) *
             hn::Set(tag, term.weight);
    }
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, sum < hn::Set(tag, bound), reinterpret_cast<std::uint8_t*>(&bits));
    near |= bits << at;
  }
  return near;
}

#endif

}  // namespace

void scan_blocks(const Level& level, const RowSet& among, std::size_t first, std::size_t end,
                 Shortlist& shortlist) {
  const std::size_t narrow = level.narrow.size();
  const std::size_t wide = level.wide.size();
  const bool unweighted = level.max_distance() == narrow * 32 + wide * 64;

  std::size_t scanned = std::clamp(among.rows() / kBlock, first, end);
  if (unweighted && narrow == 0 && wide == 1) {
    VectorScan<std::uint64_t, 1>(level, level.wide, among, shortlist).scan(first, scanned);
  } else if (unweighted && narrow == 1 && wide == 0) {
    VectorScan<std::uint32_t, 1>(level, level.narrow, among, shortlist).scan(first, scanned);
  } else if (unweighted && narrow == 2 && wide == 0) {
    VectorScan<std::uint32_t, 2>(level, level.narrow, among, shortlist).scan(first, scanned);
  } else if (unweighted && narrow == 3 && wide == 0) {
    VectorScan<std::uint32_t, 3>(level, level.narrow, among, shortlist).scan(first, scanned);
  } else {
    scanned = first;
  }
  for (std::size_t block = among.next_word(scanned, end); block < end;
       block = among.next_word(block + 1, end)) {
    std::uint64_t rows = among.words()[block];
#if HWY_TARGET != HWY_SCALAR
    // With fewer members in a block, measuring them one by one is quicker.
    constexpr int kFewestForBlock = 16;
    if (block < among.rows() / kBlock && std::popcount(rows) >= kFewestForBlock) {
      rows &= rows_below(level, block * kBlock, shortlist.bound());
    }
#endif
    offer_each(level, block * kBlock, rows, shortlist);
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(scan_blocks);

void scan(const Level& level, const RowSet& among, std::size_t first, std::size_t end,
          Shortlist& shortlist) {
  HWY_DYNAMIC_DISPATCH(scan_blocks)(level, among, first, end, shortlist);
}

}  // namespace sig
#endif
