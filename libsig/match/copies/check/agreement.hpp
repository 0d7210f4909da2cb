#pragma once

#include <optional>

#include "libsig/match/copies/check/tiles.hpp"

namespace sig::copies {

/// What the tiles of two pictures have in common.
struct Agreement {
  /// From 0 to 1, over all that both show.
  float score = 0;
  /// Which of them has a caption, a sticker or a mark that the other lacks.
  enum class MarkOn : std::uint8_t { kNeither, kWide, kClose } mark_on = MarkOn::kNeither;
  /// The energy of the close picture's fine detail over the wide one's.
  float sharpness = 1;
  /// Whether some tiles differ, and whether in a way that no mark explains.
  bool has_mismatches = false;
  bool is_altered = false;
  /// Whether they are all in one small place.
  bool is_one_patch = false;
  /// Whether they are pages, slides or drawings.
  bool on_paper = false;
};

/// Nothing unless most of the tiles show one picture. `wide` is the picture that they divide.
std::optional<Agreement> judge(const Tiles& tiles, const FloatPlane& wide);

}  // namespace sig::copies
