#include <algorithm>
#include <cmath>
#include <random>

#include "libsig/image/color.hpp"
#include "libsig/image/filters.hpp"
#include "libsig/image/resize.hpp"
#include "libsig/image/warp.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/vector_units.hpp"

using namespace sig;
using namespace sig::copies;

namespace {

FloatPlane noise_plane(int width, int height) {
  std::mt19937 random(width);
  FloatPlane plane(width, height);
  std::generate_n(plane[0], plane.extent(), [&] { return random() % 256; });
  return plane;
}

float clamped_at(const FloatPlane& plane, int x, int y) {
  return plane[std::clamp(y, 0, plane.height() - 1)][std::clamp(x, 0, plane.width() - 1)];
}

float worst_error(const FloatPlane& plane, const auto& expected) {
  float worst = 0;
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) {
      worst = std::max(worst, std::abs(plane[y][x] - expected(x, y)));
    }
  }
  return worst;
}

}  // namespace

TEST_CASE("orientations compose as their maps do") {
  const Point point{1, 2};
  for (Orientation outer = 0; outer < kOrientations; ++outer) {
    CHECK(compose(inverse(outer), outer) == 0);
    for (Orientation inner = 0; inner < kOrientations; ++inner) {
      CHECK((as_affine(compose(outer, inner))(point) - as_affine(outer)(as_affine(inner)(point)))
                .length() == 0);
    }
  }
}

TEST_CASE("the picture kernels equal plain loops") {
  const FloatPlane plane = noise_plane(GENERATE(13, 70), 19);
  on_every_target([&] {
    const auto blurred = [&](int x, int y) {
      float sum = 0;
      float total = 0;
      for (int at = 0; at < 7 * 11; ++at) {
        const int across = at % 7 - 3;
        const int down = at / 7 - 5;
        const float weight = std::exp(-across * across / 2.0F - down * down / 8.0F);
        sum += weight * clamped_at(plane, x + across, y + down);
        total += weight;
      }
      return sum / total;
    };
    CHECK(worst_error(blur(plane, {1, 2}), blurred) < 0.01F);

    const LineFilter across = triangle_filter(1, plane.width(), 9);
    const LineFilter down = triangle_filter(2, 17, 21);
    const auto filtered = [&](int x, int y) {
      float sum = 0;
      for (int at = 0; at < across.taps * down.taps; ++at) {
        const int i = at % across.taps;
        const int j = at / across.taps;
        sum += across.weights[x * across.taps + i] * down.weights[y * down.taps + j] *
               clamped_at(plane, across.first[x] + i, down.first[y] + j);
      }
      return sum;
    };
    CHECK(worst_error(filter(plane, across, down), filtered) < 0.01F);

    const auto shifted = [&](int x, int y) {
      return y + 1 == plane.height()
                 ? kOutside
                 : 0.25F * clamped_at(plane, x, y) + 0.75F * clamped_at(plane, x, y + 1);
    };
    CHECK(worst_error(warp(plane, Affine::scaling({1, 1}, {0, 0.75F}), 12, 19, {0.25F, 0.25F}),
                      shifted) < 0.01F);

    std::size_t highest = 0;
    for (int at = 0; at < (plane.width() - 4) * 15; ++at) {
      const int x = 2 + at / 15;
      const int y = 2 + at % 15;
      int lower = 0;
      for (int other = 0; other < 9; ++other) {
        lower += static_cast<int>(plane[y + other / 3 - 1][x + other % 3 - 1] < plane[y][x]);
      }
      highest += static_cast<std::size_t>(lower == 8 && plane[y][x] > 200);
    }
    CHECK(peaks(plane, 200).size() == highest);
  });
}

TEST_CASE("a thumbnail keeps its picture to within a few levels") {
  const FloatPlane grey = blur(noise_plane(kSide, kSide), {2, 2});
  const LineFilter shrink = triangle_filter(0, kSide, CopyThumbnail::kSide);
  const FloatPlane small = filter(grey, shrink, shrink);
  CHECK(worst_error(decode_thumbnail(encode_thumbnail(grey, {})),
                    [&](int x, int y) { return small[y][x]; }) < 10);
}

TEMPLATE_TEST_CASE("a plane of any kind is cut and halved alike", "", std::uint8_t, std::int16_t,
                   float) {
  const FloatPlane noise = noise_plane(GENERATE(2, 13, 70), 19);
  Plane<TestType> plane(noise.width(), noise.height());
  for (int y = 0; y < plane.height(); ++y) {
    std::copy_n(noise[y], plane.stride(), plane[y]);
  }

  const auto shifted = [&](int x, int y) { return clamped_at(noise, x - 3, y + 5); };
  CHECK(worst_error(plane.cut(-3, 5, 30, 30), shifted) == 0);

  const auto mean = [&](int x, int y) {
    const float sum = noise[2 * y][2 * x] + noise[2 * y][2 * x + 1] + noise[2 * y + 1][2 * x] +
                      noise[2 * y + 1][2 * x + 1];
    return std::is_integral_v<TestType> ? std::round(sum / 4) : sum / 4;
  };
  CHECK(worst_error(plane.halved().to_floats(), mean) == 0);
}

TEST_CASE("the luma of some rows is that of each of their pixels") {
  Picture picture{{45, 7}, std::vector<std::uint8_t>(3 * 45 * 7)};
  std::ranges::generate(picture.rgb, std::mt19937(1));
  const auto of_pixel = [&](int x, int y) { return luma(&picture.rgb[3 * (45 * (y + 2) + x)]); };
  on_every_target([&] { CHECK(worst_error(luma(picture, 2, 5), of_pixel) < 0.001F); });
}

TEST_CASE("least squares finds a line, and leaves a free unknown at zero") {
  NormalEquations<3> equations;
  for (const float x : {-1.0F, 0.5F, 2.0F}) {
    equations.add({1, x, 0}, 3 - 2 * x, 1);
  }
  equations.add({1, 1, 0}, 1000, robust_weight(1000));
  const auto [offset, slope, unconstrained] = equations.solve(1e-6F);
  CHECK(offset == Approx(3));
  CHECK(slope == Approx(-2));
  CHECK(unconstrained == 0);
}
