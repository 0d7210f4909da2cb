#include "libsig/decode/orientation.hpp"

#include <algorithm>
#include <array>

namespace sig {
namespace {

bool is_turned(int orientation) {
  return orientation >= 2 && orientation <= 8;
}

template <std::size_t kChannels>
std::vector<std::uint8_t> walked(const std::vector<std::uint8_t>& samples, Size stored,
                                 int orientation) {
  const Orientation start = start_of(orientation);
  const bool by_columns = (start & kTranspose) != 0;
  const Size size = samples.empty() ? Size{} : upright(stored, orientation);
  std::vector<std::uint8_t> result(samples.size());
  std::uint8_t* output = result.data();
  for (std::size_t y = 0; y < size.height; ++y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      const std::size_t across = (start & kFlipX) != 0 ? size.width - 1 - x : x;
      const std::size_t down = (start & kFlipY) != 0 ? size.height - 1 - y : y;
      const std::size_t column = by_columns ? down : across;
      const std::size_t row = by_columns ? across : down;
      output = std::copy_n(&samples[kChannels * (row * stored.width + column)], kChannels, output);
    }
  }
  return result;
}

}  // namespace

Orientation start_of(int orientation) {
  constexpr std::array<Orientation, 8> kStarts = {0,
                                                  kFlipX,
                                                  kFlipX | kFlipY,
                                                  kFlipY,
                                                  kTranspose,
                                                  kTranspose | kFlipX,
                                                  kTranspose | kFlipX | kFlipY,
                                                  kTranspose | kFlipY};
  return is_turned(orientation) ? kStarts[orientation - 1] : 0;
}

Size upright(Size stored, int orientation) {
  const bool is_sideways = (start_of(orientation) & kTranspose) != 0;
  return is_sideways ? Size{stored.height, stored.width} : stored;
}

Picture upright(Picture stored, int orientation) {
  if (!is_turned(orientation)) {
    return stored;
  }
  return {upright(stored.size, orientation), walked<3>(stored.rgb, stored.size, orientation),
          walked<1>(stored.alpha, stored.size, orientation), stored.ground};
}

}  // namespace sig
