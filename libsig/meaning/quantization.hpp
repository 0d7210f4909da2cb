#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

// Both factors of a linear map, a row of weights and a token, are rotated by one randomized
// Hadamard matrix and then rounded to small integers, with one scale for each. The rotation keeps
// their product, and spreads the few huge values that would take all of the range.
//
// The integers are also limited in norm, so that a sum of 32 products always fits 16 bits. That
// lets a processor without an int8 dot product skip a third of its instructions.

namespace sig {

/// A block has two groups: its places 0, 1, 4, 5, 8, 9... and the rest.
inline constexpr std::size_t kBlock = 64;

/// Larger rotations spread further, but no longer fit the first-level cache.
inline constexpr std::size_t kMaxRotation = 512;

/// A row of `width` values, a multiple of kBlock, is rotated in pieces of this size.
constexpr std::size_t rotation_size(std::size_t width) {
  return std::min(width & -width, kMaxRotation);
}

/// Applied before the Hadamard matrix, which alone would gather a row's mean into one value.
inline constexpr auto kRotationSigns = [] {
  std::array<float, kMaxRotation> signs{};
  std::uint64_t state = 1;
  for (float& sign : signs) {
    // Knuth's linear congruential generator.
    state = state * 6364136223846793005U + 1442695040888963407U;
    sign = state >> 63 == 0 ? 1 : -1;
  }
  return signs;
}();

struct LevelLimits {
  /// The finest scale that keeps a row within the limits, from its largest magnitude and the
  /// largest sum of squares of a group.
  float scale_for(float peak, float group_energy) const {
    // Rounding moves each of a group's 32 values by at most a half.
    constexpr float kRoundingNorm = 2.9F;
    constexpr float kFinestScale = 1e-20F;
    return std::max({kFinestScale, peak / level, std::sqrt(group_energy) / (norm - kRoundingNorm)});
  }

  float level;
  /// Of a group.
  float norm;
};

/// Weights have seven bits, as AVX2 saturates on pairs of products with eight. The norms are about
/// what normally distributed values have at these levels.
inline constexpr LevelLimits kWeightLimits{63, 140};
inline constexpr LevelLimits kTokenLimits{127, 234};
static_assert(kWeightLimits.norm * kTokenLimits.norm <= INT16_MAX, "by Cauchy and Schwarz");

/// Added to a weight's level, since processors multiply unsigned bytes by signed ones.
inline constexpr int kWeightOffset = 64;

/// Rotates a row, and lengthens it by the square root of its rotation_size().
void rotate(std::span<float> row);

/// Sets `levels` from a row of weights, which it overwrites. Returns the scale, which also undoes
/// the lengthening of both factors.
float quantize_weights(std::span<float> row, std::span<std::uint8_t> levels);

/// Sets `levels` from a token's embedding, with no rotation. Returns the scale.
float quantize_embedding(std::span<const float> row, std::span<std::int8_t> levels);

}  // namespace sig
