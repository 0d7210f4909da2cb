#pragma once

#include <cstdint>

#include "libsig/decode/inspect/file_info.hpp"

namespace akind {

/// Why two files are not of the same picture, however alike their first frames look.
enum class Distinction : std::uint8_t { kNone, kFrames, kExposure, kMoment };

/// kNone leaves it to the pixels, as it does if nothing is known of either file.
Distinction distinction_of(const sig::FileInfo& a, const sig::FileInfo& b);

inline bool may_be_same_picture(const sig::FileInfo& a, const sig::FileInfo& b) {
  return distinction_of(a, b) == Distinction::kNone;
}

}  // namespace akind
