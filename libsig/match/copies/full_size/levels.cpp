#include "libsig/match/copies/full_size/levels.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/full_size/levels.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

using namespace sig::HWY_NAMESPACE;

/// The darkest and the lightest level in each of some columns, over a few rows.
struct ColumnRanges {
  static constexpr int kMostColumns = 128;
  static constexpr int kRows = 8;

  /// The last row repeats, if there are too few.
  ColumnRanges(const BytePlane& plane, Pixel begin, Pixel end)
      : count(std::min(end.x - begin.x, kMostColumns)) {
    std::array<const std::uint8_t*, kRows> rows{};
    for (int row = 0; row < kRows; ++row) {
      rows[row] = plane[std::min(begin.y + row, end.y - 1)] + begin.x;
    }
    const auto take = [&](auto bytes, int x) HWY_ATTR {
      auto low = hn::LoadU(bytes, rows[0] + x);
      auto high = low;
      for (const std::uint8_t* row : rows) {
        low = hn::Min(low, hn::LoadU(bytes, row + x));
        high = hn::Max(high, hn::LoadU(bytes, row + x));
      }
      hn::StoreU(low, bytes, &darkest[x]);
      hn::StoreU(high, bytes, &lightest[x]);
    };

    const hn::CappedTag<std::uint8_t, 16> many;
    constexpr int kAtOnce = hn::MaxLanes(many);
    for (int x = 0; x < count; x += count < kAtOnce ? 1 : kAtOnce) {
      if (count < kAtOnce) {
        take(hn::CappedTag<std::uint8_t, 1>(), x);
      } else {
        take(many, std::min(x, count - kAtOnce));
      }
    }
  }

  int count;
  std::array<std::uint8_t, kMostColumns> darkest;
  std::array<std::uint8_t, kMostColumns> lightest;
};

bool spans_more_than(int limit, const BytePlane& plane, Pixel begin, Pixel end) {
  std::uint8_t darkest = UINT8_MAX;
  std::uint8_t lightest = 0;
  for (int top = begin.y; top < end.y; top += ColumnRanges::kRows) {
    for (int left = begin.x; left < end.x; left += ColumnRanges::kMostColumns) {
      const ColumnRanges columns(plane, {left, top}, end);
      for (int x = 0; x < columns.count; ++x) {
        darkest = std::min(darkest, columns.darkest[x]);
        lightest = std::max(lightest, columns.lightest[x]);
      }
      if (lightest - darkest > limit) {
        return true;
      }
    }
  }
  return false;
}

int count_cells_spanning_more_than(int limit, const BytePlane& plane, Pixel begin, Pixel end) {
  constexpr int kCell = ColumnRanges::kRows;
  int count = 0;
  for (int top = begin.y; top + kCell <= end.y; top += kCell) {
    for (int left = begin.x; left < end.x; left += ColumnRanges::kMostColumns) {
      const ColumnRanges columns(plane, {left, top}, end);
      for (int first = 0; first + kCell <= columns.count; first += kCell) {
        std::uint8_t darkest = UINT8_MAX;
        std::uint8_t lightest = 0;
        for (int x = 0; x < kCell; ++x) {
          darkest = std::min(darkest, columns.darkest[first + x]);
          lightest = std::max(lightest, columns.lightest[first + x]);
        }
        count += static_cast<int>(lightest - darkest > limit);
      }
    }
  }
  return count;
}

FloatPlane blurred_cut(const BytePlane& plane, Pixel corner, Pixel size, const BlurKernel& kernel) {
  constexpr int kRadius = 2;
  // These columns of the part lie on the plane.
  const int begin = std::clamp(-corner.x, 0, size.x);
  const int end = std::clamp(plane.width() - corner.x, begin, size.x);
  if (kernel.radius > kRadius || end - begin < kStep) {
    return sig::blur(plane.cut(corner.x, corner.y, size.x, size.y), kernel, kernel);
  }

  const hn::Rebind<std::uint8_t, Floats> bytes;
  const hn::RebindToSigned<Floats> integers;
  const Vector middle = all(kernel.weights[0]);
  const Vector near = all(kernel.weights[1]);
  const Vector far = all(kernel.weights[2]);

  FloatPlane part(size.x, size.y);
  const int stride = part.stride();
  // Two lines take turns, since a load that straddles two recent stores would wait for them.
  FloatPlane lines(stride + 2 * FloatPlane::kLanes, 2);
  const auto blur_down = [&](int y, float* line) HWY_ATTR {
    std::array<const std::uint8_t*, 2 * kRadius + 1> rows{};
    for (int tap = 0; tap <= 2 * kRadius; ++tap) {
      const int row = corner.y + std::clamp(y + tap - kRadius, 0, size.y - 1);
      rows[tap] = plane[std::clamp(row, 0, plane.height() - 1)];
    }
    for (int next = begin; next < end; next += kStep) {
      const int x = std::min(next, end - kStep);
      const auto level = [&](int tap) HWY_ATTR {
        return hn::PromoteTo(integers, hn::LoadU(bytes, rows[tap] + (corner.x + x)));
      };
      Vector sum = middle * hn::ConvertTo(kFloats, level(2));
      sum = hn::MulAdd(near, hn::ConvertTo(kFloats, level(1) + level(3)), sum);
      store(hn::MulAdd(far, hn::ConvertTo(kFloats, level(0) + level(4)), sum), line + x);
    }
    const Vector first = all(line[begin]);
    const Vector last = all(line[end - 1]);
    for (int x = begin; x > -kRadius; x -= kStep) {
      store(first, line + x - kStep);
    }
    for (int x = end; x < stride + kRadius; x += kStep) {
      store(last, line + std::min(x, stride + FloatPlane::kLanes - kStep));
    }
  };
  const auto blur_across = [&](const float* line, float* to) HWY_ATTR {
    for (int x = 0; x < stride; x += kStep) {
      Vector sum = middle * load(line + x);
      sum = hn::MulAdd(near, load(line + x - 1) + load(line + x + 1), sum);
      store(hn::MulAdd(far, load(line + x - 2) + load(line + x + 2), sum), to + x);
    }
  };

  for (int y = 0; y <= size.y; ++y) {
    if (y < size.y) {
      blur_down(y, lines[y % 2] + FloatPlane::kLanes);
    }
    if (y > 0) {
      blur_across(lines[(y - 1) % 2] + FloatPlane::kLanes, part[y - 1]);
    }
  }
  return part;
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(spans_more_than);
HWY_EXPORT(count_cells_spanning_more_than);
HWY_EXPORT(blurred_cut);

bool spans_more_than(int limit, const BytePlane& plane, Pixel begin, Pixel end) {
  return HWY_DYNAMIC_DISPATCH(spans_more_than)(limit, plane, begin, end);
}

int count_cells_spanning_more_than(int limit, const BytePlane& plane, Pixel begin, Pixel end) {
  return HWY_DYNAMIC_DISPATCH(count_cells_spanning_more_than)(limit, plane, begin, end);
}

FloatPlane blurred_cut(const BytePlane& plane, Pixel corner, Pixel size, const BlurKernel& kernel) {
  return HWY_DYNAMIC_DISPATCH(blurred_cut)(plane, corner, size, kernel);
}

}  // namespace sig::copies
#endif
