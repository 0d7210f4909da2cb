#pragma once

#include <cstdint>

#include "libsig/match/copies/derivation/rendition.hpp"

// "Can this copy be made again from that source, by shrinking and re-encoding?" docs/keeping.md has
// the method.

namespace sig {

/// How a copy differs from what its source predicts. Any bit pattern is safe to use.
struct Derivation {
  /// The copy's size over the source's, or 0 if nothing was measured.
  float zoom = 0;

  /// Each of these is the worst of its kind, over the most that resampling and compression cause.
  /// The shape.
  float stretch = 0;
  /// The mean error at any one level of luma, and of chroma.
  float tone = 0;
  float color = 0;
  /// The error of any one block or region.
  float change = 0;
  /// A thin line of its own, too faint for any one block.
  float streak = 0;
  /// The usual error of busy blocks.
  float noise = 0;
  /// Detail that the source does not have.
  float invention = 0;
  float overshoot = 0;
  /// Noise of its own in each of two JPEGs that were encoded alike, as in two frames of a camera.
  float independence = 0;
  /// By how much fine detail has grown or shrunk.
  float sharpening = 0;
  float softening = 0;

  /// The rest tells which of two files came first. These two are root mean squares in grey levels,
  /// over the blocks that have not changed: of the error beyond rounding, and of its invented part.
  float excess = 0;
  float invented = 0;
  /// A JPEG's or WebP's error over what its rounding should have caused. Far less than 1 means that
  /// the source has been through that rounding already.
  float rounding = 1;
  /// Above zero if changed blocks are more like their surroundings in the source than in the copy.
  float oddness = 0;
  /// The energy of the copy's fine detail over the source's. It holds for slightly different views.
  float crispness = 1;
};

/// Below this `rounding`, the source was made from the copy.
inline constexpr float kRoundedBefore = 0.75F;

enum class Coverage : std::uint8_t {
  kWhole,
  /// Of a large copy, only some evenly spread tiles. That proves nothing, but shows what is usual.
  kSample,
};

/// `copy` must be at its full size.
Derivation measure_derivation(const Rendition& source, const Rendition& copy, Coverage coverage);

/// How far two shapes differ, over the most that rounding their sides causes.
float stretch_between(Size a, Size b);

/// Two files, each as a copy of the other. Only `second` can be proof: `first` is from a sample, or
/// not measured at all.
struct Kinship {
  Kinship reversed() const { return {second, first}; }

  Derivation first;
  Derivation second;
};

/// What a copy holds that its source does not explain.
enum class Surplus : std::uint8_t {
  kNone,
  kUnchecked,
  kPixels,
  kShape,
  kTones,
  kColors,
  kSharpening,
  kSoftening,
  kDetail,
  kChange,
};

/// Leaves aside that the copy may be the larger.
Surplus surplus_of(const Derivation& derivation);

/// Whether the copy is smaller, and has no error beyond its own rounding.
bool is_shrunk_directly(const Derivation& derivation);

/// Whether the first file was made by enlarging the second.
bool is_enlargement(const Kinship& files);

/// What the second file holds that the first does not explain. kNone is proof that its pixels can
/// be made again.
Surplus surplus_of(const Kinship& files);

}  // namespace sig
