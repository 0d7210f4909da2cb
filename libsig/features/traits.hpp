#pragma once

#include <array>

#include "libsig/features/cells.hpp"

namespace sig {

inline constexpr int kEvenTraits = 40;
inline constexpr int kOddTraits = 8;

/// What each cell is like: its edges, colour and place, on scales that can be compared.
struct Traits {
  /// These stay the same when the picture is mirrored. The last is always 1.
  std::array<CellMap, kEvenTraits> even;
  /// These change their sign.
  std::array<CellMap, kOddTraits> odd;
};

Traits cell_traits(const Cells& cells);

}  // namespace sig
