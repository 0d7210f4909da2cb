#pragma once

#include <array>

#include "libsig/match/copies/check/alignment.hpp"

namespace sig::copies {

/// Sums of products of two pictures' slopes in one direction.
struct Slopes {
  float wide = 0;
  float close = 0;
  float both = 0;

  Slopes operator+(const Slopes& other) const {
    return {wide + other.wide, close + other.close, both + other.both};
  }
  float energy() const { return wide + close; }
  /// The energy of the difference.
  float misfit() const { return wide + close - 2 * both; }
};

/// How two aligned pictures compare in one small square, once their tones are matched.
struct Tile {
  /// That both pictures cover.
  float pixels = 0;
  Slopes across;
  Slopes down;
  /// Sums of the wide picture less the close one, with its sign and without.
  float excess = 0;
  float deviation = 0;
  /// The sum of the wide picture's slopes.
  Point tilt;

  Slopes slopes() const { return across + down; }
};

inline constexpr int kTileSide = 6;
inline constexpr int kTilesASide = CopyThumbnail::kSide / kTileSide;
using Tiles = std::array<Tile, kTilesASide * kTilesASide>;

/// Compares the pictures over `wide`'s frame, at the detail that both have.
Tiles compare_tiles(const Unpacked& wide, const Unpacked& close, const Affine& to_close);

}  // namespace sig::copies
