#include "libsig/features/matrix_product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/features/matrix_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using TileTag = hn::CappedTag<float, kMatrixStep>;

struct Operand {
  const float* values;
  std::size_t width;
};

/// A tile of the product, `kTall` rows by `kWide` vectors, which stays in registers.
template <std::size_t kTall, std::size_t kWide>
HWY_INLINE void multiply_tile(Operand left, Operand right, std::size_t rows, float* product) {
  const TileTag floats;
  const std::size_t lanes = hn::Lanes(floats);
  hn::Vec<TileTag> sums[kTall * kWide];
  for (auto& sum : sums) {
    sum = hn::Zero(floats);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t x = 0; x < kWide; ++x) {
      const auto values = hn::LoadU(floats, right.values + row * right.width + x * lanes);
      for (std::size_t y = 0; y < kTall; ++y) {
        const auto factor = hn::Set(floats, left.values[row * left.width + y]);
        sums[y * kWide + x] = hn::MulAdd(factor, values, sums[y * kWide + x]);
      }
    }
  }
  for (std::size_t y = 0; y < kTall; ++y) {
    for (std::size_t x = 0; x < kWide; ++x) {
      hn::StoreU(sums[y * kWide + x], floats, product + y * right.width + x * lanes);
    }
  }
}

template <std::size_t kTall, std::size_t kWide>
HWY_NOINLINE void multiply_tiles(Operand left, Operand right, std::size_t rows, float* product) {
  for (std::size_t y = 0; y < left.width; y += kTall) {
    for (std::size_t x = 0; x < right.width; x += kWide * hn::Lanes(TileTag())) {
      multiply_tile<kTall, kWide>({left.values + y, left.width}, {right.values + x, right.width},
                                  rows, product + y * right.width + x);
    }
  }
}

}  // namespace

void multiply_transposed(std::span<const float> left, std::span<const float> right,
                         std::size_t rows, std::span<float> product) {
  const Operand first{left.data(), left.size() / rows};
  const Operand second{right.data(), right.size() / rows};
  // The wide tile needs the fewest loads for each multiplication.
  if (second.width % (5 * kMatrixStep) == 0) {
    multiply_tiles<2, 5>(first, second, rows, product.data());
  } else {
    multiply_tiles<kMatrixStep, 1>(first, second, rows, product.data());
  }
}

void square_transposed(std::span<const float> matrix, std::size_t rows, std::span<float> product) {
  const std::size_t width = matrix.size() / rows;
  for (std::size_t y = 0; y < width; y += kMatrixStep) {
    for (std::size_t x = y; x < width; x += hn::Lanes(TileTag())) {
      multiply_tile<kMatrixStep, 1>({&matrix[y], width}, {&matrix[x], width}, rows,
                                    &product[y * width + x]);
    }
    for (std::size_t x = 0; x < y; ++x) {
      for (std::size_t row = y; row < y + kMatrixStep; ++row) {
        product[row * width + x] = product[x * width + row];
      }
    }
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(multiply_transposed);
HWY_EXPORT(square_transposed);

void transposed_product(std::span<const float> left, std::span<const float> right, std::size_t rows,
                        std::span<float> product) {
  HWY_DYNAMIC_DISPATCH(multiply_transposed)(left, right, rows, product);
}

void transposed_square(std::span<const float> matrix, std::size_t rows, std::span<float> product) {
  HWY_DYNAMIC_DISPATCH(square_transposed)(matrix, rows, product);
}

}  // namespace sig
#endif
