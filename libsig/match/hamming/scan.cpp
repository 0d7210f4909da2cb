#include "libsig/match/hamming/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>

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

// Folding costs more than it saves once it has this share of the groups counted again.
constexpr double kMostFoldedShare = 0.3;

// Random codes fold to 3/8 of their width, so folding tells nothing at bounds near that.
constexpr double kMostFoldedBound = 0.3;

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

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4

// These targets have no popcount, and look up half a byte at a time. ORing the halves of each byte
// first saves a look-up, and gives a count that is never more than the true one.
constexpr bool kCanFold = true;

/// A count stands this far up in its lane, with anything below it.
template <typename Code>
constexpr int kCountShift = sizeof(Code) == 4 ? 24 : 0;

/// The set bits of each lane, summed over `vectors`.
template <typename Code, bool kFolded, std::size_t kTerms>
HWY_INLINE auto count_bits(const hn::Vec<Tag<Code>> (&vectors)[kTerms]) {
  const Tag<Code> tag;
  const hn::Repartition<std::uint8_t, Tag<Code>> bytes;
  const hn::RebindToUnsigned<Tag<Code>> words;
  HWY_ALIGN static constexpr std::uint8_t kBitsIn[16]{0, 1, 1, 2, 1, 2, 2, 3,
                                                      1, 2, 2, 3, 2, 3, 3, 4};

  auto sum = hn::Zero(bytes);
  for (const auto& vector : vectors) {
    if constexpr (kFolded) {
      const auto word = hn::BitCast(words, vector);
      const auto folded = hn::BitCast(bytes, hn::Or(word, hn::ShiftRight<4>(word)));
      const auto nibbles = hn::And(folded, hn::Set(bytes, 0x0f));
      sum = hn::Add(sum, hn::TableLookupBytes(hn::LoadDup128(bytes, kBitsIn), nibbles));
    } else {
      sum = hn::Add(sum, hn::PopulationCount(hn::BitCast(bytes, vector)));
    }
  }
  if constexpr (sizeof(Code) == 8) {
    return hn::BitCast(tag, hn::SumsOf8(sum));
  } else {
    // Opaque, or the compiler trades the one multiplication for four shifts and additions.
    auto ones = hn::Set(tag, 0x01010101);
    asm("" : "+x"(ones.raw));
    return hn::Mul(hn::BitCast(tag, sum), ones);
  }
}

/// Nor have they a minimum of 64-bit lanes, but counts fit in half of one.
template <typename Vector>
HWY_INLINE Vector least(Vector a, Vector b) {
  const hn::DFromV<Vector> tag;
  const hn::Repartition<std::int32_t, decltype(tag)> halves;
  return hn::BitCast(tag, hn::Min(hn::BitCast(halves, a), hn::BitCast(halves, b)));
}

#else

constexpr bool kCanFold = false;

template <typename Code>
constexpr int kCountShift = 0;

template <typename Code, bool kFolded, std::size_t kTerms>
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
/// It goes by runs of blocks, in two passes. The first notes the groups of rows that may hold one
/// below the bound, without a branch that depends on them. The second counts those exactly.
template <typename Code, std::size_t kTerms>
class VectorScan {
 public:
  VectorScan(const Level& level, const std::vector<Term<Code>>& terms, const RowSet& among,
             Shortlist& shortlist)
      : level_(level), words_(among.words().data()), shortlist_(shortlist) {
    std::copy_n(terms.begin(), kTerms, terms_.begin());
  }

  /// The blocks must be whole.
  void scan(std::size_t first, std::size_t end) {
    auto most_folded = static_cast<std::uint32_t>(kMostFoldedBound * level_.max_distance());
    for (std::size_t block = first; block < end; block += kBlocksPerRun) {
      const std::size_t run_end = std::min(end, block + kBlocksPerRun);
      const std::uint32_t bound = shortlist_.bound();
      const bool folds = kCanFold && bound <= most_folded;

      const std::size_t noted = folds ? note<true>(block, run_end) : note<false>(block, run_end);
      for (std::size_t group = 0; group < noted; ++group) {
        offer_group(groups_[group]);
      }
      if (folds && noted > kMostFoldedShare * groups_.size()) {
        most_folded = std::max(bound, 1U) - 1;
      }
    }
  }

 private:
  using Lane = std::make_signed_t<Code>;
  using Terms = std::array<Term<Code>, kTerms>;

  static constexpr std::size_t kGroup = 128 / sizeof(Code);

  template <bool kFolded>
  static HWY_INLINE auto distances(const Terms& terms, std::size_t row) {
    const Tag<Code> tag;
    hn::Vec<Tag<Code>> different[kTerms];
    for (std::size_t term = 0; term < kTerms; ++term) {
      const Lane* codes = reinterpret_cast<const Lane*>(terms[term].codes) + row;
      different[term] = hn::Xor(hn::LoadU(tag, codes), hn::Set(tag, terms[term].query));
    }
    return count_bits<Code, kFolded>(different);
  }

  HWY_INLINE auto bound() const {
    return hn::Set(Tag<Code>(), shortlist_.bound() << kCountShift<Code>);
  }

  template <bool kFolded>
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
          __builtin_prefetch(term.codes + row + kPrefetchBytes / sizeof(Code));
          __builtin_prefetch(term.codes + row + kPrefetchBytes / sizeof(Code) + kGroup / 2);
        }
        auto nearest = distances<kFolded>(terms, row);
#pragma GCC unroll 8
        for (std::size_t at = hn::Lanes(tag); at < kGroup; at += hn::Lanes(tag)) {
          nearest = least(nearest, distances<kFolded>(terms, row + at));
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
      hn::StoreMaskBits(tag, hn::Lt(distances<false>(terms_, first + at), bound()), bits.data());
      near |= (bits[0] | std::uint64_t{bits[1]} << 8) << at;
    }
    offer_each(level_, first, near & words_[first / kBlock] >> first % kBlock, shortlist_);
  }

  const Level& level_;
  Terms terms_;
  const std::uint64_t* words_;
  Shortlist& shortlist_;
  /// The first row of each group that was noted.
  std::array<Row, kBlocksPerRun * kBlock / kGroup> groups_{};
};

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
  for (std::size_t block = scanned; block < end; ++block) {
    offer_each(level, block * kBlock, among.words()[block], shortlist);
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
