#include "libsig/decode/png/unfilter.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/decode/png/unfilter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

enum Filter : std::uint8_t { kNone, kSub, kUp, kAverage, kPaeth };

/// The samples of one pixel, or one of them where there are no vectors.
using PixelTag = hn::CappedTag<std::int16_t, 4>;
using Samples = hn::Vec<PixelTag>;

/// Zeros are sought in runs of this many pixels.
constexpr std::size_t kRunPixels = 4;

struct Rows {
  const std::uint8_t* filtered;
  const std::uint8_t* above;
  std::uint8_t* row;
  std::size_t bytes;
};

HWY_INLINE Samples samples_at(const std::uint8_t* bytes) {
  return hn::PromoteTo(PixelTag(), hn::LoadU(hn::Rebind<std::uint8_t, PixelTag>(), bytes));
}

template <Filter kFilter>
HWY_INLINE Samples predicted(Samples left, Samples above, Samples corner) {
  if constexpr (kFilter == kSub) {
    return left;
  } else if constexpr (kFilter == kAverage) {
    return hn::ShiftRight<1>(left + above);
  } else {
    const auto from_left = hn::Abs(above - corner);
    const auto from_above = hn::Abs(left - corner);
    const auto from_corner = hn::Abs(left + (above - corner - corner));
    return hn::IfThenElse(from_left > hn::Min(from_above, from_corner),
                          hn::IfThenElse(from_above > from_corner, corner, above), left);
  }
}

/// For the filters that need the pixel to the left, and so go a pixel at a time.
template <Filter kFilter, std::size_t kPixel>
HWY_INLINE void undo(Rows rows) {
  const PixelTag tag;
  const hn::Rebind<std::uint8_t, PixelTag> bytes;
  constexpr std::size_t kRun = kRunPixels * kPixel;
  static constexpr std::array<std::uint8_t, kRun> kZeros{};
  constexpr bool kIsWholePixel = hn::MaxLanes(tag) >= kPixel;

  for (std::size_t sample = 0; sample < kPixel; sample += hn::Lanes(tag)) {
    Samples left = hn::Zero(tag);
    Samples corner = left;
    for (std::size_t at = sample; at < rows.bytes;) {
      for (const std::size_t end = std::min(at + kRun, rows.bytes); at < end; at += kPixel) {
        const Samples above = samples_at(rows.above + at);
        left = (predicted<kFilter>(left, above, corner) + samples_at(rows.filtered + at)) &
               hn::Set(tag, UINT8_MAX);
        corner = above;
        hn::StoreU(hn::DemoteTo(bytes, left), bytes, rows.row + at);
      }

      // After a pixel that equals the one above it, Paeth predicts the same of the next. Most of a
      // screenshot goes on so, with nothing to add.
      if (kFilter == kPaeth && kIsWholePixel && at < rows.bytes &&
          std::memcmp(rows.filtered + at, kZeros.data(), kRun) == 0 &&
          hn::AllFalse(tag, hn::And(left != corner, hn::FirstN(tag, kPixel)))) {
        do {
          std::memcpy(rows.row + at, rows.above + at, kRun);
          at += kRun;
        } while (at < rows.bytes && std::memcmp(rows.filtered + at, kZeros.data(), kRun) == 0);
        left = corner = samples_at(rows.above + at - kPixel);
      }
    }
  }
}

template <Filter kFilter>
HWY_NOINLINE void undo(Rows rows, std::size_t pixel_bytes) {
  pixel_bytes == 3 ? undo<kFilter, 3>(rows) : undo<kFilter, 4>(rows);
}

}  // namespace

bool undo_filter(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t bytes,
                 std::size_t pixel_bytes, std::uint8_t* row) {
  const Rows rows{filtered + 1, above, row, bytes};
  switch (filtered[0]) {
    case kNone:
      std::copy_n(rows.filtered, bytes, row);
      return true;
    case kSub:
      undo<kSub>(rows, pixel_bytes);
      return true;
    case kUp:
      for (std::size_t at = 0; at < bytes; ++at) {
        row[at] = rows.filtered[at] + above[at];
      }
      return true;
    case kAverage:
      undo<kAverage>(rows, pixel_bytes);
      return true;
    case kPaeth:
      undo<kPaeth>(rows, pixel_bytes);
      return true;
    default:
      return false;
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(undo_filter);

bool unfilter_row(const std::uint8_t* filtered, const std::uint8_t* above, std::size_t bytes,
                  std::size_t pixel_bytes, std::uint8_t* row) {
  return HWY_DYNAMIC_DISPATCH(undo_filter)(filtered, above, bytes, pixel_bytes, row);
}

}  // namespace sig
#endif
