#pragma once

#include <vector>

#include "libsig/match/copies/check/alignment.hpp"
#include "libsig/match/copies/search/query.hpp"

namespace sig::series {

/// How two shots lie on each other, if they are of one scene from about one place.
struct Overlap {
  /// Between the files' unit frames.
  Affine to_other;
  /// How many corners of the first are found again near where that puts them. Unrelated pictures
  /// seldom reach five; kMostCorners is the most.
  int inliers = 0;
  /// Those of them that also agree along their main edge. The others may be no more than a horizon,
  /// a kerb or a stem, which fits any like it (the aperture problem).
  int distinctive = 0;
  /// How many were looked for.
  int corners = 0;
};

inline constexpr int kMostCorners = 64;

/// A shot's stored thumbnail, prepared for comparing with others. It refers to both arguments, and
/// stays with the thread that made it.
class ShotView {
 public:
  ShotView(const CopySketch& sketch, const CopyThumbnail& thumbnail);

  /// The best of the maps that the keypoints and a search over shifts and zooms suggest. Things may
  /// have moved, and exposure and focus may differ. A mirror image has no overlap.
  Overlap overlap_with(const CopySketch& sketch, const CopyThumbnail& thumbnail) const;

 private:
  /// Normalised contrast at the thumbnail's size, and at a half and a quarter of it.
  struct Levels {
    explicit Levels(const FloatPlane& grey);

    FloatPlane full;
    FloatPlane half;
    FloatPlane quarter;
  };

  Overlap verified(const Levels& other, Affine to_other) const;

  copies::CopyQuery query_;
  Levels levels_;
  std::vector<Pixel> corners_;
};

}  // namespace sig::series
