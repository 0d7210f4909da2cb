#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

// Needs <cstdio> first.
#include <jpeglib.h>

#include "libsig/match/copies/derivation/files.hpp"
#include "libsig/match/copies/derivation/tiles.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/vector_units.hpp"

using namespace sig;

namespace {

std::uint8_t* pixel_at(Picture& picture, std::size_t x, std::size_t y) {
  return &picture.rgb[3 * (y * picture.size.width + x)];
}

/// Adds what `change` gives for each level, in a rectangle.
Picture edited(Picture picture, Pixel corner, Size size, const auto& change) {
  for (std::uint32_t y = corner.y; y < std::min(corner.y + size.height, picture.size.height); ++y) {
    for (std::uint32_t x = corner.x; x < std::min(corner.x + size.width, picture.size.width); ++x) {
      for (std::uint8_t& level : std::span(pixel_at(picture, x, y), 3)) {
        level =
            static_cast<std::uint8_t>(std::clamp<long>(std::lround(level + change(level)), 0, 255));
      }
    }
  }
  return picture;
}

Picture grainy(const Picture& picture, unsigned seed, float sigma) {
  std::mt19937 random(seed);
  std::normal_distribution<float> noise(0, sigma);
  return edited(picture, {}, picture.size, [&](int /*level*/) { return noise(random); });
}

/// Smooth colours under patches of light and shade, some of them clipped.
Picture scene(unsigned seed, Size size = {301, 203}) {
  std::mt19937 random(seed);
  Picture colors{{5, 4}, std::vector<std::uint8_t>(60)};
  std::ranges::generate(colors.rgb, [&] { return 60 + random() % 140; });
  Picture picture = resample(colors, size);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  for (int patch = 0; patch < 50; ++patch) {
    const Pixel corner{static_cast<int>(below(size.width)), static_cast<int>(below(size.height))};
    const Size extent{below(size.width / 5 + 1), below(size.height / 5 + 1)};
    const int step = static_cast<int>(below(160)) - 80;
    picture = edited(std::move(picture), corner, extent, [&](int /*level*/) { return step; });
  }
  return grainy(picture, seed, 2);
}

/// A JPEG file in memory.
class Jpeg {
 public:
  Jpeg(Picture picture, int quality) : file_{memfd_create("picture", 0), picture.size} {
    jpeg_error_mgr errors{};
    jpeg_compress_struct info{};
    info.err = jpeg_std_error(&errors);
    jpeg_create_compress(&info);
    FILE* stream = fdopen(dup(file_.descriptor), "w");
    jpeg_stdio_dest(&info, stream);
    info.image_width = picture.size.width;
    info.image_height = picture.size.height;
    info.input_components = 3;
    info.in_color_space = JCS_RGB;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, quality, TRUE);

    jpeg_start_compress(&info, TRUE);
    while (info.next_scanline < info.image_height) {
      JSAMPROW row = pixel_at(picture, 0, info.next_scanline);
      jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    REQUIRE(std::fclose(stream) == 0);
  }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;
  ~Jpeg() { close(file_.descriptor); }

  const PictureFile& file() const { return file_; }
  Picture pixels() const { return decode(file_.descriptor, UINT16_MAX).value().picture; }

 private:
  PictureFile file_;
};

Kinship kinship(const Jpeg& first, const Jpeg& second) {
  return measure_kinship(first.file(), second.file()).value();
}

Surplus surplus(const Jpeg& first, const Jpeg& second) {
  return surplus_of(kinship(first, second));
}

Picture scaled(const Picture& picture, double factor) {
  return resample(picture, {static_cast<std::uint32_t>(picture.size.width * factor),
                            static_cast<std::uint32_t>(picture.size.height * factor)});
}

}  // namespace

TEST_CASE("a copy at any quality and size is explained, and is not with a spot on it") {
  const unsigned seed = GENERATE(1, 2, 3);
  const int quality = GENERATE(30, 75, 98);
  const double factor = GENERATE(1.0, 0.77, 0.4);
  CAPTURE(seed, quality, factor);
  const Jpeg original(scene(seed), 92);
  const Picture copy = scaled(original.pixels(), factor);
  CHECK(surplus(original, {copy, quality}) == Surplus::kNone);

  const auto spot = [](int level) { return level < 128 ? 50 : -50; };
  CHECK(surplus(original, {edited(copy, {43, 29}, {4, 4}, spot), quality}) != Surplus::kNone);
}

TEST_CASE("an edit of the whole picture is named") {
  const Jpeg original(scene(4), 92);
  const Picture pixels = original.pixels();
  CHECK(surplus(original, {edited(pixels, {}, pixels.size, [](int level) { return level * 0.03; }),
                           85}) == Surplus::kTones);
  CHECK(surplus(original, {resample(pixels, {301, 190}), 85}) == Surplus::kShape);
  CHECK(surplus(original, {scaled(pixels, 1.5), 85}) == Surplus::kPixels);
  CHECK(surplus({grainy(pixels, 1, 4), 92}, {grainy(pixels, 2, 4), 92}) == Surplus::kDetail);
}

TEST_CASE("a picture is not explained by what was made from it") {
  const Jpeg original(scene(GENERATE(5, 6)), 90);
  const Picture pixels = original.pixels();
  CHECK(is_enlargement(kinship({scaled(pixels, 2), 95}, original)));
  CHECK(surplus({scaled(pixels, 2), 95}, original) == Surplus::kDetail);
  CHECK(surplus({pixels, 20}, original) != Surplus::kNone);
  CHECK(surplus({grainy(pixels, 1, 8), 95}, original) != Surplus::kNone);
  CHECK(!is_enlargement(kinship(original, {scaled(pixels, 0.5), 95})));
}

TEST_CASE("rounding tells which of two JPEGs was saved from the other") {
  const Jpeg original(scene(7), 75);
  const Kinship files = kinship(original, {original.pixels(), 92});
  CHECK(files.first.rounding < kRoundedBefore);
  CHECK(files.second.rounding > kRoundedBefore);
}

TEST_CASE("a picture is not explained by itself with faint grain") {
  const int quality = GENERATE(70, 85, 95);
  const float sigma = GENERATE(1.5F, 3.0F);
  CAPTURE(quality, sigma);
  const Jpeg original(scene(13), quality);
  CHECK(surplus({grainy(original.pixels(), 1, sigma), 95}, original) != Surplus::kNone);
}

TEST_CASE("a line that is cut off, or one pixel that is painted, is no resizing or rounding") {
  CHECK(stretch_between({400, 300}, {399, 300}) > 1);

  const Rendition source{scene(14), {301, 203}, Format::kWebp};
  Rendition pasted{source.picture, source.full_size, Format::kPng, true};
  pasted.picture.rgb[5000] ^= 4;
  CHECK(surplus_of(measure_derivation(source, pasted, Coverage::kWhole)) == Surplus::kChange);
}

TEST_CASE("a thumbnail is explained by a source that is decoded at less than its size") {
  const Jpeg original(scaled(scene(8), 5.5), 90);
  const Kinship files = kinship(original, {scaled(original.pixels(), 0.1), 80});
  CHECK(surplus_of(files) == Surplus::kNone);
  CHECK(surplus_of(files.first) == Surplus::kUnchecked);
}

TEST_CASE("lossless pictures of one size must be equal") {
  const Rendition sprite{scene(9, {32, 32}), {32, 32}, Format::kPng, true};
  Rendition other = sprite;
  CHECK(surplus_of(measure_derivation(sprite, other, Coverage::kWhole)) == Surplus::kNone);
  other.picture.rgb[500] ^= 1;
  CHECK(surplus_of(measure_derivation(sprite, other, Coverage::kWhole)) == Surplus::kChange);
}

TEST_CASE("pictures of any size are compared, and their negatives never pass") {
  std::mt19937 random(10);
  for (int round = 0; round < 60; ++round) {
    const auto side = [&] {
      return static_cast<std::uint32_t>(1 + random() % (round % 2 == 0 ? 4 : 70));
    };
    const Size from{side(), side()};
    const Size to{side(), side()};
    CAPTURE(from.width, from.height, to.width, to.height);
    const Rendition source{scene(round, from), from, Format::kPng, true};
    const Picture negative = edited(resample(source.picture, to), {}, to,
                                    [](int level) { return level < 128 ? 100 : -100; });
    CHECK(surplus_of(measure_derivation(source, {negative, to, Format::kWebp}, Coverage::kWhole)) !=
          Surplus::kNone);
  }
}

TEST_CASE(
    "a file that has changed, or a measurement that is missing or no number, proves nothing") {
  const Jpeg file(scene(11), 90);
  const PictureFile stale{file.file().descriptor, {602, 406}};
  CHECK(!measure_kinship(stale, file.file()));
  CHECK(surplus_of(Kinship()) == Surplus::kUnchecked);
  CHECK(surplus_of(Derivation{.zoom = 1, .change = NAN}) != Surplus::kNone);
}

TEST_CASE("a tile has the colours that a plain loop gives") {
  Picture picture = scene(12, {37, 21});
  on_every_target([&] {
    const auto tile = derivation::to_ycbcr(derivation::channels_of(picture, {-3, -2}, {48, 32}));
    float worst = 0;
    for (int at = 0; at < 48 * 32; ++at) {
      const std::uint8_t* rgb =
          pixel_at(picture, std::clamp(at % 48 - 3, 0, 36), std::clamp(at / 48 - 2, 0, 20));
      const float grey = 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
      const std::array plain = {grey, (rgb[2] - grey) / 1.772F, (rgb[0] - grey) / 1.402F};
      for (int channel = 0; channel < 3; ++channel) {
        worst = std::max(worst, std::abs(tile[channel][at / 48][at % 48] - plain[channel]));
      }
    }
    CHECK(worst < 1e-3F);
  });
}

TEST_CASE("a smaller file is not proved by one that has been through its rounding") {
  sig::Kinship files{{}, {.zoom = 0.87F, .excess = 0.048F, .rounding = 1}};
  CHECK(sig::surplus_of(files) == sig::Surplus::kNone);

  files.second.rounding = 0.77F;
  CHECK(sig::surplus_of(files) == sig::Surplus::kDetail);

  files = {{.zoom = 2, .excess = 0.03F}, {.zoom = 0.5F, .excess = 0.025F, .rounding = 0.77F}};
  CHECK(!sig::is_shrunk_directly(files.second));
  CHECK(sig::surplus_of(files) == sig::Surplus::kDetail);
}

TEST_CASE("a soft original is no enlargement of its thumbnail, whichever is measured first") {
  const Jpeg original(scaled(scaled(scene(GENERATE(15, 16)), 0.1), 14), 80);
  const Jpeg thumbnail(scaled(original.pixels(), 0.3), 85);
  CHECK(!is_enlargement(kinship(original, thumbnail)));
  CHECK(!is_enlargement(kinship(thumbnail, original).reversed()));
}
