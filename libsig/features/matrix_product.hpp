#pragma once

#include <cstddef>
#include <span>

namespace sig {

/// The matrices of transposed_product() are a multiple of this wide.
inline constexpr std::size_t kMatrixStep = 8;

/// Sets `product` to the transpose of `left`, times `right`. Both have `rows` rows; all three lie
/// row after row, and `product` overlaps neither. Eigen picks its instructions when it is compiled,
/// and takes twice as long at these sizes.
void transposed_product(std::span<const float> left, std::span<const float> right, std::size_t rows,
                        std::span<float> product);

/// The same with `matrix` on both sides. That product is symmetric, which saves up to half the
/// work.
void transposed_square(std::span<const float> matrix, std::size_t rows, std::span<float> product);

}  // namespace sig
