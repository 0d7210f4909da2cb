#include "libsig/match/copies/full_size/full_size_check.hpp"

#include <algorithm>
#include <random>

#include "libsig/image/color.hpp"
#include "libsig/match/copies/full_size/levels.hpp"
#include "libsig/match/copies/full_size/regression.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/vector_units.hpp"

namespace {

using sig::Affine;

/// Rows of glyphs, each five strokes that its seed chooses. `changed` is drawn from another seed.
sig::Picture sheet_of_glyphs(sig::Size size, int changed = -1) {
  constexpr std::uint32_t kPitch = 18;
  sig::Picture sheet{size, std::vector<std::uint8_t>(3 * size.width * size.height, 255)};
  int glyph = 0;
  for (std::uint32_t top = 0; top + kPitch <= size.height; top += 2 * kPitch) {
    for (std::uint32_t left = 0; left + kPitch <= size.width; left += kPitch, ++glyph) {
      std::mt19937 random(glyph == changed ? glyph + 100'000 : glyph);
      for (int stroke = 0; stroke < 5; ++stroke) {
        const bool upright = random() % 2 == 0;
        const std::uint32_t x = left + random() % 9;
        const std::uint32_t y = top + random() % 9;
        for (std::uint32_t line = 0; line < (upright ? 8 : 2); ++line) {
          std::fill_n(&sheet.rgb[3 * ((y + line) * size.width + x)], 3 * (upright ? 2 : 8), 0);
        }
      }
    }
  }
  return sheet;
}

sig::Pyramid pyramid_of(const sig::Picture& picture) {
  return {picture.size,
          sig::Pyramid::pack({picture, picture.size, sig::Format::kPng, 100}, picture.size)};
}

sig::Picture noise_picture(sig::Size size, unsigned seed) {
  std::mt19937 random(seed);
  sig::Picture picture{size, std::vector<std::uint8_t>(3 * size.width * size.height)};
  std::ranges::generate(picture.rgb,
                        [&] { return random() % 2 == 0 ? random() : random() % 2 * 255; });
  return picture;
}

}  // namespace

TEST_CASE("a pyramid has its picture's greys, and its colours at any level") {
  const sig::Size size = GENERATE(sig::Size{37, 21}, sig::Size{333, 201}, sig::Size{1001, 643});
  const sig::Picture picture = noise_picture(size, 1);
  const sig::Pyramid pyramid = pyramid_of(picture);
  float worst = 0;
  for (std::size_t at = 0; at < picture.rgb.size() / 3; ++at) {
    worst = std::max(worst, std::abs(pyramid.greys()[0][0][at] - sig::luma(&picture.rgb[3 * at])));
  }
  CHECK(worst < 0.52F);

  const int side = 1 << pyramid.color_level();
  int furthest = 0;
  for (int y = 0; y < pyramid.blue().height(); ++y) {
    for (int x = 0; x < pyramid.blue().width(); ++x) {
      const auto [blue, red] =
          sig::mean_chroma(picture, {x * side, y * side}, {(x + 1) * side, (y + 1) * side}, 1);
      furthest = std::max(
          {furthest, std::abs(pyramid.blue()[y][x] - blue), std::abs(pyramid.red()[y][x] - red)});
    }
  }
  CHECK(furthest <= 1);
}

TEST_CASE("the loops over a layer give what plain ones give, at any place and size") {
  std::mt19937 random(1);
  sig::BytePlane plane(200, 40);
  std::ranges::generate(plane.samples(),
                        [&] { return 100 + random() % (random() % 90 == 0 ? 60 : 9); });
  const auto span_of = [&](sig::Pixel begin, sig::Pixel end) {
    int darkest = UINT8_MAX;
    int lightest = 0;
    for (int y = begin.y; y < end.y; ++y) {
      darkest = std::min<int>(darkest, *std::min_element(plane[y] + begin.x, plane[y] + end.x));
      lightest = std::max<int>(lightest, *std::max_element(plane[y] + begin.x, plane[y] + end.x));
    }
    return lightest - darkest;
  };
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };

  on_every_target([&] {
    for (int round = 0; round < 200; ++round) {
      const sig::Pixel begin{below(200), below(40)};
      const sig::Pixel end{begin.x + 1 + below(200 - begin.x), begin.y + 1 + below(40 - begin.y)};
      REQUIRE(sig::copies::spans_more_than(span_of(begin, end) - 1, plane, begin, end));
      REQUIRE(!sig::copies::spans_more_than(span_of(begin, end), plane, begin, end));
      int cells = 0;
      for (int y = begin.y; y + 8 <= end.y; y += 8) {
        for (int x = begin.x; x + 8 <= end.x; x += 8) {
          cells += static_cast<int>(span_of({x, y}, {x + 8, y + 8}) > 24);
        }
      }
      REQUIRE(sig::copies::count_cells_spanning_more_than(24, plane, begin, end) == cells);

      const sig::Pixel corner{below(260) - 50, below(60) - 15};
      const sig::Pixel size{1 + below(100), 1 + below(20)};
      const auto kernel = sig::BlurKernel::gaussian(0.3F + 0.3F * below(4));
      const sig::FloatPlane found = sig::copies::blurred_cut(plane, corner, size, kernel);
      const sig::FloatPlane expected =
          blur(plane.cut(corner.x, corner.y, size.x, size.y), kernel, kernel);
      REQUIRE(std::ranges::equal(found.samples(), expected.samples(),
                                 [](float a, float b) { return std::abs(a - b) < 0.001F; }));
    }
  });
}

TEST_CASE("what is left in a square is the difference less what the regressors explain") {
  using namespace sig::copies;
  const sig::Pyramid first = pyramid_of(noise_picture({45, 50}, 1));
  const sig::Pyramid second = pyramid_of(noise_picture({45, 50}, 2));
  const Regressors amounts{0.1F, -0.2F, 0.3F, 0.15F, 0.4F, -0.3F, 0.2F, -0.1F};
  on_every_target([&] {
    const Patch patch({first, second}, first.greys()[0], {});
    for (const sig::Pixel corner : {sig::Pixel{0, 0}, sig::Pixel{32, 32}}) {
      std::vector<Observation> seen;
      observe(patch, corner, Differences::kSide, 1, seen);
      const Differences differences(patch, corner, amounts);
      float worst = 0;
      float peak = 0;
      auto next = seen.begin();
      for (int y = corner.y; y < corner.y + Differences::kSide; ++y) {
        for (int x = corner.x; x < corner.x + Differences::kSide; ++x) {
          const bool is_shared = x < 45 && y < 50;
          const float expected = is_shared ? next->difference - next->explained_by(amounts) : 0;
          next += is_shared ? 1 : 0;
          worst = std::max(worst, std::abs(*differences.at(x, y) - expected));
          peak = std::max(peak, std::abs(expected));
        }
      }
      CHECK(worst < 0.001F);
      CHECK(std::abs(differences.peak - peak) < 0.001F);
    }
  });
}

TEST_CASE("a changed glyph is found anywhere, in a smaller copy that lies a little off") {
  constexpr sig::Size kSheet{540, 396};
  const sig::Pyramid sheet = pyramid_of(sheet_of_glyphs(kSheet));
  std::mt19937 random(1);
  std::uniform_real_distribution<float> error(-0.003F, 0.003F);
  // The corners first.
  for (const int glyph : {0, 29, 300, 329, 77, 164, 251}) {
    const sig::Size size{400 + static_cast<std::uint32_t>(random() % 100), 330};
    const sig::Doubt doubt{{1 + error(random), 0, error(random), 0, 1, error(random)}, {}, true};
    const auto check_files = [&](int changed) {
      return sig::check_full_size(
          sheet, pyramid_of(sig::resample(sheet_of_glyphs(kSheet, changed), size)), doubt);
    };
    INFO("glyph " << glyph);
    CHECK(check_files(-1).is_same);
    const sig::Findings findings = check_files(glyph);
    CHECK(!findings.is_same);
    CHECK(std::abs(findings.zone % sig::kZonesASide - glyph % 30 * sig::kZonesASide / 30) <= 1);
  }
}

TEST_CASE("pyramids of any shape are safe to compare under any map, and noise is like nothing") {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> unit(-1, 1);
  const auto noise = [&] {
    const auto side = [&] {
      return 1 + static_cast<std::uint32_t>(random() % (2 << random() % 9));
    };
    sig::Picture picture{{side(), side()}, {}};
    picture.rgb.resize(3 * picture.size.width * picture.size.height);
    std::ranges::generate(picture.rgb, [&] { return random() % 2 * 255; });
    return pyramid_of(picture);
  };
  const auto map = [&] {
    const float zoom = std::exp2(6 * unit(random));
    return Affine{zoom * unit(random), unit(random), unit(random),
                  unit(random),        unit(random), unit(random)};
  };

  for (int round = 0; round < 300; ++round) {
    sig::check_full_size(noise(), noise(), {map(), {map(), std::nullopt}, round % 2 == 0});
    const sig::Pyramid picture = noise();
    const sig::Pyramid::Layer& layer = picture.greys().front();
    // Icons are compared as they stand, whatever the map.
    if (std::min(layer.width(), layer.height()) > 32 &&
        std::max(layer.width(), layer.height()) > 64) {
      CHECK(sig::check_full_size(picture, picture, {}).is_same);
      CHECK(!sig::check_full_size(picture, picture, {Affine::scaling({-1, 1}), {}}).is_same);
    }
  }
}
