#include "libsig/features/wavelet_energy.hpp"

#include <algorithm>

namespace sig {
namespace {

BandEnergy band_energy(const Plane& band) {
  // Cubes are summed as (square / 256) * value, which fits the 16-bit multiplier.
  constexpr int kCubeShift = 8;
  const int side = band.side();
  std::int64_t squares = 0;
  std::int64_t magnitudes = 0;
  std::int64_t cubes = 0;
  for (int y = 0; y < side; ++y) {
    const std::int16_t* row = band[y];
    std::int32_t row_squares = 0;
    std::int32_t row_magnitudes = 0;
    std::int32_t row_cubes = 0;
    for (int x = 0; x < side; ++x) {
      const std::int16_t value = row[x];
      row_squares += value * value;
      row_magnitudes += std::max<std::int16_t>(value, -value);
      row_cubes += static_cast<std::int16_t>(value * value >> kCubeShift) * value;
    }
    squares += row_squares;
    magnitudes += row_magnitudes;
    cubes += row_cubes;
  }
  const float count = side * side;
  return {squares / count, magnitudes / count, cubes * (1 << kCubeShift) / count};
}

}  // namespace

WaveletEnergy wavelet_energy(const Wavelet& wavelet) {
  WaveletEnergy energy;
  std::ranges::transform(wavelet, energy.begin(), [](const Bands& bands) {
    return LevelEnergy{band_energy(bands.vertical), band_energy(bands.horizontal),
                       band_energy(bands.diagonal)};
  });
  return energy;
}

}  // namespace sig
