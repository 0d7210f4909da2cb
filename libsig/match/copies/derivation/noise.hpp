#pragma once

#include <vector>

#include "libsig/match/copies/derivation/blocks.hpp"

namespace sig::derivation {

/// What is left beyond the known rounding of a JPEG or WebP: the work of another codec or of an
/// earlier generation, and edits. A codec errs about equally in all blocks that are equally busy,
/// and only by losing detail. So its noise can be measured, and an edit stands out from it.
struct Noise {
  /// Each is over the most that a codec causes: the error of any one block, the usual error of the
  /// coarsest band, and the detail that the copy has of its own.
  float worst_block = 0;
  float coarse = 0;
  float invention = 0;
  float overshoot = 0;
  /// Likewise, the detail of its own all along a line.
  float streak = 0;
  /// Likewise, how even the error is between calm blocks and busy ones. Then it is grain or dither,
  /// which was added to the source or taken off the copy.
  float grain = 0;
  /// Likewise, how far the usual error of chroma exceeds that of luma.
  float blotches = 0;
  /// Likewise, the noise that each of two JPEGs with the same steps has of its own.
  float independence = 0;

  /// In grey levels: the usual error of the finest band in busy blocks, and of their
  /// coarsest chroma; and the root mean squares
  /// of the excess and its invented part, over the blocks that have not changed.
  float fine = 0;
  float chroma = 0;
  float excess = 0;
  float invented = 0;
  /// As `excess`, but without the coarsest band, where a smooth edit lies.
  float unexplained = 0;
  /// For each block of luma.
  std::vector<bool> changed{};
};

Noise noise_in(const Residual& residual, const Rendition& source, const Rendition& copy);

}  // namespace sig::derivation
