#include "libsig/features/wavelet_energy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sig {
namespace {

BandEnergy band_energy(const ShortPlane& band) {
  const int side = band.width();
  std::int64_t squares = 0;
  std::int64_t magnitudes = 0;
  std::array<float, 4> cubes{};
  for (int y = 0; y < side; ++y) {
    const std::int16_t* row = band[y];
    std::int32_t row_squares = 0;
    std::int32_t row_magnitudes = 0;
    for (int x = 0; x < side; ++x) {
      const std::int16_t value = row[x];
      row_squares += value * value;
      row_magnitudes += std::max<std::int16_t>(value, -value);
    }
    squares += row_squares;
    magnitudes += row_magnitudes;
  }

  const auto samples = band.samples();
  for (std::size_t at = 0; at < samples.size(); at += cubes.size()) {
    for (std::size_t lane = 0; lane < cubes.size(); ++lane) {
      const float value = samples[at + lane];
      cubes[lane] += value * value * value;
    }
  }
  const float count = side * side;
  return {squares / count, magnitudes / count, std::reduce(cubes.begin(), cubes.end()) / count};
}

std::int64_t sum_of_products(const ShortPlane& one, const ShortPlane& other) {
  std::int64_t sum = 0;
  for (int y = 0; y < one.width(); ++y) {
    sum += std::inner_product(one[y], one[y] + one.width(), other[y], 0);
  }
  return sum;
}

float detail_product(const Bands& one, const Bands& other) {
  return sum_of_products(one.vertical, other.vertical) +
         sum_of_products(one.horizontal, other.horizontal) +
         sum_of_products(one.diagonal, other.diagonal);
}

}  // namespace

float detail_correlation(const Bands& one, const Bands& other) {
  const float scale = std::sqrt(detail_product(one, one) * detail_product(other, other));
  return scale > 0 ? detail_product(one, other) / scale : 0;
}

float sample_skewness(const ShortPlane& plane) {
  const auto samples = plane.samples();
  const std::int16_t mean =
      std::accumulate(samples.begin(), samples.end(), 0) / std::ssize(samples);
  ShortPlane centered(plane.width(), plane.width());
  std::ranges::transform(samples, centered.samples().begin(),
                         [mean](std::int16_t sample) { return sample - mean; });
  const BandEnergy moments = band_energy(centered);
  return moments.energy > 0 ? moments.skew / (moments.energy * std::sqrt(moments.energy)) : 0;
}

WaveletEnergy wavelet_energy(const Wavelet& wavelet) {
  WaveletEnergy energy;
  std::ranges::transform(wavelet, energy.begin(), [](const Bands& bands) {
    return LevelEnergy{band_energy(bands.vertical), band_energy(bands.horizontal),
                       band_energy(bands.diagonal)};
  });
  return energy;
}

}  // namespace sig
