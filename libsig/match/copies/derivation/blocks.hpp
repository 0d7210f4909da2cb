#pragma once

#include <array>
#include <vector>

#include "libsig/match/copies/derivation/derivation.hpp"
#include "libsig/match/copies/derivation/generations.hpp"

namespace sig::derivation {

/// Coefficients are judged in bands: those below the 2nd each way, below the 4th, and the rest.
inline constexpr int kBands = 3;
inline constexpr std::array<float, kBands> kBandSizes = {4, 12, 48};

/// How 8 × 8 samples of the copy differ from their prediction from the source. Energies are sums of
/// squared DCT coefficients.
struct Block {
  /// The predicted mean, and by how much the copy's exceeds it.
  float level = 0;
  float shift = 0;
  /// The energy of the prediction, and of the copy, about their means.
  float predicted = 0;
  float found = 0;
  /// The energy of the error.
  float error = 0;
  /// The same beyond what the copy's quantisation accounts for.
  std::array<float, kBands> excess{};
  /// The part of that which no quantiser makes. Rounding to a multiple of any step may drop a
  /// coefficient or double it, but does no more, and never changes its sign.
  float invented = 0;
  /// For luma, of a copy with the source's size and known steps. How many coefficients it has kept,
  /// and how many of those are further from zero than rounding takes them. A WebP rounds towards
  /// its prediction and not zero, so there all count, either way.
  std::uint8_t kept = 0;
  std::uint8_t overshot = 0;
  /// If the source has the same steps: the sums of those steps where only the copy has kept a
  /// coefficient, and where only the source has.
  float born = 0;
  float died = 0;
};

/// The blocks of one channel, row by row.
struct Blocks {
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * across + x; }
  const Block& at(int x, int y) const { return all[index(x, y)]; }

  int across = 0;
  int down = 0;
  std::vector<Block> all;
};

struct Ratio {
  /// Near 1 until `under` has outgrown `prior`.
  float value(double prior) const { return static_cast<float>((over + prior) / (under + prior)); }

  double over = 0;
  double under = 0;
};

struct Residual {
  /// Luma, and then Cb and Cr at half the size, which is how most files keep them.
  std::array<Blocks, 3> channels{};
  /// For luma and for chroma.
  std::array<Bounds, 2> bounds;
  /// Evenly spread blocks.
  std::vector<BlockPair> sample{};
  /// The copy's fine luma over the predicted, where that is too strong for rounding to matter.
  Ratio gain{};
  /// The same for the energy of all fine luma.
  Ratio fine_energy{};
  /// The error of the luma that a JPEG or WebP kept, over what its rounding should have caused.
  Ratio rounding{};
  /// The copy's chroma that halving loses, over the most that the source explains, at its worst.
  float fine_chroma = 0;
};

/// Resamples `source` as `copy` seems to have been, and compares the two on the copy's own grid.
Residual residual_of(const Rendition& source, const Rendition& copy, Coverage coverage);

}  // namespace sig::derivation
