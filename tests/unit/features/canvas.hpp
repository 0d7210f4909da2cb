#pragma once

#include <array>
#include <random>

#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"
#include "tests/unit/vector_units.hpp"

namespace sig {

using Rgb = std::array<int, 3>;

/// A plane whose sample at x and y is `sample(x, y)`.
ShortPlane plane_of(int side, auto sample) {
  ShortPlane plane(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      plane[y][x] = sample(x, y);
    }
  }
  return plane;
}

inline ShortPlane noise_plane(int side, unsigned seed) {
  std::mt19937 random(seed);
  return plane_of(side, [&](int, int) { return random() % 256; });
}

/// A kSide by kSide picture whose pixel at x and y is `color(x, y)`.
Picture picture_of(auto color) {
  Picture picture{{kSide, kSide}, {}};
  for (int at = 0; at < static_cast<int>(kSide * kSide); ++at) {
    const Rgb rgb = color(at % static_cast<int>(kSide), at / static_cast<int>(kSide));
    picture.rgb.insert(picture.rgb.end(), rgb.begin(), rgb.end());
  }
  return picture;
}

/// Discs of random colours on a random ground.
inline Picture discs(unsigned seed, bool mirrored = false) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::array<std::pair<std::array<int, 3>, Rgb>, 25> all{};
  for (auto& [disc, color] : all) {
    disc = {below(128), below(128), &disc == &all.back().first ? 999 : 4 + below(20)};
    color = {below(256), below(256), below(256)};
  }
  return picture_of([&](int x, int y) {
    for (const auto& [disc, color] : all) {
      const int across = (mirrored ? 127 - x : x) - disc[0];
      if (across * across + (y - disc[1]) * (y - disc[1]) < disc[2] * disc[2]) {
        return color;
      }
    }
    return Rgb{};
  });
}

}  // namespace sig
