#pragma once

#include <cstdint>

#include "libsig/image/geometry.hpp"
#include "libsig/image/plane.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

/// Pixels of the square picture, from `left` up to `right` and from `top` up to `bottom`.
struct Box {
  std::uint8_t left = 0;
  std::uint8_t top = 0;
  std::uint8_t right = kSide;
  std::uint8_t bottom = kSide;
  /// Whether a frame or a bar was cut off, and not just the margin of a drawing or a page.
  bool framed = false;
};

/// What is left of a square picture without its frames, bars and margins of any plain colour.
Box find_content(const FloatPlane& grey);

/// Whether much of a square picture, less any frame, is one level or all but level.
bool has_plain_background(const FloatPlane& grey, const Box& box);

/// The true size and shape of a picture's content. Sane for any sketch.
struct Frame {
  explicit Frame(const CopySketch& sketch);

  /// The content's sides, in the file's pixels.
  Point pixels;
  /// How many pixels the thumbnail was made from.
  Point samples;
  /// Its true sides, scaled to an area of one.
  Point shape;
  /// From the content's unit frame to the whole file's.
  Affine to_file;
};

}  // namespace sig::copies
