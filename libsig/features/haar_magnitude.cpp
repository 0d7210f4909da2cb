#include "libsig/features/haar_magnitude.hpp"

#include <cmath>
#include <numeric>

namespace sig {

HaarMagnitude haar_magnitude(const ShortPlane& plane) {
  const int half = plane.width() / 2;
  const int cell = half / kHaarGrid;
  HaarMagnitude means{};

  for (int grid_y = 0; grid_y < kHaarGrid; ++grid_y) {
    std::vector<float> columns(half);
    for (int y = grid_y * cell; y < (grid_y + 1) * cell; ++y) {
      const std::int16_t* upper = plane[2 * y];
      const std::int16_t* lower = plane[2 * y + 1];
      for (int x = 0; x < half; ++x) {
        const std::int16_t falling = upper[2 * x] - lower[2 * x + 1];
        const std::int16_t rising = upper[2 * x + 1] - lower[2 * x];
        // LH and HL are half the sum and half the difference of the two diagonal steps.
        columns[x] += std::sqrt(0.5F * static_cast<float>(falling * falling + rising * rising));
      }
    }
    for (int grid_x = 0; grid_x < kHaarGrid; ++grid_x) {
      const auto first = columns.begin() + grid_x * cell;
      means[grid_y * kHaarGrid + grid_x] = std::reduce(first, first + cell) / (cell * cell);
    }
  }
  return means;
}

}  // namespace sig
