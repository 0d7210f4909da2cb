#include "libsig/match/copies/search/buckets.hpp"

#include <algorithm>
#include <bit>

#include "libsig/match/copies/search/probes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/search/buckets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kRestsALine = 32;
// Buckets lie far apart, so each starts with a cache miss. The processor follows a long one itself.
constexpr std::size_t kVisitsAhead = 8;
constexpr std::size_t kMostRestsFetched = 8 * kRestsALine;

/// A bit for each of kRestsALine entries that has the stable bits of the visit's probe.
HWY_INLINE std::uint32_t suited_among(const std::uint16_t* rests, const BucketVisit& visit) {
  const hn::CappedTag<std::uint16_t, kRestsALine> tag;
  const auto stable = hn::Set(tag, visit.stable);
  const auto wanted = hn::Set(tag, visit.rest) & stable;
  std::uint32_t suited = 0;
  for (std::size_t at = 0; at < kRestsALine; at += hn::Lanes(tag)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, (hn::LoadU(tag, rests + at) & stable) == wanted,
                      reinterpret_cast<std::uint8_t*>(&bits));
    suited |= bits << at;
  }
  return suited;
}

}  // namespace

std::vector<BucketMatch> search_buckets(const std::uint16_t* rests, const std::uint32_t* places,
                                        std::span<const BucketVisit> visits, std::size_t most) {
  std::vector<BucketMatch> found;
  for (std::size_t at = 0; at < visits.size(); ++at) {
    const BucketVisit& later = visits[std::min(at + kVisitsAhead, visits.size() - 1)];
    const std::size_t fetched = std::min<std::size_t>(later.end - later.first, kMostRestsFetched);
    for (std::size_t ahead = 0; ahead < fetched + kRestsALine; ahead += kRestsALine) {
      __builtin_prefetch(rests + later.first + ahead);
    }

    const BucketVisit visit = visits[at];
    for (std::uint32_t line = visit.first; line < visit.end; line += kRestsALine) {
      const std::size_t within = std::min<std::size_t>(visit.end - line, kRestsALine);
      auto suited = suited_among(rests + line, visit) & ((std::uint64_t{1} << within) - 1);
      for (; suited != 0; suited &= suited - 1) {
        const std::uint32_t entry = line + std::countr_zero(suited);
        const std::uint8_t wrong =
            std::popcount(std::uint32_t{visit.flipped} << 16 | (rests[entry] ^ visit.rest));
        if (wrong < KeyHit::kChanceWrong) {
          found.push_back({entry, visit.probe, wrong});
          __builtin_prefetch(places + entry);
        }
      }
      if (found.size() > most) {
        return found;
      }
    }
  }

  // Only now, so that the search never waits for one.
  for (BucketMatch& match : found) {
    match.place = places[match.place];
  }
  return found;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(search_buckets);

std::vector<BucketMatch> search_buckets(const std::uint16_t* rests, const std::uint32_t* places,
                                        std::span<const BucketVisit> visits, std::size_t most) {
  return HWY_DYNAMIC_DISPATCH(search_buckets)(rests, places, visits, most);
}

}  // namespace sig::copies
#endif
