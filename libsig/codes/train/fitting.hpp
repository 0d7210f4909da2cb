#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "libsig/codes/model.hpp"
#include "libsig/codes/train/affine_map.hpp"

namespace sig {

/// Fits a hash to embeddings, as the functions of hashers.hpp do.
using Hasher = std::function<AffineMap(const Matrix& points)>;

/// The model with `embedding`, and a hash fitted to what that makes of `descriptors` once it is
/// rounded. `fitted_to` is their appearance_version().
Model fit_model(std::span<const Descriptor> descriptors, const AffineMap& embedding,
                const Hasher& hasher, std::uint64_t fitted_to);

}  // namespace sig
