#pragma once

#include <optional>

#include "libsig/match/copies/check/tiles.hpp"

namespace sig::copies {

/// What the tiles of two pictures have in common.
struct Agreement {
  /// From 0 to 1, over all that both show.
  float score = 0;
  /// The energy of the close picture's fine detail over the wide one's.
  float sharpness = 1;
  /// The tiles that differ, their share of the pixels, and whether as if something was added to one
  /// picture.
  TileSet mismatches{};
  float mismatched = 0;
  bool seems_marked = false;
  /// Whether they are pages, slides or drawings.
  bool on_paper = false;
};

/// Nothing unless most of the tiles show one picture. `wide` is the picture that they divide.
std::optional<Agreement> judge(const Tiles& tiles, const FloatPlane& wide);

}  // namespace sig::copies
