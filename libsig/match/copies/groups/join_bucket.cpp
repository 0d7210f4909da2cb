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

HWY_INLINE constexpr std::uint32_t place_word(std::uint32_t x, std::uint32_t y, std::uint32_t size,
                                              std::uint32_t orientation) {
  return x | y << 8 | size << 16 | orientation << 24;
}

/// Zero where two place words are as close as JoinBucket::are_near() asks.
template <typename Words>
HWY_INLINE hn::Vec<Words> excess_of(Words words, hn::Vec<Words> a, hn::Vec<Words> b) {
  constexpr std::uint32_t kMost =
      place_word(JoinBucket::kMostShift, JoinBucket::kMostShift, JoinBucket::kMostGrowth, 0);
#if HWY_TARGET == HWY_SCALAR
  std::uint32_t excess = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const auto byte = [&](std::uint32_t word) {
      return static_cast<int>(word >> shift & UINT8_MAX);
    };
    excess |= std::abs(byte(hn::GetLane(a)) - byte(hn::GetLane(b))) > byte(kMost) ? 1 : 0;
  }
  return hn::Set(words, excess);
#else
  const hn::Repartition<std::uint8_t, Words> bytes;
  const auto first = hn::BitCast(bytes, a);
  const auto second = hn::BitCast(bytes, b);
  const auto gaps = hn::Max(first, second) - hn::Min(first, second);
  return hn::BitCast(words, hn::SaturatedSub(gaps, hn::BitCast(bytes, hn::Set(words, kMost))));
#endif
}

std::size_t last_near(const JoinBucket::Columns& columns, std::size_t at, std::size_t end,
                      std::uint32_t mask, JoinLimits limits) {
  const hn::CappedTag<std::uint32_t, JoinBucket::kPadding> words;
  const hn::RebindToSigned<decltype(words)> numbers;
  constexpr std::ptrdiff_t kAtOnce = hn::MaxLanes(words);
  const auto own = [&](const std::vector<std::uint32_t>& column)
                       HWY_ATTR { return hn::Set(words, column[JoinBucket::kPadding + at]); };
  const auto own_code = own(columns.codes);
  const auto own_stable = own(columns.stables);
  const auto own_extra = own(columns.extras);
  const auto own_place = own(columns.places);

  for (std::ptrdiff_t first = end - kAtOnce; first > -kAtOnce; first -= kAtOnce) {
    const auto load = [&](const std::vector<std::uint32_t>& column) HWY_ATTR {
      return hn::LoadU(words, &column[JoinBucket::kPadding + first]);
    };
    const auto unequal = load(columns.codes) ^ own_code;
    const auto stable = load(columns.stables);
    const auto may_be =
        (unequal & (hn::Set(words, mask) | (stable & own_stable))) == hn::Zero(words);
    if (hn::AllFalse(words, may_be)) {
      continue;
    }

    // As descriptor_distance(), where no unequal bit is stable in both.
    const auto weighty = hn::PopulationCount(unequal & (stable | own_stable));
    const auto distance = hn::PopulationCount(unequal) + weighty + weighty +
                          hn::PopulationCount(load(columns.extras) ^ own_extra);
    const auto place = load(columns.places);
    const auto is_whole =
        (place & hn::Set(words, place_word(0, 0, UINT8_MAX, 0))) == hn::Zero(words);
    const auto is_in_place =
        hn::Or(is_whole, excess_of(words, place, own_place) == hn::Zero(words));
    const auto limit = hn::IfThenElse(is_in_place, hn::Set(words, limits.distance_in_place),
                                      hn::Set(words, limits.distance));
    const auto is_far = hn::BitCast(numbers, limit) < hn::BitCast(numbers, distance);

    std::uint8_t bits[8];
    hn::StoreMaskBits(words, hn::AndNot(hn::RebindMask(words, is_far), may_be), bits);
    if (bits[0] != 0) {
      const std::ptrdiff_t found = first + std::bit_width(bits[0]) - 1;
      return found >= 0 ? found : JoinBucket::kNone;
    }
  }
  return JoinBucket::kNone;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(last_near);

void JoinBucket::assign(std::span<const JoinEntry> all, std::span<const std::uint32_t> chosen) {
  auto& [codes, stables, extras, places] = columns_;
  entries_.resize(chosen.size());
  for (std::vector<std::uint32_t>* column : {&codes, &stables, &extras, &places}) {
    column->resize(std::max(column->size(), kPadding + chosen.size()));
  }
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    entries_[at] = all[chosen[at]];
    const Keypoint& keypoint = entries_[at].keypoint;
    codes[kPadding + at] = keypoint.code;
    stables[kPadding + at] = keypoint.stable;
    extras[kPadding + at] = keypoint.extra;
    places[kPadding + at] =
        HWY_NAMESPACE::place_word(keypoint.x, keypoint.y, keypoint.size, keypoint.orientation);
  }
}

bool JoinBucket::are_near(std::size_t earlier, std::size_t later) const {
  const Keypoint& a = entries_[earlier].keypoint;
  const Keypoint& b = entries_[later].keypoint;
  const bool are_in_place =
      a.size == 0 ||
      (a.orientation == b.orientation && std::abs(a.x - b.x) <= kMostShift &&
       std::abs(a.y - b.y) <= kMostShift && std::abs(a.size - b.size) <= kMostGrowth);
  return ((a.code ^ b.code) & mask_) == 0 && share_stable_bits(a, b) &&
         descriptor_distance(a, b) <= (are_in_place ? limits_.distance_in_place : limits_.distance);
}

std::size_t JoinBucket::last_near(std::size_t at, std::size_t end) const {
  return HWY_DYNAMIC_DISPATCH(last_near)(columns_, at, end, mask_, limits_);
}

}  // namespace sig::copies
#endif
