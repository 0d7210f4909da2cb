#include "libsig/features/contours.hpp"

#include <algorithm>
#include <array>

#include "libsig/image/filters.hpp"

namespace sig {
namespace {

/// The least change of lightness across two samples. Shading and noise stay below it.
constexpr std::int16_t kContourContrast = 24;

/// Fewer points make a speck, which has no shape.
constexpr int kShortestContour = 4;

/// Under the binomial filter, rounded. No sample may be negative.
ShortPlane blurred(const ShortPlane& plane) {
  constexpr BlurKernel kBinomial{1, {0.5F, 0.25F}};
  const FloatPlane exact = blur(plane.to_floats(), kBinomial, kBinomial);
  ShortPlane result(plane.width(), plane.height());
  for (int y = 0; y < plane.height(); ++y) {
    std::transform(exact[y], exact[y] + plane.width(), result[y],
                   [](float level) { return level + 0.5F; });
  }
  return result;
}

/// Zero on the border.
ShortPlane laplacian(const ShortPlane& plane) {
  const int side = plane.width();
  ShortPlane result(side, side);
  for (int y = 1; y < side - 1; ++y) {
    const std::int16_t* here = plane[y];
    std::int16_t* out = result[y];
    for (int x = 1; x < side - 1; ++x) {
      out[x] = here[x - 1] + here[x + 1] + here[x - side] + here[x + side] - 4 * here[x];
    }
  }
  return result;
}

/// 1 on the lighter side of each steep zero crossing, and never on the border.
ShortPlane steep_crossings(const ShortPlane& smooth) {
  const int side = smooth.width();
  const ShortPlane curvature = laplacian(smooth);
  ShortPlane is_crossing(side, side);
  for (int y = 1; y < side - 1; ++y) {
    const std::int16_t* here = smooth[y];
    const std::int16_t* bend = curvature[y];
    std::int16_t* __restrict out = is_crossing[y];
    for (int x = 1; x < side - 1; ++x) {
      const std::int16_t across_x = here[x + 1] - here[x - 1];
      const std::int16_t across_y = here[x + side] - here[x - side];
      const bool steep =
          across_x * across_x + across_y * across_y >= kContourContrast * kContourContrast;
      const int beside =
          (bend[x - 1] > 0) | (bend[x + 1] > 0) | (bend[x - side] > 0) | (bend[x + side] > 0);
      out[x] = steep & (bend[x] <= 0) & beside;
    }
  }
  return is_crossing;
}

}  // namespace

Contours find_contours(const ShortPlane& lightness) {
  const int side = lightness.width();
  const ShortPlane smooth = blurred(lightness);
  ShortPlane unvisited = steep_crossings(smooth);
  std::int16_t* is_crossing = unvisited[0];
  const std::array neighbors{-side - 1, -side, -side + 1, -1, 1, side - 1, side, side + 1};

  // Both lists grow without branches, which noisy pictures would defeat: a place is always written,
  // and kept only if it is a crossing.
  std::vector<int> starts(side * side + 1);
  int start_count = 0;
  for (int place = 0; place < side * side; ++place) {
    starts[start_count] = place;
    start_count += is_crossing[place];
  }

  Contours contours{.side = side, .points = {}, .lengths = {}};
  contours.points.reserve(start_count);
  std::vector<int> places(start_count + 1);
  for (const int start : std::span(starts).first(start_count)) {
    if (is_crossing[start] == 0) {
      continue;
    }
    is_crossing[start] = 0;
    places[0] = start;
    int length = 1;
    for (int done = 0; done < length; ++done) {
      const int place = places[done];
      for (const int step : neighbors) {
        places[length] = place + step;
        length += is_crossing[place + step];
        is_crossing[place + step] = 0;
      }
    }
    if (length < kShortestContour) {
      continue;
    }

    contours.lengths.push_back(length);
    for (const int place : std::span(places).first(length)) {
      const std::int16_t* sample = smooth[0] + place;
      contours.points.push_back(
          {.x = static_cast<std::int16_t>(place % side),
           .y = static_cast<std::int16_t>(place / side),
           .across_x = static_cast<std::int16_t>(sample[1] - sample[-1]),
           .across_y = static_cast<std::int16_t>(sample[side] - sample[-side])});
    }
  }
  return contours;
}

}  // namespace sig
