#include "libsig/image/picture.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "libsig/decode/format.hpp"
#include "libsig/decode/row_kernels.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/decode/drawn_files.hpp"
#include "tests/unit/vector_units.hpp"

namespace {

using namespace std::string_literals;

/// The largest distance of `small` from the plain means of its cells in `large`.
double distance_from_means(const sig::Picture& small, const sig::Picture& large) {
  const std::size_t across = large.size.width / small.size.width;
  const std::size_t down = large.size.height / small.size.height;
  std::vector<double> means(small.rgb.size());
  for (std::size_t index = 0; index < large.rgb.size(); ++index) {
    const std::size_t row = index / 3 / large.size.width / down;
    const std::size_t column = index / 3 % large.size.width / across;
    means[3 * (row * small.size.width + column) + index % 3] +=
        1.0 * large.rgb[index] / across / down;
  }

  double largest = 0;
  for (std::size_t index = 0; index < means.size(); ++index) {
    largest = std::max(largest, std::abs(means[index] - small.rgb[index]));
  }
  return largest;
}

sig::Format sniff_text(std::string start) {
  start.resize(sig::kSniffBytes, ' ');
  return sig::sniff(std::as_bytes(std::span(start)));
}

}  // namespace

TEST_CASE("Shrinking by whole ratios gives plain averages") {
  on_every_target([] {
    std::mt19937 random(5);
    for (int round = 0; round < 60; ++round) {
      const auto upto = [&](int most) { return static_cast<std::uint32_t>(1 + random() % most); };
      const sig::Size size{upto(30), upto(12)};
      const sig::Picture large = drawn::scene({size.width * upto(7), size.height * upto(7)}, 128);
      REQUIRE(distance_from_means(sig::resample(large, size), large) < 0.501);
    }
  });
}

TEST_CASE("A flat picture stays flat between any two sizes") {
  std::mt19937 random(6);
  for (int round = 0; round < 500; ++round) {
    const auto side = [&] { return static_cast<std::uint32_t>(1 + random() % 50); };
    const sig::Size from{side(), side()};
    const sig::Size to{side(), side()};
    const sig::Picture flat{from,
                            drawn::Bytes(std::size_t{3} * from.width * from.height, round % 256)};
    REQUIRE(sig::resample(flat, to).rgb ==
            drawn::Bytes(std::size_t{3} * to.width * to.height, round % 256));
  }
}

TEST_CASE("A picture's square hardly depends on the size it arrives in, even a smaller one") {
  const sig::Size square{sig::kSide, sig::kSide};
  const sig::Picture large = drawn::scene({1280, 1280});
  const sig::Picture truth = sig::resample(large, square);
  for (const sig::Size size : {sig::Size{70, 90}, {127, 129}, {150, 191}, {333, 500}}) {
    CAPTURE(size.width);
    CHECK(drawn::difference(sig::resample(sig::resample(large, size), square), truth) < 0.75);
  }
}

TEST_CASE("Laying on white rounds every level and alpha to the nearest") {
  drawn::Bytes rgba;
  drawn::Bytes expected;
  for (int alpha = 0; alpha < 256; ++alpha) {
    for (int level = 0; level < 256; ++level) {
      for (const int value : {level, 255 - level, level / 2}) {
        rgba.push_back(value);
        expected.push_back(std::lround(255 - (255 - value) * alpha / 255.0));
      }
      rgba.push_back(alpha);
    }
  }
  on_every_target([&] {
    drawn::Bytes rgb(expected.size());
    sig::flatten_on_white(rgba, 3, rgb.data());
    CHECK((rgb == expected));
  });
}

TEST_CASE("A file's first bytes tell its format") {
  using enum sig::Format;
  const std::vector<std::pair<std::string, sig::Format>> starts = {
      {"\xFF\xD8\xFF\xE1", kJpeg},
      {"\x89PNG\r\n\x1A\n", kPng},
      {"GIF89a", kGif},
      {"RIFFsizeWEBPVP8 ", kWebp},
      {"RIFFsizeWAVEfmt ", kNone},
      {"II*\0\x08\0\0\0"s, kTiff},
      {"MM\0+\0\x08\0\0"s, kTiff},
      {"BMsize\0\0\0\0\x36\0\0\0\x28\0\0\0"s, kBmp},
      {"BMW service on Tuesday (bring the keys)", kNone},
      {"\xFF\x0A", kJpegXl},
      {"\0\0\0\x18"s + "ftypheic\0\0\0\0mif1heic"s, kHeic},
      {"\0\0\0\x18"s + "ftypmif1\0\0\0\0mif1avif"s, kAvif},
      {"\0\0\0\x18"s + "ftypcrx \0\0\0\1crx isom"s, kRaw},
      {"\0\0\0\x18"s + "ftypisom\0\0\2\0isommp41"s, kNone},
      {"\0\0\0\x14"s + "ftypqt  \0\0\0\0qt  heic"s, kNone},
      {"II*\0\x10\0\0\0CR\2\0"s, kRaw},
      {"FUJIFILMCCD-RAW 0201", kRaw},
      {"IIRO\x08\0\0\0"s, kRaw},
      {"IIU\0\x18\0\0\0"s, kRaw},
      {"8BPS\0\1"s, kUnsupported},
      {"P6\n640 480\n255\n", kUnsupported},
      {"P1\nFix the build", kNone},
      {"#include <cstdio>", kNone},
      {"%PDF-1.7", kNone}};
  for (const auto& [start, format] : starts) {
    CAPTURE(start);
    CHECK(sniff_text(start) == format);

    // However short the file, nothing past its end is read.
    for (std::size_t length = 0; length <= start.size(); ++length) {
      const drawn::Bytes part(start.begin(), start.begin() + length);
      sig::sniff(std::as_bytes(std::span(part)));
    }
  }
}
