#pragma once

#include <array>

#include "libsig/features/cells.hpp"

namespace sig {

inline constexpr int kEvenFeatures = 40;
inline constexpr int kOddFeatures = 8;

/// What each cell is like: its edges, colour and place, on scales that can be compared.
struct CellFeatures {
  /// These stay the same when the picture is mirrored. The last is always 1.
  std::array<CellMap, kEvenFeatures> even;
  /// These change their sign.
  std::array<CellMap, kOddFeatures> odd;
};

CellFeatures cell_features(const Cells& cells);

}  // namespace sig
