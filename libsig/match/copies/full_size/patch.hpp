#pragma once

#include <array>

#include "libsig/match/copies/full_size/registration.hpp"

namespace sig::copies {

/// The same part of two registered pictures, small enough to stay in the cache.
struct Patch {
  static constexpr int kSide = 96;

  Patch(const Registration& registration, const Pyramid::Layer& layer, Pixel its_corner);

  /// Of the fixed picture, 0, or the moving one.
  const float* row(int which, int y) const {
    return planes[which][y + Registration::kRim] + Registration::kRim;
  }
  int stride() const { return planes[0].stride(); }

  Pixel corner;
  std::array<FloatPlane, 2> planes;
  /// In each row, both pictures show the columns from the first up to the second.
  std::array<std::array<int, 2>, kSide> spans{};
};

}  // namespace sig::copies
