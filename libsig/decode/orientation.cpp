#include "libsig/decode/orientation.hpp"

#include <algorithm>
#include <array>

namespace sig {
namespace {

/// How to walk the stored picture so as to meet its pixels in upright order.
struct Walk {
  bool by_columns;
  bool from_right;
  bool from_bottom;
};

constexpr std::array<Walk, 8> kWalks = {{{false, false, false},
                                         {false, true, false},
                                         {false, true, true},
                                         {false, false, true},
                                         {true, false, false},
                                         {true, false, true},
                                         {true, true, true},
                                         {true, true, false}}};

bool is_turned(int orientation) {
  return orientation >= 2 && orientation <= 8;
}

template <std::size_t kChannels>
std::vector<std::uint8_t> walked(const std::vector<std::uint8_t>& samples, Size stored,
                                 int orientation) {
  const Walk walk = kWalks[orientation - 1];
  const Size size = samples.empty() ? Size{} : upright(stored, orientation);
  std::vector<std::uint8_t> result(samples.size());
  std::uint8_t* output = result.data();
  for (std::size_t y = 0; y < size.height; ++y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      const std::size_t across = walk.by_columns ? y : x;
      const std::size_t down = walk.by_columns ? x : y;
      const std::size_t column = walk.from_right ? stored.width - 1 - across : across;
      const std::size_t row = walk.from_bottom ? stored.height - 1 - down : down;
      output = std::copy_n(&samples[kChannels * (row * stored.width + column)], kChannels, output);
    }
  }
  return result;
}

}  // namespace

Size upright(Size stored, int orientation) {
  const bool is_sideways = is_turned(orientation) && kWalks[orientation - 1].by_columns;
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
