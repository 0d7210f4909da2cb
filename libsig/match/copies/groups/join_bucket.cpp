#include "libsig/match/copies/groups/join_bucket.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "libsig/match/copies/search/placement.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/groups/join_bucket.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kPadding = 8;
// Straightening by 8° moves a keypoint by up to so many 256ths, and changes its size by so much.
constexpr int kMostShift = 28;
constexpr int kMostGrowth = 24;

HWY_INLINE bool are_in_place(const Keypoint& a, const Keypoint& b) {
  return a.size == 0 ||
         (a.orientation == b.orientation && std::abs(a.x - b.x) <= kMostShift &&
          std::abs(a.y - b.y) <= kMostShift && std::abs(a.size - b.size) <= kMostGrowth);
}

bool are_near(const Keypoint& a, const Keypoint& b, std::uint32_t mask, JoinLimits limits) {
  return ((a.code ^ b.code) & mask) == 0 && share_stable_bits(a, b) &&
         descriptor_distance(a, b) <=
             (are_in_place(a, b) ? limits.distance_in_place : limits.distance);
}

/// The columns are padded.
std::size_t last_near(const JoinEntry* entries, std::array<const std::uint32_t*, 3> columns,
                      const Keypoint& own, std::size_t end, std::uint32_t mask, JoinLimits limits) {
  const hn::CappedTag<std::uint32_t, kPadding> words;
  const hn::RebindToSigned<decltype(words)> numbers;
  constexpr std::ptrdiff_t kAtOnce = hn::MaxLanes(words);
  const auto [codes, stables, extras] = columns;
  const auto own_stable = hn::Set(words, own.stable);

  for (std::ptrdiff_t first = end - kAtOnce; first > -kAtOnce; first -= kAtOnce) {
    const auto unequal = hn::LoadU(words, codes + first) ^ hn::Set(words, own.code);
    const auto stable = hn::LoadU(words, stables + first);
    const auto may_be =
        (unequal & (hn::Set(words, mask) | (stable & own_stable))) == hn::Zero(words);
    // As descriptor_distance(), where no unequal bit is stable in both.
    const auto weighty = hn::PopulationCount(unequal & (stable | own_stable));
    const auto distance =
        hn::PopulationCount(unequal) + weighty + weighty +
        hn::PopulationCount(hn::LoadU(words, extras + first) ^ hn::Set(words, own.extra));
    const auto is_close =
        hn::BitCast(numbers, distance) < hn::Set(numbers, limits.distance_in_place + 1);

    std::uint8_t bits[8];
    hn::StoreMaskBits(words, hn::And(may_be, hn::RebindMask(words, is_close)), bits);
    for (unsigned left = bits[0]; left != 0; left ^= std::bit_floor(left)) {
      const std::ptrdiff_t at = first + std::bit_width(left) - 1;
      if (at >= 0 && are_near(entries[at].keypoint, own, mask, limits)) {
        return at;
      }
    }
  }
  return JoinBucket::kNone;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(are_near);
HWY_EXPORT(last_near);

void JoinBucket::assign(std::span<const JoinEntry> all, std::span<const std::uint32_t> places) {
  using HWY_NAMESPACE::kPadding;
  entries_.resize(places.size());
  for (std::vector<std::uint32_t>* column : {&codes_, &stables_, &extras_}) {
    column->resize(std::max(column->size(), kPadding + places.size()));
  }
  for (std::size_t at = 0; at < places.size(); ++at) {
    const Keypoint& keypoint = (entries_[at] = all[places[at]]).keypoint;
    codes_[kPadding + at] = keypoint.code;
    stables_[kPadding + at] = keypoint.stable;
    extras_[kPadding + at] = keypoint.extra;
  }
}

bool JoinBucket::are_near(std::size_t a, std::size_t b) const {
  return HWY_DYNAMIC_DISPATCH(are_near)(entries_[a].keypoint, entries_[b].keypoint, mask_, limits_);
}

std::size_t JoinBucket::last_near(std::size_t at, std::size_t end) const {
  using HWY_NAMESPACE::kPadding;
  return HWY_DYNAMIC_DISPATCH(last_near)(
      entries_.data(), {&codes_[kPadding], &stables_[kPadding], &extras_[kPadding]},
      entries_[at].keypoint, end, mask_, limits_);
}

}  // namespace sig::copies
#endif
