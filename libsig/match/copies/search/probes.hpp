#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/match/copies/signature/copy_signature.hpp"
#include "libsig/match/hamming/row_set.hpp"

namespace sig::copies {

using KeyColumns = std::array<std::span<const std::uint64_t>, kCopyKeyWords>;

/// The keypoints of an example, each in every orientation that a copy may have given it.
struct Probes {
  /// The scan tries this many at once.
  static constexpr std::size_t kBatch = 8;
  /// The first of each kind are tried on the keys.
  static constexpr std::size_t kScanned = 16;
  static constexpr std::size_t kMost = 32;

  explicit Probes(const CopySketch& sketch);

  std::array<std::array<Keypoint, kMost>, kKeypointKinds> keypoints{};
  std::array<std::size_t, kKeypointKinds> counts{};
};

/// Writes those of one kind, and gives their count.
std::size_t write_probes(const CopySketch& sketch, std::size_t kind,
                         std::span<Keypoint, Probes::kMost> probes);

/// A probe and a keypoint of another picture that look alike.
struct KeypointMatch {
  std::uint8_t kind = 0;
  std::uint8_t probe = 0;
  std::uint8_t slot = 0;
  /// The lower, the surer.
  std::uint8_t distance = 0;
};

enum class Aspect : std::uint8_t;

/// A row with a keyed keypoint whose code has all the stable bits of a probe.
struct KeyHit {
  /// How many of a code's other bits are wrong by chance.
  static constexpr int kChanceWrong = 8;

  /// Counts a match whose distance is its number of wrong bits, which must be fewer than that.
  void add(KeypointMatch match) {
    const std::uint16_t bit = 1U << (match.kind * kKeyedKeypoints + match.slot);
    best = slots == 0 || match.distance < best.distance ? match : best;
    evidence += (slots & bit) == 0 ? kChanceWrong - match.distance : 0;
    slots |= bit;
  }

  Row row = 0;
  /// Grows with each such keypoint, and the more of its other bits are right.
  std::uint8_t evidence = 0;
  /// Which description of the example the probes are from.
  Aspect aspect{};
  /// Of those keypoints: a bit for each, and the one with the fewest wrong bits.
  std::uint16_t slots = 0;
  KeypointMatch best;
};

/// The hits among the rows from `first` up to `end`, which is a multiple of 64.
std::vector<KeyHit> scan_keys(const KeyColumns& keys, const Probes& probes, const RowSet& among,
                              Row first = 0, std::size_t end = SIZE_MAX);

/// How unlike two descriptors are: under 15 for most true matches, and about 55 by chance.
inline int descriptor_distance(const Keypoint& a, const Keypoint& b) {
  const std::uint64_t unequal = a.code ^ b.code;
  const auto unequal_extra = static_cast<std::uint64_t>(a.extra ^ b.extra);
  return std::popcount(unequal | unequal_extra << 32) +
         2 * std::popcount((unequal & a.stable) | (unequal & b.stable) << 32);
}

/// The pairs of a probe and a keypoint of `other` that are at most `limit` apart.
std::vector<KeypointMatch> match_keypoints(const Probes& probes, const CopySketch& other,
                                           int limit);

}  // namespace sig::copies
