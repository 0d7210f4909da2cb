#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "libsig/match/copies/tiles.hpp"

namespace sig::copies {

/// Tiles in which two pictures differ.
struct Blemish {
  int left = kTilesASide;
  int top = kTilesASide;
  int right = 0;
  int bottom = 0;
  /// The number of tiles, each weighed by how much it differs.
  float mass = 0;
  /// Sums over the tiles.
  float pixels = 0;
  Slopes slopes;
  float excess = 0;
  float deviation = 0;

  Blemish operator+(const Blemish& other) const;

  /// From -1, when only the close picture has detail here, to 1, when only the wide one has.
  float side() const { return (slopes.wide - slopes.close) / slopes.misfit(); }
  /// Near 1 when one picture is the lighter throughout, as under a mark of one colour. Near 0 when
  /// something has moved, which lightens as much as it darkens.
  float evenness() const { return std::abs(excess) / deviation; }
};

/// How much each tile differs, from 0 to about 1.
using Misfits = std::array<float, std::tuple_size_v<Tiles>>;

/// The touching tiles whose misfits exceed `limit`, except for specks and faint ones.
std::vector<Blemish> find_blemishes(const Tiles& tiles, const Misfits& misfits, float limit,
                                    bool on_paper);

/// Whether the blemishes look like captions, a banner or a sticker on one of the pictures, and not
/// like a subject that moved or a form filled in differently.
bool are_marks(std::span<const Blemish> blemishes, bool on_paper);

}  // namespace sig::copies
