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

/// The things with an outline among `strays`, the cells whose colours no filter explains. One that
/// is as light as what it covers leaves nothing in the residual.
std::vector<Mismatch> color_changes(std::span<const Pixel> strays, const Registration& registration,
                                    const Residual& residual);

/// Whose some changes are, going by their outlines.
struct Ownership {
  /// kEach if each picture has a change that is clearly its own, and kUnclear if the outlines are
  /// edges in both or in neither.
  enum class Owner : std::uint8_t { kNeither, kExample, kOther, kEach, kUnclear };

  Owner owner = Owner::kNeither;
  /// Of the longest, as a share of the picture's length.
  float length = 0;
};

Ownership ownership_of(std::span<const Mismatch> changes, const Registration& registration,
                       const Residual& residual);

}  // namespace sig::copies
