#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// A picture at or near the size of its file, for the full-size check.
class Pyramid {
 public:
  /// One channel at one size.
  struct Layer : BytePlane {
    /// From the file's unit frame.
    Affine to_pixels;
  };

  /// The size at which a file is checked: its own, or a whole fraction of it. A `plain` picture
  /// may hold small print, and gets more pixels.
  static Size size_for(Size file, bool plain);

  /// What a decoder sends, which is packed_bytes() long.
  static std::string pack(const Picture& picture);
  static std::size_t packed_bytes(Size size);
  Pyramid(Size size, std::string_view packed);

  bool has_pixels_of(const Pyramid& other) const;

  /// Each layer has half the sides of the one before.
  const std::vector<Layer>& greys() const { return greys_; }
  /// Cb and Cr as in JPEG, of the size of greys()[color_level()].
  const Layer& blue() const { return blue_; }
  const Layer& red() const { return red_; }
  int color_level() const { return color_level_; }

 private:
  std::vector<Layer> greys_;
  int color_level_;
  Layer blue_;
  Layer red_;
};

}  // namespace sig
