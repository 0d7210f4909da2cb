#pragma once

#include <array>

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"

namespace sig::copies {

/// Two pyramids aligned to a fraction of a pixel. The one with fewer pixels across the scene is
/// fixed and gives the coordinates, and the other is resampled.
class Registration {
 public:
  /// The map and the frames, which are left out, are as a Doubt has them.
  Registration(const Pyramid& first, const Pyramid& second, const Affine& to_second,
               const Doubt::Frames& frames);
  /// As they stand, edge to edge.
  Registration(const Pyramid& first, const Pyramid& second);

  bool is_first_fixed() const { return is_first_fixed_; }
  const Pyramid& fixed() const { return is_first_fixed_ ? first_ : second_; }
  const Pyramid& moving() const { return is_first_fixed_ ? second_ : first_; }

  /// From the pixels of a layer of the fixed picture to the unit frame of file 0 or 1.
  Affine to_file(int which, const Pyramid::Layer& layer) const;

  /// The moving picture's grey layer that suits one of the fixed picture's.
  const Pyramid::Layer& partner_of(const Pyramid::Layer& layer) const;

  /// A part of a layer of the fixed picture, and the same of one of the moving picture's, equally
  /// blurred. The outermost kRim pixels are not valid. A part that will be enlarged needs only a
  /// `share` of the blur.
  std::array<FloatPlane, 2> cut(const Pyramid::Layer& layer, const Pyramid::Layer& partner,
                                Pixel corner, Pixel size, float share = 1) const;
  static constexpr int kRim = 4;

  /// Whether the grey levels of either picture span more than `limit` in such a part.
  bool varies(const Pyramid::Layer& layer, const Pyramid::Layer& partner, Pixel corner, Pixel size,
              int limit) const;

  /// Whether such a part, with a rim, is the same in both pixel for pixel.
  bool is_equal(const Pyramid::Layer& layer, Pixel corner, Pixel size) const;

  /// Whether both pictures show a pixel of a layer of the fixed one.
  bool is_shared(const Pyramid::Layer& layer, Pixel pixel) const;

 private:
  Affine between(const Pyramid::Layer& layer, const Pyramid::Layer& partner) const;
  /// Whether each pixel of one lies on the same pixel of the other.
  bool share_pixels(const Pyramid::Layer& layer, const Pyramid::Layer& partner) const;
  void align_at(const Pyramid::Layer& layer);

  const Pyramid& first_;
  const Pyramid& second_;
  bool is_first_fixed_;
  /// Between the files' unit frames.
  Affine to_moving_;
  /// Whether the files show exactly the same, edge to edge.
  bool coincide_ = false;
  /// From the fixed file's unit frame to those of what is not frame in the two.
  std::array<Affine, 2> to_unframed_;
};

}  // namespace sig::copies
