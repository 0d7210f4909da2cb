#include "libsig/match/copies/full_size/full_size_check.hpp"

#include <algorithm>
#include <random>

#include "tests/unit/catch.hpp"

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

sig::Pyramid closeup_from(const sig::Picture& picture) {
  return {picture.size,
          sig::Pyramid::pack({picture, picture.size, sig::Format::kPng, 100}, picture.size)};
}

}  // namespace

TEST_CASE("a changed glyph is found anywhere, in a smaller copy that lies a little off") {
  constexpr sig::Size kSheet{540, 396};
  const sig::Pyramid sheet = closeup_from(sheet_of_glyphs(kSheet));
  std::mt19937 random(1);
  std::uniform_real_distribution<float> error(-0.003F, 0.003F);
  // The corners first.
  for (const int glyph : {0, 29, 300, 329, 77, 164, 251}) {
    const sig::Size size{400 + static_cast<std::uint32_t>(random() % 100), 330};
    const sig::Doubt doubt{{1 + error(random), 0, error(random), 0, 1, error(random)}, {}, true};
    const auto check_files = [&](int changed) {
      return sig::check_full_size(
          sheet, closeup_from(sig::resample(sheet_of_glyphs(kSheet, changed), size)), doubt);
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
    return closeup_from(picture);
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
