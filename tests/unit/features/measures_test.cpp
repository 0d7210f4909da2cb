#include <cmath>
#include <numeric>

#include "libsig/features/features.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/features/canvas.hpp"

namespace sig {
namespace {

/// The CIE's formulas, in double precision.
std::array<double, 3> exact_lab(const std::uint8_t* rgb) {
  const auto linear = [&](int channel) {
    const double coded = rgb[channel] / 255.0;
    return coded > 0.04045 ? std::pow((coded + 0.055) / 1.055, 2.4) : coded / 12.92;
  };
  const auto f = [&](double red, double green, double blue, double white) {
    const double t = (red * linear(0) + green * linear(1) + blue * linear(2)) / white;
    return t > 216 / 24389.0 ? std::cbrt(t) : (24389 / 27.0 * t + 16) / 116;
  };
  const double x = f(0.4124564, 0.3575761, 0.1804375, 0.95047);
  const double y = f(0.2126729, 0.7151522, 0.0721750, 1);
  const double z = f(0.0193339, 0.1191920, 0.9503041, 1.08883);
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

TEST_CASE("Lab is within one unit of the CIE's formulas") {
  const std::array<std::uint8_t, 3> red{255, 0, 0};
  REQUIRE(exact_lab(red.data())[0] == Approx(53.24).margin(0.01));
  REQUIRE(exact_lab(red.data())[1] == Approx(80.09).margin(0.01));

  std::mt19937 random(1);
  const Picture picture = picture_of([&](int x, int y) {
    const auto any = [&] { return static_cast<int>(random() % (y < 32 ? 40 : 256)); };
    return y < 2 ? Rgb{128 * y + x, 128 * y + x, 128 * y + x} : Rgb{any(), any(), any()};
  });
  on_every_target([&] {
    const Lab lab = to_lab(picture);
    double worst = 0;
    for (std::size_t at = 0; at < kSide * kSide; ++at) {
      const auto [lightness, a, b] = exact_lab(&picture.rgb[3 * at]);
      worst = std::max({worst, std::abs(lab.lightness[0][at] / kLabScale - lightness),
                        std::abs(lab.a[0][at] / kLabScale - a),
                        std::abs(lab.b[0][at] / kLabScale - b)});
    }
    CHECK(worst < 1);
    CHECK(lab.lightness[0][0] == 0);
    CHECK(lab.lightness[0][255] == 255);
    CHECK(lab.a[0][100] == 0);
  });
  CHECK_THROWS(to_lab(Picture{{1, 1}, {0, 0, 0}}));
}

/// The inverse of the 5/3 transform, as JPEG 2000 gives it, for `half` pairs of coefficients.
std::vector<int> unlift(int half, auto smooth, auto detail) {
  std::vector<int> samples(2 * half);
  for (int at = 0; at < half; ++at) {
    samples[2 * at] = smooth(at) - std::floor((detail(std::max(at - 1, 0)) + detail(at) + 2) / 4.0);
  }
  for (int at = 0; at < half; ++at) {
    const int next = samples[2 * std::min(at + 1, half - 1)];
    samples[2 * at + 1] = detail(at) + std::floor((samples[2 * at] + next) / 2.0);
  }
  return samples;
}

TEST_CASE("each level of the lifting wavelet can be undone exactly") {
  const ShortPlane plane = noise_plane(32, 1);
  const Wavelet wavelet = lifting_wavelet(plane);
  for (int level = 0; level < kWaveletLevels; ++level) {
    const Bands& bands = wavelet[level];
    const int half = bands.smooth.width();
    REQUIRE(half == 16 >> level);
    const auto row = [&](const ShortPlane& low, const ShortPlane& high, int y) {
      return unlift(
          half, [&](int x) { return low[y][x]; }, [&](int x) { return high[y][x]; });
    };
    const ShortPlane restored = plane_of(2 * half, [&](int x, int y) {
      return unlift(
          half, [&](int at) { return row(bands.smooth, bands.vertical, at)[x]; },
          [&](int at) { return row(bands.horizontal, bands.diagonal, at)[x]; })[y];
    });
    CHECK(std::ranges::equal(restored.samples(),
                             (level == 0 ? plane : wavelet[level - 1].smooth).samples()));
  }
}

TEST_CASE("the finest stripes have all their energy in one band") {
  const Wavelet stripes = lifting_wavelet(plane_of(32, [](int x, int) { return x % 2 * 10; }));
  const WaveletEnergy energy = wavelet_energy(stripes);
  CHECK(energy[0].vertical.energy == 100);
  CHECK(energy[0].vertical.magnitude == 10);
  CHECK(energy[0].vertical.skew == 1000);
  CHECK(energy[0].horizontal.energy + energy[0].diagonal.energy + energy[1].vertical.energy == 0);

  const Wavelet opposite = lifting_wavelet(plane_of(32, [](int x, int) { return x % 2 * -3; }));
  CHECK(detail_correlation(stripes[0], opposite[0]) == Approx(-1));
  // A Bernoulli distribution's skewness is (1 - 2p) / sqrt(p (1 - p)).
  CHECK(sample_skewness(plane_of(8, [](int x, int) { return x < 2 ? 100 : 0; })) ==
        Approx(0.5 / std::sqrt(0.25 * 0.75)));
}

TEST_CASE("the Haar magnitude is the length of the LH and HL coefficients") {
  // The block 0 3 / 4 7 has LH = (0 - 3 + 4 - 7) / 2 and HL = (0 + 3 - 4 - 7) / 2.
  const HaarMagnitude means = haar_magnitude(
      plane_of(32, [](int x, int y) { return x < 6 && y < 4 ? 3 * (x % 2) + 4 * (y % 2) : 9; }));
  CHECK(means[0] == Approx(5));
  CHECK(means[1] == Approx(2.5));
  CHECK(std::reduce(means.begin() + 2, means.end()) == 0);
}

TEST_CASE("GLCM properties are those of Haralick's worked example") {
  constexpr int kExample[4][4] = {{0, 0, 1, 1}, {0, 0, 1, 1}, {0, 2, 2, 2}, {2, 2, 3, 3}};
  const Cooccurrences blocks = cooccurrences(plane_of(
      8, [&](int x, int y) { return x >= 4 && y < 4 ? 16 * kExample[y][x - 4] + 5 : 200; }));

  // By hand from the matrices, whose rows are, at 0 degrees: 4 2 1 0, 2 4 0 0, 1 0 6 1, 0 0 1 2.
  const auto& [level, rising, upright, falling] = blocks[1];
  CHECK(level.contrast == Approx(14 / 24.0));
  CHECK(level.energy == Approx(84 / 576.0));
  CHECK(level.homogeneity == Approx((16 + 6 / 2.0 + 2 / 3.0) / 24).epsilon(1e-4));
  CHECK(level.correlation == Approx((58 * 24 - 31 * 31) / (65 * 24.0 - 31 * 31)));
  CHECK(rising.contrast == Approx(8 / 18.0));
  CHECK(upright.contrast == Approx(24 / 24.0));
  CHECK(falling.contrast == Approx(32 / 18.0));

  const Cooccurrence& flat = blocks[2][0];
  CHECK(std::array{flat.contrast, flat.correlation, flat.energy, flat.homogeneity} ==
        std::array<float, 4>{0, 1, 1, 1});
}

TEST_CASE("the edge histogram has the standard's local, global and semi-global bins") {
  // Top left, top right, bottom left, bottom right. The last two lie on both sides of the
  // threshold.
  constexpr int kBlocks[7][4] = {{0, 50, 0, 50},   {0, 0, 50, 50}, {0, 25, 25, 50}, {25, 0, 50, 25},
                                 {0, 255, 255, 0}, {0, 5, 0, 5},   {0, 6, 0, 6}};
  const EdgeHistogram edges = edge_histogram(plane_of(128, [&](int x, int y) {
    const int sub_image = y / 32 * 4 + x / 32;
    const bool filled = sub_image < 7 && (sub_image != 6 || y % 32 < 8);
    return filled ? kBlocks[sub_image][y % 2 * 2 + x % 2] : 0;
  }));

  for (int type = 0; type < 5; ++type) {
    EdgeShares only{};
    only[type] = 1;
    CHECK(edges.local[type] == only);
  }
  CHECK(edges.local[5] == EdgeShares{});
  CHECK(edges.local[6] == EdgeShares{0.25, 0, 0, 0, 0});
  CHECK(edges.global == EdgeShares{1.25 / 16, 0.0625, 0.0625, 0.0625, 0.0625});
  CHECK(edges.semi_global[0] == EdgeShares{0.25, 0, 0, 0, 0.25});
  CHECK(edges.semi_global[4] == EdgeShares{0.25, 0.25, 0.25, 0.25, 0});
  CHECK(edges.semi_global[9] == EdgeShares{0.0625, 0, 0.25, 0.25, 0});
  CHECK(edges.semi_global[12] == EdgeShares{0.0625, 0, 0, 0, 0});
}

ShortPlane outlined(auto is_inside) {
  return plane_of(64, [&](int x, int y) { return is_inside(x - 31.5, y - 31.5) ? 200 : 0; });
}

TEST_CASE("each outline is one contour, as long as its perimeter") {
  const Contours contours = find_contours(outlined([](double x, double y) {
    return (std::abs(x + 14) < 10 && std::abs(y) < 10) || (std::abs(x - 15) < 5 && std::abs(y) < 5);
  }));
  CHECK(contours.lengths == std::vector{4 * 20 - 4, 4 * 10 - 4});
  CHECK(find_contours(plane_of(64, [](int x, int) { return 4 * x; })).points.empty());
}

TEST_CASE("a disc, a square and a bar are told apart by their shape") {
  const auto shape_of = [](auto is_inside, Size size = {100, 100}) {
    return measure_shape(find_contours(outlined(is_inside)), size);
  };
  const auto round = [](double x, double y) { return std::hypot(x, y) < 20; };
  const Shape disc = shape_of(round);
  CHECK(disc.circling > 0.95);
  CHECK(disc.rings[2] == Approx(1));
  CHECK(disc.elongation + disc.parallel + disc.square < 0.25);
  CHECK(disc.mirror_symmetry == Approx(1));
  CHECK(shape_of(round, {300, 100}).elongation == Approx(0.8).margin(0.01));

  const Shape square = shape_of([](double x, double y) { return std::max(x * x, y * y) < 400; });
  CHECK(square.square > 0.9);
  CHECK(square.directions[0] + square.directions[2] > 0.95);

  const Shape bar = shape_of([](double x, double y) { return std::abs(x - y) < 6; });
  CHECK(bar.slant > 0.9);
  CHECK(bar.parallel > 0.95);
  CHECK(bar.directions[3] > 0.95);
}

TEST_CASE("colours are counted under their names, and in their bins") {
  const Lab lab = to_lab(picture_of([](int, int y) {
    return y < 32 ? Rgb{30, 60, 220} : y < 64 ? Rgb{220, 20, 20} : Rgb{0, 0, 0};
  }));
  const Palette palette = measure_palette(halved(halved(halved(lab))));
  CHECK(palette.blue == 0.25);
  CHECK(palette.red == 0.25);
  CHECK(palette.black == 0.5);
  CHECK(palette.green + palette.white + palette.yellow == 0);
  CHECK(palette.top.b < -60);

  const ColorHistogram histogram = color_histogram(halved(halved(lab)));
  CHECK(std::reduce(histogram.begin(), histogram.end()) == Approx(1));
  CHECK(histogram[3 * kOpponentBins + 3] == Approx(0.5));
}

}  // namespace
}  // namespace sig
