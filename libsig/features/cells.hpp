#pragma once

#include <array>

#include "libsig/features/lab.hpp"

namespace sig {

/// The picture is cut into this many cells each way: eight pixels square.
inline constexpr int kCellGrid = 16;
inline constexpr int kCells = kCellGrid * kCellGrid;

/// The mean of something in each cell, row after row.
using CellMap = std::array<float, kCells>;

/// How lightness changes within cells, at one resolution.
struct CellGradients {
  /// Clockwise from "lighter to the right", in steps of 45 degrees. Each gradient, a difference
  /// across two samples, is split into its parts along the two nearest of these directions.
  std::array<CellMap, 8> toward;
  /// How far samples lie above, and below, the mean of their four neighbours.
  CellMap peaks;
  CellMap pits;
};

/// A colour axis within cells, at half resolution.
struct CellOpponent {
  CellMap mean;
  /// Absolute differences across two samples.
  CellMap change_x;
  CellMap change_y;
};

struct Cells {
  CellMap lightness;
  CellGradients fine;
  /// At half resolution.
  CellGradients medium;
  CellOpponent a;
  CellOpponent b;
};

/// `half` is the picture at half resolution. Border samples are repeated.
Cells measure_cells(const ShortPlane& lightness, const Lab& half);

}  // namespace sig
