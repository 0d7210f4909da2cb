#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

#include "libsig/decode/decode.hpp"

namespace sig {

/// A bright or dark blob, with a binary descriptor of the patch around it. The patch is given a
/// canonical orientation by its main gradient, which makes it the same in a mirrored or turned
/// copy.
struct Keypoint {
  /// The signs of 32 DCT coefficients of the patch.
  std::uint32_t code = 0;
  /// The bits of `code` whose coefficients are largest, which an edit is least likely to flip. Zero
  /// when the picture has no keypoint for this place.
  std::uint32_t stable = 0;
  /// The signs of 16 more coefficients.
  std::uint16_t extra = 0;
  /// In 256ths of the content's width and height.
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  /// The logarithm of its radius; zero for the keypoint that stands for the whole picture.
  std::uint8_t size = 0;
  /// What brought the patch to its canonical orientation.
  std::uint8_t orientation = 0;
  /// A bit for each further orientation that would have been nearly as canonical.
  std::uint8_t other_orientations = 0;
  /// Zero, but for what ground_of() reads in the first keypoint.
  std::uint8_t spare = 0;
};

/// Bright keypoints and dark ones are kept apart, and never compared.
inline constexpr std::size_t kKeypointKinds = 2;
inline constexpr std::size_t kKeypointsOfKind = 16;
/// The first keypoints of each kind are in the keys, a byte of each to a word.
inline constexpr std::size_t kKeyedKeypoints = sizeof(std::uint64_t);
inline constexpr std::size_t kCopyKeyWords = kKeypointKinds * sizeof(Keypoint::code);

/// Scanned for every row. Each word is a column of its own.
using CopyKeys = std::array<std::uint64_t, kCopyKeyWords>;

/// Read for the rows that the keys shortlist.
struct CopySketch {
  /// The likeliest to survive an edit come first.
  std::array<std::array<Keypoint, kKeypointsOfKind>, kKeypointKinds> keypoints{};
  /// Of the file, in its own pixels.
  Size size;
  /// The content, which is what plain borders leave: left, top, right and bottom, in 128ths.
  std::array<std::uint8_t, 4> content{};
  /// The mean distance of the content from grey, in quarters of a level.
  std::uint8_t colorfulness = 0;
  /// Nonzero if the borders are a frame or bars, and not margins.
  std::uint8_t framed = 0;
  /// Nonzero if much of it is plain background, as in a page, a slide, a drawing or an icon.
  std::uint8_t plain = 0;
  /// Nonzero for a PNG file, as screenshots are however busy, and photographs seldom, and for any
  /// that is transparent.
  std::uint8_t png = 0;
};

/// The level that a transparent picture was laid on for its signature: kWhite or kBlack.
std::optional<std::uint8_t> ground_of(const CopySketch& sketch);

/// Read for the few rows that reach the copy check: the content in grey, 96 pixels a side, as
/// DCT coefficients of 8 by 8 blocks, and its colours roughly.
struct CopyThumbnail {
  static constexpr int kSide = 96;
  static constexpr int kBlocksASide = 12;
  static constexpr int kBlocks = kBlocksASide * kBlocksASide;
  static constexpr int kColorsASide = 8;

  std::array<std::uint8_t, kBlocks> means{};
  /// Logarithms of how strong each coefficient is over the picture, and each block over the
  /// coefficients.
  std::array<std::uint8_t, 64> spreads{};
  std::array<std::uint8_t, kBlocks> gains{};
  /// 112 bits for each block, shared among the coefficients by their spreads.
  std::array<std::array<std::uint8_t, kBlocks>, 14> coefficients{};
  /// Cb and Cr, as in JPEG.
  std::array<std::array<std::uint8_t, 2>, kColorsASide * kColorsASide> colors{};
};

/// What recognises a picture again after an edit. Any bit pattern is safe to use.
struct CopySignature {
  CopyKeys keys{};
  CopySketch sketch;
  CopyThumbnail thumbnail;
};

/// For a signature or any part of one.
template <typename Part>
bool have_same_bytes(const Part& a, const Part& b) {
  static_assert(std::has_unique_object_representations_v<Part>);
  return std::memcmp(&a, &b, sizeof a) == 0;
}

/// `square` is `decoded.picture` resampled to kSide by kSide.
CopySignature copy_signature(const Decoded& decoded, const Picture& square);

/// Changes whenever copy_signature() may give another result for the same picture.
std::uint64_t copy_signature_version();

}  // namespace sig
