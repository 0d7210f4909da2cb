#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace sig::copies {

inline constexpr int kBlock = 8;
inline constexpr int kCoefficients = kBlock * kBlock;

/// The orthonormal DCT of eight values: kCosines[frequency][position].
inline const auto kCosines = [] {
  std::array<std::array<float, kBlock>, kBlock> table{};
  for (int frequency = 0; frequency < kBlock; ++frequency) {
    const double scale = std::sqrt((frequency == 0 ? 1.0 : 2.0) / kBlock);
    for (int at = 0; at < kBlock; ++at) {
      table[frequency][at] =
          static_cast<float>(scale * std::cos(std::numbers::pi * frequency * (at + 0.5) / kBlock));
    }
  }
  return table;
}();

}  // namespace sig::copies
