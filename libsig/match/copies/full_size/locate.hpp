#pragma once

#include <optional>

#include "libsig/match/copies/full_size/pyramid.hpp"
#include "libsig/match/copies/signature/copy_signature.hpp"

/// Where one picture lies in another, for showing them in step. They need not be copies: two frames
/// of a burst will do. Each map is from the first file's unit frame to the second's.
namespace sig {

/// Good to a fraction of a thumbnail's pixel. Nothing if they show no common view.
std::optional<Affine> locate_roughly(const CopySignature& first, const CopySignature& second);

/// Improves that to a fraction of a file's pixel.
Affine locate_exactly(const Pyramid& first, const Pyramid& second, const Affine& rough);

}  // namespace sig
