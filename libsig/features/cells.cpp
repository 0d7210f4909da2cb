#include "libsig/features/cells.hpp"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/features/cells.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Shorts = hn::CappedTag<std::int16_t, 32>;
using Samples = hn::Vec<Shorts>;

/// Where one kind of sum goes, and what it is multiplied by.
struct Output {
  CellMap* map;
  float gain = 1;
};

/// Adds neighbours in pairs until one sum is left for each cell of a row of cells.
template <int kWidth>
HWY_INLINE void store_cell_row(const std::array<std::int16_t, kWidth>& columns, float gain,
                               float* means) {
  if constexpr (kWidth == kCellGrid) {
    for (int x = 0; x < kCellGrid; ++x) {
      means[x] = columns[x] * gain;
    }
  } else {
    std::array<std::int16_t, kWidth / 2> pairs;
    for (int x = 0; x < kWidth / 2; ++x) {
      pairs[x] = columns[2 * x] + columns[2 * x + 1];
    }
    store_cell_row<kWidth / 2>(pairs, gain, means);
  }
}

/// Averages over each cell what `Measure::add` makes of a sample and its four neighbours.
template <int kWidth, typename Measure, std::size_t kOutputs>
void average_cells(const ShortPlane& plane, const std::array<Output, kOutputs>& outputs) {
  constexpr int kCellSide = kWidth / kCellGrid;
  const Shorts shorts;
  std::array<std::array<std::int16_t, kWidth + 2>, kCellSide + 2> rows;
  std::array<std::array<std::int16_t, kWidth>, kOutputs> columns;

  for (int cell_y = 0; cell_y < kCellGrid; ++cell_y) {
    for (int y = 0; y < kCellSide + 2; ++y) {
      const std::int16_t* row = plane[std::clamp(cell_y * kCellSide + y - 1, 0, kWidth - 1)];
      hwy::CopyBytes<kWidth * sizeof(*row)>(row, &rows[y][1]);
      rows[y].front() = row[0];
      rows[y].back() = row[kWidth - 1];
    }
    for (std::size_t x = 0; x < kWidth; x += hn::Lanes(shorts)) {
      Samples sums[kOutputs];
      for (Samples& sum : sums) {
        sum = hn::Zero(shorts);
      }
      for (int y = 1; y <= kCellSide; ++y) {
        Measure::add(hn::LoadU(shorts, &rows[y][x + 1]), hn::LoadU(shorts, &rows[y][x]),
                     hn::LoadU(shorts, &rows[y][x + 2]), hn::LoadU(shorts, &rows[y - 1][x + 1]),
                     hn::LoadU(shorts, &rows[y + 1][x + 1]), sums);
      }
      for (std::size_t output = 0; output < kOutputs; ++output) {
        hn::StoreU(sums[output], shorts, &columns[output][x]);
      }
    }
    for (std::size_t output = 0; output < kOutputs; ++output) {
      store_cell_row<kWidth>(columns[output], outputs[output].gain / (kCellSide * kCellSide),
                             outputs[output].map->data() + cell_y * kCellGrid);
    }
  }
}

HWY_INLINE void add_positive(Samples& sum, Samples value) {
  sum = hn::Add(sum, hn::Max(value, hn::Zero(Shorts())));
}

struct Gradient {
  static HWY_INLINE void add(Samples here, Samples left, Samples right, Samples up, Samples down,
                             Samples* sums) {
    const Samples east = hn::Sub(right, left);
    const Samples west = hn::Sub(left, right);
    const Samples south = hn::Sub(down, up);
    const Samples north = hn::Sub(up, down);
    add_positive(sums[0], hn::Sub(east, hn::Abs(south)));
    add_positive(sums[1], hn::Min(east, south));
    add_positive(sums[2], hn::Sub(south, hn::Abs(east)));
    add_positive(sums[3], hn::Min(west, south));
    add_positive(sums[4], hn::Sub(west, hn::Abs(south)));
    add_positive(sums[5], hn::Min(west, north));
    add_positive(sums[6], hn::Sub(north, hn::Abs(east)));
    add_positive(sums[7], hn::Min(east, north));

    // Halved, so that the sum over a cell fits 16 bits.
    const Samples around = hn::Add(hn::Add(left, right), hn::Add(up, down));
    const Samples peak = hn::Sub(hn::Add(here, here), hn::ShiftRight<1>(around));
    add_positive(sums[8], peak);
    add_positive(sums[9], hn::Neg(peak));
    sums[10] = hn::Add(sums[10], here);
  }
};

struct Change {
  static HWY_INLINE void add(Samples here, Samples left, Samples right, Samples up, Samples down,
                             Samples* sums) {
    sums[0] = hn::Add(sums[0], here);
    sums[1] = hn::Add(sums[1], hn::Abs(hn::Sub(right, left)));
    sums[2] = hn::Add(sums[2], hn::Abs(hn::Sub(down, up)));
  }
};

template <int kWidth>
void measure_gradients(const ShortPlane& plane, CellGradients& gradients, CellMap& mean) {
  std::array<Output, 11> outputs;
  for (std::size_t direction = 0; direction < gradients.toward.size(); ++direction) {
    outputs[direction] = {&gradients.toward[direction],
                          direction % 2 == 0 ? 1 : std::numbers::sqrt2_v<float>};
  }
  outputs[8] = {&gradients.peaks, 0.5F};
  outputs[9] = {&gradients.pits, 0.5F};
  outputs[10] = {&mean};
  average_cells<kWidth, Gradient>(plane, outputs);
}

void measure_opponent(const ShortPlane& plane, CellOpponent& opponent) {
  average_cells<kSide / 2, Change>(
      plane,
      std::array{Output{&opponent.mean}, Output{&opponent.change_x}, Output{&opponent.change_y}});
}

}  // namespace

void fill_cells(const ShortPlane& lightness, const Lab& half, Cells& cells) {
  measure_gradients<kSide / 2>(half.lightness, cells.medium, cells.lightness);
  measure_gradients<kSide>(lightness, cells.fine, cells.lightness);
  measure_opponent(half.a, cells.a);
  measure_opponent(half.b, cells.b);
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(fill_cells);

Cells measure_cells(const ShortPlane& lightness, const Lab& half) {
  Cells cells;
  HWY_DYNAMIC_DISPATCH(fill_cells)(lightness, half, cells);
  return cells;
}

}  // namespace sig
#endif
