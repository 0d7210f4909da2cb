#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "libsig/decode/decode.hpp"

namespace sig {

inline constexpr std::size_t kCopyKeyWords = 4;

/// Scanned for every row. Each word is a column of its own.
using CopyKeys = std::array<std::uint64_t, kCopyKeyWords>;

/// Read for the rows that the keys shortlist.
struct CopySketch {
  std::array<std::uint8_t, 256> bytes{};
};

/// Read for the few rows that reach the copy check.
struct CopyPrint {
  std::array<std::uint8_t, 2688> bytes{};
};

/// What recognises a picture again after an edit. Any bit pattern is safe to use.
struct CopySignature {
  CopyKeys keys{};
  CopySketch sketch;
  CopyPrint print;
};

/// `square` is `decoded.picture` resampled to kSide by kSide.
CopySignature copy_signature(const Decoded& decoded, const Picture& square);

/// Changes whenever copy_signature() may give another result for the same picture.
std::uint64_t copy_signature_version();

}  // namespace sig
