#pragma once

#include <span>
#include <vector>

#include "libsig/match/copies/full_size/residual.hpp"

namespace sig::copies {

/// Cells this far apart belong to one change, as the letters of a word do.
inline constexpr int kMarkReach = 2;

/// The places that differ by more than noise and editing can explain.
struct Changes {
  explicit Changes(const Residual& residual);

  /// Those that count in a document, and in a photograph.
  std::vector<Mismatch> faint;
  std::vector<Mismatch> clear;

  /// The faint ones that hold a clear one, since a mark may show clearly only in parts.
  std::vector<Mismatch> whole() const;
};

/// Whose some changes are, going by their outlines.
struct Ownership {
  enum class Owner : std::uint8_t { kNeither, kExample, kOther, kEach } owner = Owner::kNeither;
  /// Of the longest, as a share of the picture's length.
  float length = 0;
};

Ownership ownership_of(std::span<const Mismatch> changes, const Registration& registration,
                       const Residual& residual);

}  // namespace sig::copies
