#pragma once

#include <cstddef>
#include <span>

namespace sig {

/// The files of fitted/, which akin-model writes. They lie in the binary as constant data, aligned
/// for any type, and are used in place.
std::span<const std::byte> built_in_extractor_bytes();
std::span<const std::byte> built_in_model_bytes();
std::span<const std::byte> built_in_meaning_bytes();

}  // namespace sig
