#pragma once

#include <cstdint>
#include <vector>

namespace sig {

struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const Size&) const = default;
};

inline constexpr std::uint8_t kBlack = 0;
inline constexpr std::uint8_t kWhite = 255;

/// Upright sRGB pixels, with any transparency laid on a plain ground. ground.hpp changes that.
struct Picture {
  Size size;
  /// Three bytes a pixel, row after row, with no padding.
  std::vector<std::uint8_t> rgb;
  /// A byte a pixel, with 255 for opaque. Empty if the whole file is opaque.
  std::vector<std::uint8_t> alpha{};
  /// The grey level that shows through: kWhite or kBlack.
  std::uint8_t ground = kWhite;
};

/// The side of the square picture that signatures are made from.
inline constexpr std::uint32_t kSide = 128;

/// The whole of `picture` at another size, each axis scaled on its own. Each new pixel is the
/// average over the area that it covers. Neither size may be empty.
Picture resample(const Picture& picture, Size size);

}  // namespace sig
