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

constexpr std::uint32_t kRestsALine = 32;
// Buckets lie far apart, so each line is a cache miss.
constexpr std::size_t kLinesAhead = 64;
// Few buckets of a segment have more.
constexpr std::size_t kUsualLines = 8;

/// A cache line of a bucket. Buckets differ in length and have a match or two, so loops over them
/// would be mispredicted. The lines of all are listed and searched without such a branch.
struct Line {
  std::uint32_t first = 0;
  std::uint32_t visit = 0;
};

/// With kLinesAhead more at the end, which are not to be searched.
std::vector<Line> lines_of(std::span<const BucketVisit> visits) {
  const auto count_lines = [](const BucketVisit& visit) {
    return visit.first == visit.end
               ? 0
               : (visit.end + kRestsALine - 1) / kRestsALine - visit.first / kRestsALine;
  };
  std::size_t total = 0;
  for (const BucketVisit& visit : visits) {
    total += count_lines(visit);
  }

  static_assert(kUsualLines <= kLinesAhead);
  std::vector<Line> lines(total + kLinesAhead);
  Line* next = lines.data();
  for (std::uint32_t at = 0; at < visits.size(); ++at) {
    const std::uint32_t first = visits[at].first / kRestsALine * kRestsALine;
    const std::uint32_t count = count_lines(visits[at]);
    for (std::uint32_t done = 0; done < count; done += kUsualLines) {
      for (std::uint32_t line = done; line < done + kUsualLines; ++line) {
        next[line] = {first + line * kRestsALine, at};
      }
    }
    next += count;
  }
  return lines;
}

/// A bit for each entry of a line that is in the visit's bucket, and has its probe's stable bits.
HWY_INLINE std::uint32_t suited_in(const std::uint16_t* rests, std::uint32_t first,
                                   const BucketVisit& visit) {
  const hn::CappedTag<std::uint16_t, kRestsALine> tag;
  const auto stable = hn::Set(tag, visit.stable);
  const auto wanted = hn::Set(tag, visit.rest) & stable;
  std::uint64_t suited = 0;
  for (std::size_t at = 0; at < kRestsALine; at += hn::Lanes(tag)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, (hn::LoadU(tag, rests + first + at) & stable) == wanted,
                      reinterpret_cast<std::uint8_t*>(&bits));
    suited |= bits << at;
  }
  const auto before = [first](std::uint32_t entry) {
    return (std::uint64_t{1} << std::min(std::max(entry, first) - first, kRestsALine)) - 1;
  };
  return suited & before(visit.end) & ~before(visit.first);
}

}  // namespace

std::vector<BucketMatch> search_buckets(const std::uint16_t* rests, const std::uint32_t* places,
                                        std::span<const BucketVisit> visits, std::size_t most) {
  std::vector<Line> lines = lines_of(visits);
  std::vector<std::uint32_t> suited(lines.size());
  std::size_t kept = 0;
  for (std::size_t at = 0; at + kLinesAhead < lines.size(); ++at) {
    __builtin_prefetch(rests + lines[at + kLinesAhead].first);
    const Line line = lines[kept] = lines[at];
    suited[kept] = suited_in(rests, line.first, visits[line.visit]);
    kept += suited[kept] != 0 ? 1 : 0;
  }

  std::vector<BucketMatch> found(kept + kRestsALine);
  std::size_t count = 0;
  for (std::size_t at = 0; at < kept && count <= most; ++at) {
    if (count + kRestsALine > found.size()) {
      found.resize(2 * found.size());
    }
    const BucketVisit& visit = visits[lines[at].visit];
    for (std::uint32_t left = suited[at]; left != 0; left &= left - 1) {
      const std::uint32_t entry = lines[at].first + std::countr_zero(left);
      const std::uint8_t wrong =
          std::popcount(std::uint32_t{visit.flipped} << 16 | (rests[entry] ^ visit.rest));
      found[count] = {entry, visit.probe, wrong};
      count += wrong < KeyHit::kChanceWrong ? 1 : 0;
    }
  }
  found.resize(count);

  // In a loop of their own, so that the misses overlap.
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
