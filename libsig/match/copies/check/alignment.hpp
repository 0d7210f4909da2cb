#pragma once

#include "libsig/image/plane.hpp"
#include "libsig/match/copies/signature/content.hpp"

namespace sig::copies {

/// A thumbnail decoded for the copy check.
struct DecodedThumbnail {
  DecodedThumbnail(const CopySketch& its_sketch, const CopyThumbnail& its_thumbnail);

  /// The mean grey level.
  float lightness() const;

  const CopySketch& sketch;
  const CopyThumbnail& thumbnail;
  Frame frame;
  FloatPlane grey;
};

/// What pictures are aligned by, with filters widened by `zoom`.
FloatPlane normalized_of(const FloatPlane& grey, Point zoom);

/// Improves a map between the unit frames of two planes of normalised contrast. `margin` is as
/// seen_from() has it.
Affine refine(const FloatPlane& fixed, const FloatPlane& moving, Affine to_moving,
              Point margin = {});

/// Improves a map from `wide`'s unit frame to `close`'s until their details lie on each other.
Affine align(const DecodedThumbnail& wide, const DecodedThumbnail& close, Affine to_close);

/// `source` as seen from the pixels of `like`, given the map between their unit frames. A
/// `margin` of the source's pixels counts as outside it.
FloatPlane seen_from(const FloatPlane& like, const FloatPlane& source, const Affine& to_source,
                     Point margin = {});

}  // namespace sig::copies
