#pragma once

#include <array>
#include <bitset>

#include "libsig/match/copies/check/alignment.hpp"

namespace sig::copies {

/// Sums of products of two pictures' gradients in one direction.
struct GradientSums {
  float wide = 0;
  float close = 0;
  float both = 0;

  GradientSums operator+(const GradientSums& other) const {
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
  GradientSums across;
  GradientSums down;
  /// Sums of the wide picture less the close one, with its sign and without.
  float excess = 0;
  float deviation = 0;
  /// The sum of the wide picture's gradients.
  Point tilt;

  GradientSums gradients() const { return across + down; }
};

inline constexpr int kTileSide = 6;
inline constexpr int kTilesASide = CopyThumbnail::kSide / kTileSide;
using Tiles = std::array<Tile, kTilesASide * kTilesASide>;
using TileSet = std::bitset<kTilesASide * kTilesASide>;

/// Compares the pictures over `wide`'s frame, at the detail that both have.
Tiles compare_tiles(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                    const Affine& to_close);

}  // namespace sig::copies
