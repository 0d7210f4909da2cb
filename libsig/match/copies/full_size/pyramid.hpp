#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libsig/decode/decode.hpp"
#include "libsig/image/geometry.hpp"
#include "libsig/image/picture.hpp"
#include "libsig/image/plane.hpp"

namespace sig {

/// A picture at or near the size of its file, for the full-size check.
class Pyramid {
 public:
  /// One channel at one size.
  struct Layer : BytePlane {
    /// From the file's unit frame, and back.
    Affine to_pixels;
    Affine to_frame = to_pixels.inverse();
  };

  /// A plain colour, as grey, Cb and Cr.
  using Ground = std::array<float, 3>;

  /// The size at which a file is checked: its own, or a whole fraction of it. A `plain` picture
  /// may hold small print, and gets more pixels.
  static Size size_for(Size file, bool plain);

  /// What a decoder sends, which is packed_bytes() long, and more for a transparent picture.
  static std::string pack(const Decoded& decoded, Size size);
  static std::size_t packed_bytes(Size size, bool is_transparent = false);
  Pyramid(Size size, std::string_view packed);

  bool has_pixels_of(const Pyramid& other) const;

  bool is_transparent() const { return alpha_.extent() != 0; }
  /// Of the size of the first grey layer, if transparent.
  const BytePlane& alpha() const { return alpha_; }
  /// What shows through the layers.
  Ground ground() const { return ground_; }
  /// A transparent picture on another ground, as an opaque one.
  Pyramid flattened(const Ground& ground) const;

  /// Each layer has half the sides of the one before.
  const std::vector<Layer>& greys() const { return greys_; }
  /// Cb and Cr as in JPEG, of the size of greys()[color_level()].
  const Layer& blue() const { return blue_; }
  const Layer& red() const { return red_; }
  int color_level() const { return color_level_; }

  /// The deviation of what the file's encoding may have added to coarse detail, in grey levels.
  float coding_noise() const { return coding_noise_; }
  /// Whether its format changes even flat colours: JPEG, or GIF with its palette.
  bool is_inexact() const { return format_ == Format::kJpeg || format_ == Format::kGif; }
  /// As WebP, AVIF or HEIC mostly are: lossy, and of unknown quality.
  bool is_by_video_codec() const { return !is_inexact() && coding_noise_ > 1; }
  Format format() const { return format_; }

 private:
  void halve_greys();

  BytePlane alpha_;
  Ground ground_{};
  std::vector<Layer> greys_;
  int color_level_;
  Layer blue_;
  Layer red_;
  float coding_noise_;
  Format format_;
};

}  // namespace sig
