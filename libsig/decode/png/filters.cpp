// Debian's libpng does this a byte at a time, which takes over half of a picture's time.

#include "libsig/decode/png/filters.hpp"

#include <png.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/decode/png/filters.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// Each pixel waits for the one on its left, so a vector holds one pixel, of up to eight bytes. Its
// spare lanes are overwritten by the next pixel.
using Bytes = hn::CappedTag<std::uint8_t, 8>;
using Words = hn::Rebind<std::int16_t, Bytes>;

/// Whole pixels of every size.
constexpr std::size_t kRunBytes = 48;
static_assert(kRunBytes + 8 <= kFilterSlack);

void add_above(const std::uint8_t* HWY_RESTRICT changes, const std::uint8_t* HWY_RESTRICT above,
               std::size_t count, std::uint8_t* HWY_RESTRICT row) {
  for (std::size_t index = 0; index < count; ++index) {
    row[index] = changes[index] + above[index];
  }
}

void add_left(const std::uint8_t* changes, std::size_t count, std::size_t step, std::uint8_t* row) {
  const Bytes bytes;
  auto left = hn::Zero(bytes);
  for (std::size_t index = 0; index < count; index += step) {
    left = hn::Add(left, hn::LoadU(bytes, changes + index));
    hn::StoreU(left, bytes, row + index);
  }
}

void add_average(const std::uint8_t* changes, const std::uint8_t* above, std::size_t count,
                 std::size_t step, std::uint8_t* row) {
  // Processors round an average up. That of the complements rounds down, as PNG does.
  const Bytes bytes;
  auto not_left = hn::Set(bytes, 255);
  for (std::size_t index = 0; index < count; index += step) {
    const auto not_up = hn::Not(hn::LoadU(bytes, above + index));
    not_left = hn::Sub(hn::AverageRound(not_left, not_up), hn::LoadU(bytes, changes + index));
    hn::StoreU(hn::Not(not_left), bytes, row + index);
  }
}

HWY_INLINE hn::Vec<Words> load_pixel(const std::uint8_t* pixel) {
  return hn::PromoteTo(Words(), hn::LoadU(Bytes(), pixel));
}

/// Whichever of the three is nearest to left + up - corner. Those distances compare as `limit`
/// does with the lesser and the greater neighbour, which takes fewer steps after `left` is known.
HWY_INLINE hn::Vec<Words> paeth(hn::Vec<Words> left, hn::Vec<Words> up, hn::Vec<Words> corner) {
  const auto limit = hn::Sub(hn::Sub(hn::Mul(corner, hn::Set(Words(), 3)), up), left);
  const auto lesser = hn::Min(left, up);
  const auto greater = hn::Max(left, up);
  return hn::IfThenElse(hn::Gt(limit, lesser),
                        hn::IfThenElse(hn::Gt(greater, limit), corner, lesser), greater);
}

HWY_INLINE bool is_blank_run(const std::uint8_t* changes) {
  const hn::CappedTag<std::uint8_t, 16> bytes;
  auto any = hn::Zero(bytes);
  for (std::size_t index = 0; index < kRunBytes; index += hn::Lanes(bytes)) {
    any = hn::Or(any, hn::LoadU(bytes, changes + index));
  }
  return hn::AllTrue(bytes, hn::Eq(any, hn::Zero(bytes)));
}

/// Without vectors, `changes` starts at any byte of a pixel, and the others are not this call's.
void add_paeth(const std::uint8_t* changes, const std::uint8_t* above, std::size_t count,
               std::size_t step, std::uint8_t* row) {
  const Words words;
  const auto is_own_lane = hn::FirstN(words, step);
  const auto low_byte = hn::Set(words, 255);
  auto left = hn::Zero(words);
  auto corner = hn::Zero(words);

  for (std::size_t start = 0; start < count; start += kRunBytes) {
    // Where left equals corner, the guess is up. So a run without changes repeats the row above,
    // as most of a screenshot does.
    if (hn::Lanes(words) >= step && is_blank_run(changes + start) &&
        hn::AllFalse(words, hn::And(is_own_lane, hn::Ne(left, corner)))) {
      hwy::CopyBytes<kRunBytes>(above + start, row + start);
      left = corner = load_pixel(above + start + kRunBytes - step);
      continue;
    }

    for (std::size_t index = start; index < start + kRunBytes; index += step) {
      const auto up = load_pixel(above + index);
      left = hn::And(hn::Add(paeth(left, up, corner), load_pixel(changes + index)), low_byte);
      corner = up;
      hn::StoreU(hn::DemoteTo(Bytes(), left), Bytes(), row + index);
    }
  }
}

}  // namespace

bool unfilter(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t count,
              std::size_t step, std::uint8_t* row) {
  const std::uint8_t filter = filtered[0];
  const std::uint8_t* changes = filtered + 1;
  if (filter == PNG_FILTER_VALUE_NONE) {
    std::copy_n(changes, count, row);
  } else if (filter == PNG_FILTER_VALUE_UP) {
    add_above(changes, above, count, row);
  }

  // One round, unless the processor has no vectors.
  for (std::size_t lane = 0; lane < step; lane += hn::Lanes(Bytes())) {
    if (filter == PNG_FILTER_VALUE_SUB) {
      add_left(changes + lane, count, step, row + lane);
    } else if (filter == PNG_FILTER_VALUE_AVG) {
      add_average(changes + lane, above + lane, count, step, row + lane);
    } else if (filter == PNG_FILTER_VALUE_PAETH) {
      add_paeth(changes + lane, above + lane, count, step, row + lane);
    }
  }
  return filter < PNG_FILTER_VALUE_LAST;
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(unfilter);

bool unfilter(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t count,
              std::size_t step, std::uint8_t* row) {
  return HWY_DYNAMIC_DISPATCH(unfilter)(filtered, above, count, step, row);
}

}  // namespace sig
#endif
