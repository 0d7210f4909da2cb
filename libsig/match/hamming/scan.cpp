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

// A block with no more members than this is quicker row by row.
constexpr int kSparse = 6;

// Far enough ahead to hide the latency of main memory.
constexpr std::size_t kPrefetchBytes = 2048;

template <typename Code>
using Tag = hn::CappedTag<Code, 16>;

/// The set bits of each lane, summed over `vectors`.
template <typename Code, std::size_t kTerms>
HWY_INLINE auto count_bits(const hn::Vec<Tag<Code>> (&vectors)[kTerms]) {
  const Tag<Code> tag;
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
  // These count by table, a byte at a time, so the bytes of a lane are added once for all terms.
  const hn::Repartition<std::uint8_t, Tag<Code>> bytes;
  auto sum = hn::PopulationCount(hn::BitCast(bytes, vectors[0]));
  for (std::size_t term = 1; term < kTerms; ++term) {
    sum = hn::Add(sum, hn::PopulationCount(hn::BitCast(bytes, vectors[term])));
  }
  if constexpr (sizeof(Code) == 8) {
    return hn::SumsOf8(sum);
  } else {
    return hn::ShiftRight<24>(hn::Mul(hn::BitCast(tag, sum), hn::Set(tag, 0x01010101)));
  }
#else
  auto sum = hn::Zero(tag);
  for (const auto& vector : vectors) {
    sum = hn::Add(sum, hn::PopulationCount(vector));
  }
  return sum;
#endif
}

HWY_INLINE void offer_each(const Level& level, std::size_t block, std::uint64_t members,
                           Shortlist& shortlist) {
  for (; members != 0; members &= members - 1) {
    const Row row = block * kBlock + std::countr_zero(members);
    shortlist.offer(row, level.distance(row));
  }
}

/// The scan for a few unweighted terms of one width, which is what one example makes.
template <typename Code, std::size_t kTerms>
void scan_vectors(const Level& level, const std::vector<Term<Code>>& given, const RowSet& among,
                  std::size_t first, std::size_t end, Shortlist& shortlist) {
  const Tag<Code> tag;
  const hn::RebindToSigned<Tag<Code>> signed_tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::uint64_t* words = among.words().data();
  const std::size_t whole_blocks = among.rows() / kBlock;
  std::array<Term<Code>, kTerms> terms;
  std::copy_n(given.begin(), kTerms, terms.begin());
  auto bound = hn::Set(signed_tag, shortlist.bound());

  for (std::size_t block = first; block < end; ++block) {
    std::uint64_t members = words[block];
    if (HWY_LIKELY(std::popcount(members) > kSparse && block < whole_blocks)) {
      // Each distance less the bound: the sign bit of their union says whether any row gets in.
      HWY_ALIGN hwy::MakeSigned<Code> excess[kBlock];
      auto any = hn::Zero(signed_tag);
#pragma GCC unroll 16
      for (std::size_t at = 0; at < kBlock; at += lanes) {
        hn::Vec<Tag<Code>> different[kTerms];
        for (std::size_t term = 0; term < kTerms; ++term) {
          const Code* codes = terms[term].codes + block * kBlock + at;
          if (at * sizeof(Code) % 64 == 0) {
            __builtin_prefetch(codes + kPrefetchBytes / sizeof(Code));
          }
          different[term] = hn::Xor(hn::LoadU(tag, codes), hn::Set(tag, terms[term].query));
        }
        const auto over = hn::Sub(hn::BitCast(signed_tag, count_bits<Code>(different)), bound);
        hn::Store(over, signed_tag, excess + at);
        any = hn::Or(any, over);
      }
      if (HWY_LIKELY(hn::AllFalse(signed_tag, hn::Lt(any, hn::Zero(signed_tag))))) {
        continue;
      }

      std::uint64_t near = 0;
#pragma GCC unroll 16
      for (std::size_t at = 0; at < kBlock; at += lanes) {
        std::array<std::uint8_t, 8> bits{};
        const auto negative = hn::Lt(hn::Load(signed_tag, excess + at), hn::Zero(signed_tag));
        hn::StoreMaskBits(signed_tag, negative, bits.data());
        near |= (bits[0] | std::uint64_t{bits[1]} << 8) << at;
      }
      members &= near;
    }
    offer_each(level, block, members, shortlist);
    bound = hn::Set(signed_tag, shortlist.bound());
  }
}

}  // namespace

void scan_blocks(const Level& level, const RowSet& among, std::size_t first, std::size_t end,
                 Shortlist& shortlist) {
  const std::size_t narrow = level.narrow.size();
  const std::size_t wide = level.wide.size();
  const bool unweighted = level.max_distance() == narrow * 32 + wide * 64;

  if (unweighted && narrow == 0 && wide == 1) {
    scan_vectors<std::uint64_t, 1>(level, level.wide, among, first, end, shortlist);
  } else if (unweighted && narrow == 1 && wide == 0) {
    scan_vectors<std::uint32_t, 1>(level, level.narrow, among, first, end, shortlist);
  } else if (unweighted && narrow == 2 && wide == 0) {
    scan_vectors<std::uint32_t, 2>(level, level.narrow, among, first, end, shortlist);
  } else if (unweighted && narrow == 3 && wide == 0) {
    scan_vectors<std::uint32_t, 3>(level, level.narrow, among, first, end, shortlist);
  } else {
    for (std::size_t block = first; block < end; ++block) {
      offer_each(level, block, among.words()[block], shortlist);
    }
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
