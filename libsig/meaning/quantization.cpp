#include "libsig/meaning/quantization.hpp"

#include <bit>

// Plain loops, written so that the compiler vectorizes them. That is enough for the packer, which
// spends longer on reading and writing.

namespace sig {
namespace {

float peak_of(std::span<const float> row) {
  // Magnitudes are ordered as their bits are, and a maximum of integers can be vectorized.
  std::int32_t peak = 0;
  for (const float value : row) {
    peak = std::max(peak, std::bit_cast<std::int32_t>(value) & INT32_MAX);
  }
  return std::bit_cast<float>(peak);
}

float group_energy_of(std::span<const float> row) {
  float most = 0;
  for (std::size_t block = 0; block < row.size(); block += kBlock) {
    std::array<float, 4> sums{};
    for (std::size_t at = block; at < block + kBlock; at += sums.size()) {
      for (std::size_t place = 0; place < sums.size(); ++place) {
        sums[place] += row[at + place] * row[at + place];
      }
    }
    most = std::max({most, sums[0] + sums[1], sums[2] + sums[3]});
  }
  return most;
}

template <typename Level>
void round_to_levels(std::span<const float> row, float scale, int offset, Level* levels) {
  // Adding this leaves the nearest integer in a float's lowest bits.
  constexpr float kRounder = 3 << 22;
  const float factor = 1 / scale;
  for (std::size_t at = 0; at < row.size(); ++at) {
    const auto bits = std::bit_cast<std::uint32_t>(row[at] * factor + kRounder);
    levels[at] = static_cast<Level>(bits + offset);
  }
}

}  // namespace

void rotate(std::span<float> row) {
  const std::size_t size = rotation_size(row.size());
  for (std::size_t start = 0; start < row.size(); start += size) {
    // The fast transform in its constant-geometry form, in which every stage is the same loop.
    std::array<float, kMaxRotation> first;
    std::array<float, kMaxRotation> second;
    float* from = first.data();
    float* to = second.data();
    for (std::size_t at = 0; at < size; ++at) {
      from[at] = row[start + at] * kRotationSigns[at];
    }
    for (std::size_t stage = 1; stage < size; stage *= 2) {
      for (std::size_t at = 0; at < size / 2; ++at) {
        const float even = from[2 * at];
        const float odd = from[2 * at + 1];
        to[at] = even + odd;
        to[at + size / 2] = even - odd;
      }
      std::swap(from, to);
    }
    std::copy_n(from, size, &row[start]);
  }
}

float quantize_weights(std::span<float> row, std::span<std::uint8_t> levels) {
  rotate(row);
  const float scale = kWeightLimits.scale_for(peak_of(row), group_energy_of(row));
  round_to_levels(row, scale, kWeightOffset, levels.data());
  return scale / static_cast<float>(rotation_size(row.size()));
}

float quantize_embedding(std::span<const float> row, std::span<std::int8_t> levels) {
  const float scale = kTokenLimits.scale_for(peak_of(row), 0);
  round_to_levels(row, scale, 0, levels.data());
  return scale;
}

}  // namespace sig
