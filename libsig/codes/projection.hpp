#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sig {

/// Vectors given to dot_products() are a multiple of this long.
inline constexpr std::size_t kDotStep = 32;

/// The dot product of `vector` with each row of `rows`, one for each element of `products`. The
/// caller sees to it that they fit.
void dot_products(const std::int8_t* rows, std::span<const std::int16_t> vector,
                  std::span<std::int32_t> products);

/// A linear map with weights of one byte, as it is stored.
template <std::size_t kInputs, std::size_t kOutputs>
struct Projection {
  static_assert(kInputs % kDotStep == 0);

  /// Output after output.
  std::array<std::int8_t, kInputs * kOutputs> weights;
  std::array<float, kOutputs> scales;
  std::array<float, kOutputs> offsets;

  std::array<float, kOutputs> operator()(const std::array<std::int16_t, kInputs>& input) const {
    std::array<std::int32_t, kOutputs> products;
    dot_products(weights.data(), input, products);
    std::array<float, kOutputs> output;
    for (std::size_t at = 0; at < kOutputs; ++at) {
      output[at] = products[at] * scales[at] + offsets[at];
    }
    return output;
  }
};

}  // namespace sig
