#pragma once

#include <cstdint>
#include <tl/expected.hpp>

#include "libsig/decode/decode.hpp"

// What decode() refuses. docs/formats.md states the same numbers.

namespace sig {

/// Above the 400 megapixels of the largest sensor-shift cameras.
inline constexpr std::uint64_t kMaxPixels = 500'000'000;

/// Bounds the row buffers. JPEG itself ends at 65,500.
inline constexpr std::uint32_t kMaxSidePixels = 1'000'000;

/// Holds an uncompressed RGBA picture of kMaxPixels.
inline constexpr std::uint64_t kMaxFileBytes = 2'000'000'000;

/// Each scan of a JPEG may pass over every block for a few bytes. Encoders write about ten.
inline constexpr int kMaxJpegScans = 100;

/// For codecs that hold the whole picture at once. Fits a 200-megapixel phone's HEIC.
inline constexpr std::uint64_t kMaxWholePictureBytes = 1'600'000'000;

/// Larger colour profiles are ignored. Those of printing presses reach 3 MB.
inline constexpr std::size_t kMaxProfileBytes = 8'000'000;

/// With less of it left than one part in this many, a cut-short picture cannot be recognised.
inline constexpr std::uint32_t kLeastPartOfPicture = 10;

using Verdict = tl::expected<void, DecodeError>;

Verdict check_file_size(std::uint64_t bytes);

/// `held_bytes_a_pixel` is what the codec holds for the whole picture; 0 when it works row by row.
Verdict check_size(Size size, double held_bytes_a_pixel = 0);

/// Whether enough is left of a file that ends after `rows` of its `height`.
Verdict check_rows_present(std::uint64_t rows, std::uint64_t height);

}  // namespace sig
