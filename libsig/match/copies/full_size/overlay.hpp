#pragma once

#include <array>

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/full_size/pyramid.hpp"

namespace sig::copies {

/// Two pyramids laid exactly on each other. The one with fewer pixels across the scene lies still
/// and gives the coordinates, and the other is resampled.
class Overlay {
 public:
  /// The map and the frames, which are left out, are as a Doubt has them.
  Overlay(const Pyramid& first, const Pyramid& second, const Affine& to_second,
          const Doubt::Frames& frames);

  bool is_first_still() const { return is_first_still_; }
  const Pyramid& still() const { return is_first_still_ ? first_ : second_; }
  const Pyramid& moved() const { return is_first_still_ ? second_ : first_; }

  /// From the pixels of a layer of the still picture to the unit frame of file 0 or 1.
  Affine to_file(int which, const Pyramid::Layer& layer) const;

  /// The moved picture's grey layer that suits one of the still picture's.
  const Pyramid::Layer& partner_of(const Pyramid::Layer& layer) const;

  /// A part of a layer of the still picture, and the same of one of the moved picture's, equally
  /// blurred. The outermost kRim pixels are not valid.
  std::array<Plane, 2> cut(const Pyramid::Layer& layer, const Pyramid::Layer& partner, Pixel corner,
                           Pixel size) const;
  static constexpr int kRim = 4;

  /// The most that the grey levels of either picture span in such a part.
  int span(const Pyramid::Layer& layer, const Pyramid::Layer& partner, Pixel corner,
           Pixel size) const;

  /// Whether both pictures show a pixel of a layer of the still one.
  bool is_shared(const Pyramid::Layer& layer, Pixel pixel) const;

 private:
  Affine between(const Pyramid::Layer& layer, const Pyramid::Layer& partner) const;
  void align_at(const Pyramid::Layer& layer);

  const Pyramid& first_;
  const Pyramid& second_;
  bool is_first_still_;
  /// Between the files' unit frames.
  Affine to_moved_;
  /// Whether the files show exactly the same, edge to edge.
  bool coincide_ = false;
  /// From the still file's unit frame to those of what is not frame in the two.
  std::array<Affine, 2> to_unframed_;
};

}  // namespace sig::copies
