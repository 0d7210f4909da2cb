#include "libsig/image/warp.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/image/warp.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {

FloatPlane warp(const FloatPlane& source, const Affine& to_source, int width, int height,
                Point reach) {
  const hn::RebindToSigned<Floats> integers;
  FloatPlane result(width, height);
  const float* values = source[0];
  const int stride = source.stride();
  // Just short of the last pixel, whose neighbour does not exist.
  const Vector last_x = all(static_cast<float>(source.width()) - 1.001F);
  const Vector last_y = all(static_cast<float>(source.height()) - 1.001F);

  for (int row = 0; row < height; ++row) {
    const Point start = to_source({0, static_cast<float>(row)});
    for (int column = 0; column < result.stride(); column += kStep) {
      const Vector along = hn::Iota(kFloats, 0) + all(static_cast<float>(column));
      const Vector wanted_x = hn::MulAdd(along, all(to_source.xx), all(start.x));
      const Vector wanted_y = hn::MulAdd(along, all(to_source.yx), all(start.y));
      // Written so that a NaN, too, ends inside the source.
      const Vector x = hn::IfThenElseZero(wanted_x > all(0), hn::Min(wanted_x, last_x));
      const Vector y = hn::IfThenElseZero(wanted_y > all(0), hn::Min(wanted_y, last_y));
      const Vector left = hn::Floor(x);
      const Vector top = hn::Floor(y);

      // Loading neighbours in pairs is quicker than four gathers.
      HWY_ALIGN std::int32_t places[kStep];
      hn::Store(hn::ConvertTo(integers, hn::MulAdd(top, all(static_cast<float>(stride)), left)),
                integers, places);
      Vector lines[2];
      for (int line = 0; line < 2; ++line) {
        HWY_ALIGN float pairs[2 * kStep];
        for (int lane = 0; lane < kStep; ++lane) {
          std::memcpy(pairs + 2 * lane, values + places[lane] + line * stride, 2 * sizeof(float));
        }
        Vector first;
        Vector second;
        hn::LoadInterleaved2(kFloats, pairs, first, second);
        lines[line] = hn::MulAdd(second - first, x - left, first);
      }

      const Vector value = hn::MulAdd(lines[1] - lines[0], y - top, lines[0]);
      const auto inside = hn::And(hn::Max(hn::Neg(wanted_x), wanted_x - last_x) < all(reach.x),
                                  hn::Max(hn::Neg(wanted_y), wanted_y - last_y) < all(reach.y));
      store(hn::IfThenElse(inside, value, all(kOutside)), result[row] + column);
    }
  }
  return result;
}

MotionEquations motion_equations(const FloatPlane& fixed, const FloatPlane& moving, float outlier) {
  const int stride = fixed.stride();
  const auto width = static_cast<float>(fixed.width());
  const auto height = static_cast<float>(fixed.height());
  Vector sums[27];
  std::fill_n(sums, 27, all(0));

  for (int row = 1; row + 1 < fixed.height(); ++row) {
    const Vector y = all((static_cast<float>(row) + 0.5F) / height - 0.5F);
    for (int column = 0; column < stride; column += kStep) {
      const float* a = fixed[row] + column;
      const float* b = moving[row] + column;
      const Vector along = hn::Iota(kFloats, 0) + all(static_cast<float>(column));
      const Vector x = hn::MulAdd(along, all(1 / width), all(0.5F / width - 0.5F));
      const Vector across = (load(a + 1) - load(a - 1) + load(b + 1) - load(b - 1)) * all(0.25F);
      const Vector down =
          (load(a + stride) - load(a - stride) + load(b + stride) - load(b - stride)) * all(0.25F);
      const Vector error = load(a) - load(b);

      const Vector lowest =
          hn::Min(hn::Min(load(b - 1), load(b + 1)), hn::Min(load(b - stride), load(b + stride)));
      const auto usable =
          hn::And(lowest > all(kOutside / 2), hn::And(along > all(0), along < all(width - 1)));
      const Vector trust = all(1) / hn::MulAdd(error * error, all(1 / (outlier * outlier)), all(1));
      const Vector weight = hn::IfThenElseZero(usable, trust * trust);

      const Vector terms[7] = {across * x, across * y, across, down * x, down * y, down, error};
      Vector* sum = sums;
      for (int i = 0; i < 6; ++i) {
        const Vector weighted = terms[i] * weight;
        for (int j = i; j < 7; ++j, ++sum) {
          *sum = hn::MulAdd(weighted, terms[j], *sum);
        }
      }
    }
  }

  MotionEquations equations;
  const Vector* sum = sums;
  for (int i = 0; i < 6; ++i) {
    for (int j = i; j < 6; ++j) {
      equations.normal[i][j] = equations.normal[j][i] =
          hn::GetLane(hn::SumOfLanes(kFloats, *sum++));
    }
    equations.target[i] = hn::GetLane(hn::SumOfLanes(kFloats, *sum++));
  }
  return equations;
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(warp);
HWY_EXPORT(motion_equations);

FloatPlane warp(const FloatPlane& source, const Affine& to_source, int width, int height,
                Point reach) {
  return HWY_DYNAMIC_DISPATCH(warp)(source, to_source, width, height, reach);
}

MotionEquations motion_equations(const FloatPlane& fixed, const FloatPlane& moving, float outlier) {
  return HWY_DYNAMIC_DISPATCH(motion_equations)(fixed, moving, outlier);
}

}  // namespace sig
#endif
