#include <algorithm>
#include <cmath>
#include <random>

#include "libsig/decode/orientation.hpp"
#include "libsig/image/ground.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/decode/drawn_files.hpp"

namespace {

/// RGBA with a band of `level` across its middle third, and nothing else.
drawn::Bytes band(sig::Size size, std::uint8_t level) {
  drawn::Bytes samples(std::size_t{4} * size.width * size.height);
  for (std::size_t start = samples.size() / 3; start < 2 * samples.size() / 3; start += 4) {
    std::fill_n(&samples[start], 3, level);
    samples[start + 3] = 255;
  }
  return samples;
}

}  // namespace

TEST_CASE("A decoded picture can be laid on any ground") {
  std::mt19937 random(5);
  for (int round = 0; round < 40; ++round) {
    const auto side = [&] { return static_cast<std::uint32_t>(1 + random() % 300); };
    const sig::Size size{side(), side()};
    const auto level = [&] { return static_cast<std::uint8_t>(random()); };
    const sig::Srgb ground{level(), level(), level()};

    drawn::Bytes samples;
    sig::Picture expected{size, {}};
    for (std::uint32_t row = 0; row < size.height; ++row) {
      const bool is_opaque = row > 0 && random() % 3 != 0;
      for (std::uint32_t column = 0; column < size.width; ++column) {
        const std::uint8_t alpha = is_opaque ? 255 : level() / 2;
        for (const std::uint8_t under : ground) {
          samples.push_back(level());
          expected.rgb.push_back(std::lround(std::lerp(under, samples.back(), alpha / 255.0)));
        }
        samples.push_back(alpha);
      }
    }

    const drawn::PngOptions options{4, round % 3 == 0 ? 16 : 8, round % 2 == 0};
    const sig::Picture picture = drawn::decode(drawn::png(size, samples, options))->picture;
    // Shrinking overshoots at edges, and that is cut off.
    const double tolerance = picture.size == size ? 0.6 : 3;
    CAPTURE(round, size.width, size.height);
    REQUIRE(drawn::difference(sig::flattened(picture, ground),
                              sig::resample(expected, picture.size)) < tolerance);
  }
}

TEST_CASE("An alpha channel that is opaque throughout is dropped") {
  const sig::Size size{40, 30};
  const drawn::Bytes samples(std::size_t{4} * size.width * size.height, 255);
  CHECK(drawn::decode(drawn::png(size, samples, {.channels = 4}))->picture.alpha.empty());
}

TEST_CASE("White artwork lies on black, and other artwork on white") {
  const sig::Size size{60, 60};
  for (const std::uint8_t level : {0, 128, 200, 240, 255}) {
    const sig::Picture picture =
        drawn::decode(drawn::png(size, band(size, level), {.channels = 4}))->picture;
    CHECK(picture.ground == (level >= 240 ? sig::kBlack : sig::kWhite));
    CHECK(picture.rgb.front() == picture.ground);
    CHECK(picture.rgb[picture.rgb.size() / 2] == level);
  }
}

TEST_CASE("Alpha is turned and resampled with its picture") {
  std::minstd_rand random(1);
  sig::Picture picture{{13, 7}, {}};
  while (picture.alpha.size() < std::size_t{13} * 7) {
    picture.alpha.push_back(random());
    picture.rgb.insert(picture.rgb.end(), 3, picture.alpha.back());
  }

  for (int orientation = 1; orientation <= 8; ++orientation) {
    const sig::Picture turned = sig::resample(sig::upright(picture, orientation), {5, 9});
    REQUIRE(turned.alpha.size() == 45);
    for (std::size_t pixel = 0; pixel < turned.alpha.size(); ++pixel) {
      REQUIRE(std::abs(turned.alpha[pixel] - turned.rgb[3 * pixel]) <= 1);
    }
  }
}
