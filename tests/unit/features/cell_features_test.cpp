#include <cmath>
#include <numbers>

#include "libsig/features/matrix_product.hpp"
#include "libsig/features/region_covariance.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/features/canvas.hpp"

namespace sig {
namespace {

double largest_difference(std::span<const float> one, std::span<const float> other) {
  double largest = 0;
  for (std::size_t at = 0; at < one.size(); ++at) {
    largest = std::max<double>(std::abs(one[at] - other[at]), largest);
  }
  return largest;
}

/// Splits each gradient between its two directions by the law of sines.
CellGradients plain_gradients(const ShortPlane& plane) {
  constexpr double kStep = std::numbers::pi / 4;
  const int side = plane.width();
  const int cell_side = side / kCellGrid;
  const double share = 1.0 / (cell_side * cell_side);
  const auto at = [&](int x, int y) {
    return plane[std::clamp(y, 0, side - 1)][std::clamp(x, 0, side - 1)];
  };
  CellGradients sums{};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const int cell = y / cell_side * kCellGrid + x / cell_side;
      const double east = at(x + 1, y) - at(x - 1, y);
      const double south = at(x, y + 1) - at(x, y - 1);
      const double steps = std::atan2(south, east) / kStep + 8;
      const int first = steps;
      const double length = share * std::hypot(east, south) / std::sin(kStep);
      sums.toward[first % 8][cell] += length * std::sin((first + 1 - steps) * kStep);
      sums.toward[(first + 1) % 8][cell] += length * std::sin((steps - first) * kStep);

      const double peak =
          at(x, y) - (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 4.0;
      (peak > 0 ? sums.peaks : sums.pits)[cell] += share * std::abs(peak);
    }
  }
  return sums;
}

TEST_CASE("every vector target measures cells as a plain loop does") {
  // The checkerboard gives the largest sums that there can be.
  const ShortPlane lightness =
      GENERATE(noise_plane(128, 1), plane_of(128, [](int x, int y) { return (x + y) % 2 * 255; }));
  const Lab half{noise_plane(64, 2), plane_of(64, [](int x, int) { return -3 * x; }),
                 ShortPlane(64, 64)};
  const std::array expected{plain_gradients(lightness), plain_gradients(half.lightness)};
  on_every_target([&] {
    const Cells cells = measure_cells(lightness, half);
    for (const int scale : {0, 1}) {
      const CellGradients& found = scale == 0 ? cells.fine : cells.medium;
      for (int direction = 0; direction < 8; ++direction) {
        CHECK(largest_difference(found.toward[direction], expected[scale].toward[direction]) <
              1e-3);
      }
      CHECK(largest_difference(found.peaks, expected[scale].peaks) < 0.25);
      CHECK(largest_difference(found.pits, expected[scale].pits) < 0.25);
    }
    CHECK(cells.a.mean[1] == -3 * 5.5F);
    CHECK(cells.a.change_x[1] == 6);
    CHECK(cells.a.change_y[1] == 0);
  });
}

TEST_CASE("every vector target multiplies matrices as a plain loop does") {
  const std::size_t width = GENERATE(8, 24, 40);
  constexpr std::size_t kRows = 7;
  constexpr std::size_t kLeftWidth = 16;
  const ShortPlane numbers = noise_plane(32, 3);
  const std::vector<float> left(numbers[0], numbers[0] + kRows * kLeftWidth);
  const std::vector<float> right(numbers[10], numbers[10] + kRows * width);
  std::vector<float> expected(kLeftWidth * width);
  for (std::size_t at = 0; at < expected.size(); ++at) {
    for (std::size_t row = 0; row < kRows; ++row) {
      expected[at] += left[row * kLeftWidth + at / width] * right[row * width + at % width];
    }
  }
  on_every_target([&] {
    std::vector<float> product(expected.size(), -1);
    transposed_product(left, right, kRows, product);
    CHECK(product == expected);
  });
}

TEST_CASE("a matrix's product with itself is the same by the symmetric short cut") {
  constexpr std::size_t kRows = 13;
  std::mt19937 random(2);
  for (const std::size_t width : {8, 24, 40}) {
    std::vector<float> matrix(kRows * width);
    std::ranges::generate(matrix, [&] { return static_cast<int>(random() % 19) - 9; });

    on_every_target([&] {
      std::vector<float> expected(width * width);
      transposed_product(matrix, matrix, kRows, expected);
      std::vector<float> product(expected.size(), -1);
      transposed_square(matrix, kRows, product);
      CHECK(product == expected);
    });
  }
}

CellFeatures traits_of(const Picture& picture) {
  const Lab lab = to_lab(picture);
  return cell_features(measure_cells(lab.lightness, halved(lab)));
}

TEST_CASE("in a mirror, even features stay and odd ones change their sign") {
  const CellFeatures features = traits_of(discs(1));
  const CellFeatures mirrored = traits_of(discs(1, true));
  const auto turned_back = [](const CellMap& map, float sign) {
    CellMap turned;
    for (int cell = 0; cell < kCells; ++cell) {
      turned[cell] = sign * map[cell ^ (kCellGrid - 1)];
    }
    return turned;
  };
  for (int feature = 0; feature < kEvenFeatures; ++feature) {
    CHECK(largest_difference(features.even[feature], turned_back(mirrored.even[feature], 1)) <
          1e-4);
  }
  for (int feature = 0; feature < kOddFeatures; ++feature) {
    CHECK(largest_difference(features.odd[feature], turned_back(mirrored.odd[feature], -1)) < 1e-4);
    CHECK(largest_difference(features.odd[feature], CellMap{}) > 0.1);
  }
  CHECK(std::ranges::count(features.even.back(), 1) == kCells);
}

TEST_CASE("the region covariance grows by one when a feature's area doubles") {
  CellBasis identity{};
  identity.odd[0] = identity.odd[kOddFeatures + 1] = 1;
  const auto of_area = [&](int cells) {
    CellFeatures features{};
    std::fill_n(features.odd[0].begin(), cells, 100);
    std::fill_n(features.odd[1].rbegin(), 64, 100);
    return region_covariance(features, identity);
  };
  constexpr int kFirstOdd = kEvenFeatures * (kEvenFeatures + 1) / 2;
  CHECK(of_area(8)[kFirstOdd] - of_area(4)[kFirstOdd] == Approx(1).margin(0.05));
  CHECK(of_area(32)[kFirstOdd] - of_area(4)[kFirstOdd] == Approx(3).margin(0.1));
  // The two features never occur together, and the second does not change.
  CHECK(of_area(32)[kFirstOdd + 1] == 0);
  CHECK(of_area(32)[kFirstOdd + kOddFeatures] == of_area(4)[kFirstOdd + kOddFeatures]);
}

}  // namespace
}  // namespace sig
