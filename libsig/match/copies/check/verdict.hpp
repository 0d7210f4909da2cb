#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libsig/image/geometry.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// An example's file is divided into zones, numbered row by row.
inline constexpr int kZonesASide = 16;

/// The zone of a point in the unit frame, or the nearest.
inline std::uint8_t zone_of(Point place) {
  const auto step = [](float along) {
    return static_cast<int>(
        std::fmin(std::fmax(along + 0.5F, 0.0F) * kZonesASide, kZonesASide - 1));
  };
  return step(place.y) * kZonesASide + step(place.x);
}

/// What two thumbnails leave open, and what a full-size check of their files starts from.
struct Doubt {
  using Frames = std::array<std::optional<Affine>, 2>;

  /// Between the files' unit frames.
  Affine to_other;
  /// For the example and the other, if it has a frame: from its content's unit frame to its file's.
  Frames framed;
  /// Whether they may be pages, screenshots, drawings or icons.
  bool is_plain = false;
  /// Whether a plain background is why, and not only a format.
  bool has_background = false;
  /// Whether they have one size and one view, as two frames of a fixed camera do.
  bool may_be_frames = false;
  /// Whether the thumbnails differ somewhere, which only a mark would excuse.
  bool has_mismatches = false;
  /// How far apart the colours are on average, in levels.
  float recoloring = 0;
  /// Whether they pass for copies if a file cannot be read: photographs whose thumbnails agree.
  bool is_slight = false;
  /// How far apart the thumbnails are in each zone, in eighths of a grey level.
  std::array<std::uint8_t, kZonesASide * kZonesASide> gaps{};
  /// Set if the thumbnails lie on different grounds, and so have had only a rough check. Tells for
  /// each picture whether it counts as a PNG file.
  std::optional<std::array<bool, 2>> across_grounds{};
};

/// Each is above zero where a copy is better than the example, and zero where the thumbnails show
/// no difference. Most are logarithms of ratios.
struct Advantages {
  /// It shows more of the scene.
  float scene = 0;
  /// It is the picture alone, and the example has a frame, a screen or a collage around it.
  float bareness = 0;
  /// The example is grey; or it is of one hue, which a dull picture may also seem to be.
  float color = 0;
  float hues = 0;
  /// The example has a mark that it lacks.
  float cleanness = 0;
  float sharpness = 0;
  /// More of its pixels span the same part of the scene.
  float pixels = 0;
  /// Whether they also differ in a way that does not show which of the two was edited.
  bool is_reversible = false;
};

struct CopyVerdict {
  /// From 0 to 1: how well the shared part agrees.
  float score = 0;
  /// How the copy differs from the example, a word each: "smaller", "mirrored", "cropped".
  std::vector<std::string> differences;
  Advantages advantages{};
  /// If set, this is no copy until a full-size check has said so.
  std::optional<Doubt> doubt{};
  /// Not a copy, but from the same template. Only searches that ask for these are given them.
  bool is_near_miss = false;
};

struct Copy {
  Row row = 0;
  CopyVerdict verdict;
};

/// A hash of where and how a picture differs from an example. The residual hashes that copies of
/// each other leave against one example point the same way.
using ResidualHash = std::array<std::int8_t, 256>;

/// Samples of the fine detail by which a picture differs from an example of its size and encoding.
/// That is mostly noise, which a copy shares and another frame of the camera does not.
using NoiseSamples = std::array<std::int8_t, 128>;

/// What the derivation test can still settle after a full-size check, as it knows how a JPEG was
/// rounded and can fit a resampler.
enum class Appeal : std::uint8_t {
  kNone,
  /// They seem to differ, but are one picture if one can be made again from the other.
  kDerivation,
  /// They seem the same, but are two exposures if each has noise of its own.
  kNoise,
};

/// What a full-size check has found.
struct Findings {
  bool is_same = false;
  /// 1 if the other picture has a watermark that the example lacks, and -1 for the reverse.
  std::int8_t marked = 0;
  /// The zone in which they differ most.
  std::uint8_t zone = 0;
  ResidualHash hash{};
  /// All zeros unless they may be two frames.
  NoiseSamples noise{};
  /// Whether they have other text, and not even noise between them elsewhere.
  bool differ_only_in_text = false;
  Appeal appeal = Appeal::kNone;
};

}  // namespace sig
