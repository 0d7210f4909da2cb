#pragma once

#include <cstdint>
#include <span>

namespace sig {

/// What an EXIF block says of how to show its picture.
struct Exif {
  /// 1 to 8.
  int orientation = 1;
  /// Cameras that are set to Adobe RGB say so here, and embed no profile.
  bool is_adobe_rgb = false;
};

/// `block` may have its "Exif" prefix or not. What it lacks keeps its default.
Exif read_exif(std::span<const std::uint8_t> block);

}  // namespace sig
