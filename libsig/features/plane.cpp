#include "libsig/features/plane.hpp"

#include <algorithm>

namespace sig {

Plane halved(const Plane& plane) {
  const int side = plane.side() / 2;
  Plane half(side);
  for (int y = 0; y < side; ++y) {
    const std::int16_t* upper = plane[2 * y];
    const std::int16_t* lower = plane[2 * y + 1];
    std::int16_t* out = half[y];
    for (int x = 0; x < side; ++x) {
      const std::int16_t sum =
          upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2;
      out[x] = sum >> 2;
    }
  }
  return half;
}

Plane blurred(const Plane& plane) {
  const int side = plane.side();
  Plane result(side);
  std::vector<std::int16_t> columns(side + 2);
  for (int y = 0; y < side; ++y) {
    const std::int16_t* above = plane[std::max(y - 1, 0)];
    const std::int16_t* here = plane[y];
    const std::int16_t* below = plane[std::min(y + 1, side - 1)];
    for (int x = 0; x < side; ++x) {
      columns[x + 1] = above[x] + 2 * here[x] + below[x];
    }
    columns[0] = columns[1];
    columns[side + 1] = columns[side];

    std::int16_t* out = result[y];
    for (int x = 0; x < side; ++x) {
      const std::int16_t sum = columns[x] + 2 * columns[x + 1] + columns[x + 2] + 8;
      out[x] = sum >> 4;
    }
  }
  return result;
}

}  // namespace sig
