#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/png/reader.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/decode/drawn_files.hpp"
#include "tests/unit/vector_units.hpp"

namespace {

using PngCause = sig::DecodeError::Cause;

/// What a viewer shows for `samples` on a white page.
sig::Picture on_white(sig::Size size, const drawn::Bytes& samples, int channels) {
  sig::Picture picture{size, {}};
  for (auto pixel = samples.begin(); pixel != samples.end(); pixel += channels) {
    const double alpha = channels % 2 == 0 ? pixel[channels - 1] / 255.0 : 1;
    for (int channel = 0; channel < 3; ++channel) {
      picture.rgb.push_back(
          std::lround(pixel[channels > 2 ? channel : 0] * alpha + 255 * (1 - alpha)));
    }
  }
  return picture;
}

}  // namespace

TEST_CASE("A PNG of any layout and size is the average of its pixels on white") {
  std::mt19937 random(3);
  for (int round = 0; round < 120; ++round) {
    const auto side = [&] {
      return static_cast<std::uint32_t>(1 + random() % (random() % 2 == 0 ? 9 : 300));
    };
    const sig::Size size{side(), side()};
    const drawn::PngOptions options{1 + round % 4, round % 3 == 0 ? 16 : 8, round % 5 < 2,
                                    std::array<std::size_t, 3>{6, 8192, 1 << 20}[random() % 3]};
    drawn::Bytes samples(std::size_t{size.width} * size.height * options.channels);
    std::ranges::generate(samples, std::ref(random));

    // Sums that are taken in another order may round the other way.
    CAPTURE(round, size.width, size.height);
    REQUIRE(drawn::error_of(drawn::png(size, samples, options),
                            on_white(size, samples, options.channels)) < 0.02);
  }
}

TEST_CASE("Each filter of a PNG is undone exactly, in noise and in flat runs") {
  std::mt19937 random(5);
  on_every_target([&] {
    for (int round = 0; round < 40; ++round) {
      const auto width = static_cast<std::uint32_t>(round < 4 ? 70'001 : 1 + random() % 90);
      const sig::Size size{width, round < 4 ? 4U : 30U};
      const drawn::PngOptions options{.channels = 3 + round % 2,
                                      .filters = PNG_FILTER_PAETH >> round % 5};
      const std::size_t bytes = std::size_t{width} * options.channels;
      drawn::Bytes samples(bytes * size.height);
      // Few levels make ties, which Paeth must break in the right order.
      const unsigned levels = round % 3 == 0 ? 4 : 256;
      for (std::size_t at = 0, from = 0; at < samples.size(); ++at) {
        from = random() % 60 == 0 ? std::array<std::size_t, 3>{0, bytes, 12}[random() % 3] : from;
        samples[at] = from == 0 || from > at ? random() % levels : samples[at - from];
      }

      const drawn::Bytes file = drawn::png(size, samples, options);
      sig::Source source(file);
      sig::PngReader reader(source, 16);
      REQUIRE(reader.read_header());
      for (std::size_t row = 0; row < size.height; ++row) {
        CAPTURE(round, row);
        const std::uint8_t* read = reader.read_row();
        REQUIRE((read != nullptr && std::equal(read, read + bytes, &samples[row * bytes])));
      }
    }
  });
}

TEST_CASE("Colour under zero alpha has no effect") {
  const sig::Size size{300, 200};
  const auto hiding = [&](std::uint8_t hidden) {
    drawn::Bytes samples;
    for (std::size_t pixel = 0; pixel < std::size_t{size.width} * size.height; ++pixel) {
      const bool is_ink = pixel % 7 == 0;
      samples.insert(samples.end(), 3, is_ink ? 40 : hidden);
      samples.push_back(is_ink ? 255 : 0);
    }
    return drawn::decode(drawn::png(size, samples, {.channels = 4}))->picture.rgb;
  };
  CHECK(hiding(0) == hiding(200));
}

TEST_CASE("A PNG that is cut short gives what it has") {
  const sig::Picture picture = drawn::scene({400, 300}, 2);
  const drawn::Bytes plain = drawn::png(picture.size, picture.rgb, {.idat_bytes = 1 << 20});
  const drawn::Bytes whole = drawn::decode(plain)->picture.rgb;

  // Without the end chunk, and also without the last checksums.
  for (const std::size_t missing : {12, 20}) {
    CHECK(drawn::decode(std::span(plain).first(plain.size() - missing)).value().picture.rgb ==
          whole);
  }

  const drawn::Bytes half =
      drawn::decode(std::span(plain).first(plain.size() / 2)).value().picture.rgb;
  CHECK(std::equal(half.begin(), half.begin() + half.size() / 3, whole.begin()));
  CHECK(half.back() == 128);

  const drawn::Bytes interlaced = drawn::png(picture.size, picture.rgb, {.is_interlaced = true});
  CHECK(drawn::error_of(std::span(interlaced).first(interlaced.size() * 3 / 4), picture) < 3);

  for (const std::size_t length : {4, 20, 45, 600}) {
    const auto decoded = drawn::decode(std::span(plain).first(length));
    CHECK((!decoded && decoded.error().reason == "is damaged: it ends too early"));
  }
}

TEST_CASE("A changed byte in a PNG's pixels never goes unnoticed") {
  const sig::Picture picture = drawn::scene({300, 200}, 20);
  std::mt19937 random(4);
  for (const std::size_t idat_bytes : {1 << 20, 8192}) {
    const drawn::Bytes whole = drawn::png(picture.size, picture.rgb, {.idat_bytes = idat_bytes});
    for (int round = 0; round < 100; ++round) {
      // Within the first chunk's data, which starts at 41.
      drawn::Bytes file = whole;
      file[41 + random() % std::min(idat_bytes, file.size() - 57)] ^= 1 << random() % 8;
      const auto decoded = drawn::decode(file);
      REQUIRE((!decoded && decoded.error().cause == PngCause::kDamaged));
    }
  }
}

TEST_CASE("What is no picture, or too large a file, is refused before any codec runs") {
  CHECK(drawn::decode({}).error().reason == "is empty");
  CHECK(drawn::decode(drawn::Bytes(100, 'x')).error().cause == PngCause::kNotAPicture);
  CHECK(sig::decode(-1).error().cause == PngCause::kUnreadable);

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  CHECK(sig::decode(ends[0]).error().reason == "is not a regular file");
  close(ends[0]);
  close(ends[1]);

  const sig::Picture picture = drawn::scene({8, 8});
  const int descriptor = drawn::open_bytes(drawn::png(picture.size, picture.rgb));
  REQUIRE(ftruncate(descriptor, sig::kMaxFileBytes + 1) == 0);
  CHECK(sig::decode(descriptor).error().reason == "is 2001 MB; the limit is 2000");
  close(descriptor);
}
