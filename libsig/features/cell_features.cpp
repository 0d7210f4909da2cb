#include "libsig/features/cell_features.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sig {
namespace {

// The gains below bring each feature to about the spread of the square root of a gradient. They
// need not be exact: the features are partly whitened before use.

/// Six hues 60 degrees apart, from pinkish red, as directions in a and b.
constexpr std::array<std::array<float, 2>, 6> kHues{{{0.955F, 0.296F},
                                                     {0.222F, 0.975F},
                                                     {-0.734F, 0.680F},
                                                     {-0.955F, -0.296F},
                                                     {-0.222F, -0.975F},
                                                     {0.734F, -0.680F}}};

/// The cosine of the angle from a hue at which a colour stops counting as that hue.
constexpr float kHueReach = 0.7F;

constexpr float kHalfRoot = 1 / std::numbers::sqrt2_v<float>;

/// Fills features one after another, each from a function of the cell.
class FeatureWriter {
 public:
  explicit FeatureWriter(std::span<CellMap> features) : next_(features.begin()) {}

  template <typename Function>
  const CellMap& add(Function value_at) {
    CellMap values;
    for (int cell = 0; cell < kCells; ++cell) {
      values[cell] = value_at(cell);
    }
    return *next_++ = values;
  }

  const CellMap& add_root(const CellMap& map) {
    return add([&](int cell) { return std::sqrt(map[cell]); });
  }

 private:
  std::span<CellMap>::iterator next_;
};

/// Two measures that trade places in a mirror make an even feature and an odd one.
void add_mirror_pair(const CellMap& one, const CellMap& other, FeatureWriter& even,
                     FeatureWriter& odd) {
  const CellMap& sum = even.add(
      [&](int cell) { return kHalfRoot * (std::sqrt(one[cell]) + std::sqrt(other[cell])); });
  odd.add([&](int cell) { return 2 * kHalfRoot * std::sqrt(one[cell]) - sum[cell]; });
}

CellMap added(const CellMap& one, const CellMap& other) {
  CellMap sum;
  std::ranges::transform(one, other, sum.begin(), std::plus());
  return sum;
}

void add_gradients(const CellGradients& gradients, FeatureWriter& even, FeatureWriter& odd) {
  const auto& toward = gradients.toward;
  even.add_root(toward[2]);
  even.add_root(toward[6]);
  even.add_root(gradients.peaks);
  even.add_root(gradients.pits);
  add_mirror_pair(toward[0], toward[4], even, odd);
  add_mirror_pair(toward[1], toward[3], even, odd);
  add_mirror_pair(toward[7], toward[5], even, odd);
}

/// Lines have a gradient each way.
void add_lines(const CellGradients& gradients, FeatureWriter& even, FeatureWriter& odd) {
  const auto& toward = gradients.toward;
  even.add_root(added(toward[0], toward[4]));
  even.add_root(added(toward[2], toward[6]));
  add_mirror_pair(added(toward[1], toward[5]), added(toward[3], toward[7]), even, odd);
}

const CellMap& add_opponent(const CellOpponent& opponent, FeatureWriter& even) {
  even.add_root(opponent.change_x);
  even.add_root(opponent.change_y);
  return even.add([&](int cell) {
    return 0.8F * opponent.mean[cell] / std::sqrt(std::abs(opponent.mean[cell]) + 10);
  });
}

/// High only while `value` is within about `width` of zero. Such features single out the black,
/// white, grey and flat areas, which no linear one can.
float nearness(float value, float width) {
  return 3 * width * width / (width * width + value * value);
}

void add_hues(const Cells& cells, FeatureWriter& even) {
  const CellMap& a = cells.a.mean;
  const CellMap& b = cells.b.mean;
  CellMap chroma;
  for (int cell = 0; cell < kCells; ++cell) {
    chroma[cell] = std::sqrt(a[cell] * a[cell] + b[cell] * b[cell]);
  }
  even.add([&](int cell) { return nearness(chroma[cell], 6); });
  for (const std::array<float, 2>& hue : kHues) {
    even.add([&](int cell) {
      const float excess = a[cell] * hue[0] + b[cell] * hue[1] - kHueReach * chroma[cell];
      return 0.6F * std::sqrt(1 + (excess + std::abs(excess)) / 2);
    });
  }
}

/// Half the step from the cell above to the cell below.
void add_downward_step(const CellMap& map, FeatureWriter& even) {
  CellMap above = map;
  CellMap below = map;
  std::copy(map.begin(), map.end() - kCellGrid, above.begin() + kCellGrid);
  std::copy(map.begin() + kCellGrid, map.end(), below.begin());
  even.add([&](int cell) { return (below[cell] - above[cell]) / 2; });
}

/// From -1 to 1.
float place_on_grid(int index) {
  return index * (2.0F / (kCellGrid - 1)) - 1;
}

}  // namespace

CellFeatures cell_features(const Cells& cells) {
  CellFeatures features;
  FeatureWriter even(features.even);
  FeatureWriter odd(features.odd);

  add_gradients(cells.fine, even, odd);
  add_gradients(cells.medium, even, odd);
  add_lines(cells.fine, even, odd);

  const CellMap& lightness = even.add([&](int cell) { return cells.lightness[cell] / 40; });
  add_opponent(cells.a, even);
  const CellMap& yellowness = add_opponent(cells.b, even);
  add_hues(cells, even);

  CellMap detail = added(cells.fine.peaks, cells.fine.pits);
  for (const CellMap& direction : cells.fine.toward) {
    detail = added(detail, direction);
  }
  even.add([&](int cell) { return nearness(detail[cell], 2.5F); });
  even.add([&](int cell) { return nearness(cells.lightness[cell], 20); });
  even.add([&](int cell) { return nearness(255 - cells.lightness[cell], 20); });

  std::ranges::transform(detail, detail.begin(), [](float value) { return std::sqrt(value); });
  add_downward_step(detail, even);
  add_downward_step(lightness, even);
  add_downward_step(yellowness, even);

  even.add([](int cell) { return place_on_grid(cell / kCellGrid); });
  even.add([](int cell) { return 1.4F * std::abs(place_on_grid(cell % kCellGrid)); });
  odd.add([](int cell) { return 0.5F * place_on_grid(cell % kCellGrid); });
  even.add([](int) { return 1.0F; });
  return features;
}

}  // namespace sig
