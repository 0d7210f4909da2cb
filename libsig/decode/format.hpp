#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sig {

/// Stored in the index: add new formats at the end.
enum class Format : std::uint8_t {
  kNone,
  kJpeg,
  kPng,
  kGif,
  kWebp,
  kTiff,
  kBmp,
  kHeic,
  kAvif,
  kJpegXl,
  kRaw,
  /// A picture in a format that akin knows of but does not read.
  kUnsupported,
};

/// How much of a file's start sniff() looks at.
inline constexpr std::size_t kSniffBytes = 64;

/// What a file's first bytes say it is. Runs no codec, so it is safe outside the sandbox.
/// RAW files built on TIFF count as TIFF until they are decoded.
Format sniff(std::span<const std::byte> start);

}  // namespace sig
