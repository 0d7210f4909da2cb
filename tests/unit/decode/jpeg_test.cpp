#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "libsig/decode/jpeg/scan_data.hpp"
#include "libsig/decode/jpeg/scan_decoder.hpp"
#include "libsig/decode/limits.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/decode/dc_oracle.hpp"
#include "tests/unit/decode/drawn_files.hpp"
#include "tests/unit/vector_units.hpp"

namespace {

using drawn::Bytes;
using oracle::Outcome;
using Settings = jpeg_compress_struct;
using JpegCause = sig::DecodeError::Cause;

void set_sampling(Settings& settings, int across, int down) {
  settings.comp_info[0].h_samp_factor = across;
  settings.comp_info[0].v_samp_factor = down;
}

/// A file of any kind that the DC reader is meant to take.
Bytes random_jpeg(std::mt19937& random, std::uint32_t longest) {
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  const sig::Picture picture =
      drawn::scene({1 + below(longest), 1 + below(longest)}, std::array{0, 3, 20, 128}[below(4)]);
  return drawn::jpeg(picture.size, picture.rgb, [&](Settings& settings) {
    jpeg_set_colorspace(&settings,
                        std::array{JCS_YCbCr, JCS_YCbCr, JCS_GRAYSCALE, JCS_RGB}[below(4)]);
    jpeg_set_quality(&settings, std::array{5, 50, 90, 100}[below(4)], TRUE);
    set_sampling(settings, std::array{1, 2, 2, 3, 4}[below(5)], 1 + below(2));
    settings.optimize_coding = below(2);
    settings.restart_interval = std::array{0, 0, 0, 1, 7, 900}[below(6)];
    if (below(5) == 0) {
      jpeg_simple_progression(&settings);
    }
  });
}

std::size_t offset_of_marker(const Bytes& file, std::uint8_t code, std::size_t from = 0) {
  const std::array<std::uint8_t, 2> marker = {0xFF, code};
  return std::search(file.begin() + from, file.end(), marker.begin(), marker.end()) - file.begin();
}

constexpr std::uint8_t kStartOfScan = 0xDA;

/// All the samples of a file, by libjpeg alone or with a ScanDecoder. None if that gives up, and
/// none for a file that is in several scans or that libjpeg finds fault with.
Bytes samples_of(const Bytes& file, bool with_own_decoder) {
  sig::Source source(file);
  sig::JpegReader reader(source);
  jpeg_decompress_struct& info = reader.info();
  if (!reader.read_header() || info.image_width * info.image_height > 2'000'000 ||
      jpeg_has_multiple_scans(&info) != 0 ||
      !reader.attempt([&] { jpeg_start_decompress(&info); })) {
    return {};
  }
  const auto decoder = with_own_decoder ? sig::ScanDecoder::install(source, reader) : nullptr;
  const std::size_t row_bytes = std::size_t{info.output_width} * info.output_components;
  Bytes samples(row_bytes * info.output_height);
  reader.attempt([&] {
    for (JSAMPROW row = samples.data();
         info.output_scanline < info.output_height && jpeg_read_scanlines(&info, &row, 1) == 1;) {
      row += row_bytes;
    }
  });
  const bool is_whole = info.output_scanline == info.output_height && !reader.has_bad_data();
  return is_whole && with_own_decoder == (decoder != nullptr) ? samples : Bytes();
}

}  // namespace

TEST_CASE("DC terms equal libjpeg's for any sampling, tables and restart interval") {
  std::mt19937 random(1);
  on_every_target([&] {
    for (int round = 0; round < 80; ++round) {
      CAPTURE(round);
      REQUIRE(oracle::compare_dc_terms(random_jpeg(random, 400)) == Outcome::kEqual);
    }
  });
}

TEST_CASE("DC terms equal libjpeg's in scans of several windows") {
  const sig::Picture picture = drawn::scene({1203, 901}, 60);
  for (const unsigned interval : {0, 1, 76, 3000}) {
    const Bytes file = drawn::jpeg(picture.size, picture.rgb, [&](Settings& settings) {
      jpeg_set_quality(&settings, 100, TRUE);
      settings.restart_interval = interval;
    });
    CAPTURE(interval);
    REQUIRE(file.size() > 3 * sig::ScanData::kWindowBytes);
    CHECK(oracle::compare_dc_terms(file) == Outcome::kEqual);
  }
}

TEST_CASE("DC terms equal libjpeg's where repeating bits keep guesses out of step") {
  const sig::Size size{2500, 2500};
  Bytes stripes(std::size_t{3} * size.width * size.height);
  for (std::size_t index = 0; index < stripes.size(); index += 12) {
    stripes[index] = 200;
  }
  CHECK(oracle::compare_dc_terms(drawn::jpeg(size, stripes)) == Outcome::kEqual);
}

TEST_CASE("A damaged JPEG gets libjpeg's DC terms or is left to libjpeg") {
  std::mt19937 random(2);
  std::array<int, 3> outcomes{};
  for (int round = 0; round < 60; ++round) {
    const Bytes whole = random_jpeg(random, 300);
    const std::size_t scan = offset_of_marker(whole, kStartOfScan) + 14;
    for (int damage = 0; damage < 10 && scan < whole.size(); ++damage) {
      Bytes file = whole;
      // Every other change is to the header.
      const std::size_t place =
          damage % 2 == 0 ? scan + random() % (file.size() - scan) : random() % scan;
      file[place] = damage == 0 ? 0xFF : random();
      file.resize(damage == 1 ? random() % file.size() : file.size());
      ++outcomes[static_cast<int>(oracle::compare_dc_terms(file))];
    }
  }
  CHECK(outcomes[static_cast<int>(Outcome::kDifferent)] == 0);
  CHECK(outcomes[static_cast<int>(Outcome::kEqual)] > 50);
  CHECK(outcomes[static_cast<int>(Outcome::kDeclined)] > 50);
}

#if __has_include(<jpegint.h>)
TEST_CASE("The quick Huffman decoder gives libjpeg's pixels, or leaves a damaged file to libjpeg") {
  std::mt19937 random(6);
  int taken = 0;
  int declined = 0;
  for (int round = 0; round < 120; ++round) {
    CAPTURE(round);
    Bytes file = random_jpeg(random, 300);
    REQUIRE((samples_of(file, true) == samples_of(file, false)));

    const std::size_t scan = std::min(offset_of_marker(file, kStartOfScan) + 14, file.size() - 1);
    file[round % 4 == 0 ? random() % scan : scan + random() % (file.size() - scan)] = random();
    file.resize(round % 7 == 0 ? random() % file.size() : file.size());
    const Bytes quick = samples_of(file, true);
    REQUIRE((quick.empty() || quick == samples_of(file, false)));
    ++(quick.empty() ? declined : taken);
  }
  CHECK(std::min(taken, declined) > 15);

  const sig::Picture picture = drawn::scene({1203, 501}, 60);
  for (const unsigned interval : {0, 1, 3000}) {
    const Bytes file = drawn::jpeg(picture.size, picture.rgb, [&](Settings& settings) {
      jpeg_set_quality(&settings, 100, TRUE);
      settings.restart_interval = interval;
    });
    REQUIRE(file.size() > sig::ScanData::kWindowBytes);
    const Bytes quick = samples_of(file, true);
    CHECK((!quick.empty() && quick == samples_of(file, false)));
  }
}
#endif

TEST_CASE("DC terms equal libjpeg's on the research sets") {
  const char* data = std::getenv("AKIN_DATA");
  if (data == nullptr) {
    WARN("Skipped: AKIN_DATA does not name the folder of research sets");
    return;
  }

  for (const std::string set : {"camera", "formats", "holidays", "originals", "wang"}) {
    int equal = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data + ("/" + set))) {
      if (entry.path().extension() == ".jpg") {
        Bytes file(entry.file_size());
        std::ifstream(entry.path()).read(reinterpret_cast<char*>(file.data()), file.size());
        const Outcome outcome = oracle::compare_dc_terms(file);
        CAPTURE(entry.path());
        REQUIRE(outcome != Outcome::kDifferent);
        REQUIRE((outcome == Outcome::kEqual || set == "formats"));
        equal += outcome == Outcome::kEqual ? 1 : 0;
      }
    }
    CHECK(equal > 5);
  }
}

TEST_CASE("Every kind of JPEG gives the same picture, at every scale") {
  const std::vector<std::function<void(Settings&)>> kinds = {
      [](Settings& settings) { set_sampling(settings, 1, 1); },
      [](Settings& settings) { set_sampling(settings, 2, 2); },
      [](Settings& settings) { set_sampling(settings, 1, 2); },
      [](Settings& settings) { set_sampling(settings, 3, 1); },
      [](Settings& settings) { set_sampling(settings, 4, 2); },
      [](Settings& settings) { settings.arith_code = TRUE; },
      [](Settings& settings) { jpeg_set_colorspace(&settings, JCS_RGB); },
      [](Settings& settings) { jpeg_simple_progression(&settings); },
      [](Settings& settings) {
        settings.arith_code = TRUE;
        jpeg_simple_progression(&settings);
      },
      [](Settings& settings) {
        static const std::array<jpeg_scan_info, 3> one_each = {
            {{1, {0}, 0, 63, 0, 0}, {1, {1}, 0, 63, 0, 0}, {1, {2}, 0, 63, 0, 0}}};
        settings.scan_info = one_each.data();
        settings.num_scans = one_each.size();
      },
      [](Settings& settings) {
        // The first scans leave the DC terms far too coarse.
        static std::vector<jpeg_scan_info> coarse_first;
        coarse_first = {{3, {0, 1, 2}, 0, 0, 0, 7}};
        for (int bit = 7; bit > 0; --bit) {
          coarse_first.push_back({3, {0, 1, 2}, 0, 0, bit, bit - 1});
        }
        for (int component = 0; component < 3; ++component) {
          coarse_first.push_back({1, {component}, 1, 63, 0, 0});
        }
        settings.scan_info = coarse_first.data();
        settings.num_scans = coarse_first.size();
      }};

  // Sizes that end in part of a block, where a stretched edge would show.
  for (const sig::Size size : {sig::Size{201, 150}, {385, 257}, {521, 700}, {1041, 1297}}) {
    const sig::Picture picture = drawn::scene(size);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      CAPTURE(size.width, kind);
      CHECK(drawn::error_of(drawn::jpeg(size, picture.rgb, kinds[kind]), picture) < 2.0);
    }
  }
}

TEST_CASE("CMYK and YCCK have the original's colours, with or without Adobe's marker") {
  const sig::Picture picture = drawn::scene({300, 200});
  for (const auto& [space, is_adobe] :
       {std::pair{JCS_CMYK, true}, {JCS_YCCK, true}, {JCS_CMYK, false}}) {
    Bytes inks;
    for (auto pixel = picture.rgb.begin(); pixel != picture.rgb.end(); pixel += 3) {
      const int lightest = *std::max_element(pixel, pixel + 3);
      for (const int paper : {pixel[0] * 255 / lightest, pixel[1] * 255 / lightest,
                              pixel[2] * 255 / lightest, lightest}) {
        inks.push_back(is_adobe ? paper : 255 - paper);
      }
    }
    const Bytes file =
        drawn::jpeg(picture.size, inks, [space = space, is_adobe = is_adobe](Settings& settings) {
          jpeg_set_colorspace(&settings, space);
          settings.write_Adobe_marker = is_adobe;
        });
    CAPTURE(space, is_adobe);
    CHECK(drawn::error_of(file, picture) < 1.0);
  }
}

TEST_CASE("A grey picture stays grey when only a progressive file's first scan is read") {
  sig::Picture picture = drawn::scene({1100, 1100});
  for (auto pixel = picture.rgb.begin(); pixel != picture.rgb.end(); pixel += 3) {
    std::fill_n(pixel + 1, 2, *pixel);
  }
  const Bytes file = drawn::jpeg(picture.size, picture.rgb, [](Settings& settings) {
    jpeg_set_quality(&settings, 60, TRUE);
    jpeg_simple_progression(&settings);
  });
  const Bytes rgb = drawn::decode(file)->picture.rgb;
  int tinted = 0;
  for (std::size_t index = 0; index < rgb.size(); index += 3) {
    tinted += rgb[index] != rgb[index + 1] || rgb[index] != rgb[index + 2] ? 1 : 0;
  }
  CHECK(tinted == 0);
}

TEST_CASE("A JPEG that is cut short gives what it has") {
  for (const sig::Size size : {sig::Size{300, 200}, {1100, 1100}}) {
    const sig::Picture picture = drawn::scene(size, 3);
    const Bytes file = drawn::jpeg(size, picture.rgb);
    const sig::Picture whole = drawn::decode(file)->picture;
    CHECK(drawn::decode(std::span(file).first(file.size() - 2))->picture.rgb == whole.rgb);

    const sig::Picture half = drawn::decode(std::span(file).first(file.size() / 2)).value().picture;
    const auto top = [](sig::Picture part) {
      part.rgb.resize(part.rgb.size() / 3);
      return part;
    };
    CHECK(drawn::difference(top(half), top(whole)) < 1.0);
    CHECK(half.rgb.back() == 128);

    for (const std::size_t length : {std::size_t{3}, std::size_t{100}, file.size() / 50}) {
      const auto decoded = drawn::decode(std::span(file).first(length));
      CHECK((!decoded && decoded.error().cause == JpegCause::kDamaged));
    }
  }
}

TEST_CASE("A progressive JPEG may end anywhere after its first scan") {
  const sig::Picture picture = drawn::scene({200, 136});
  const Bytes file = drawn::jpeg(picture.size, picture.rgb,
                                 [](Settings& settings) { jpeg_simple_progression(&settings); });
  const std::size_t second_scan =
      offset_of_marker(file, kStartOfScan, offset_of_marker(file, kStartOfScan) + 2);
  for (std::size_t length = second_scan - 20; length < file.size();
       length += length < second_scan + 20 ? 1 : 97) {
    CAPTURE(length);
    REQUIRE(drawn::error_of(std::span(file).first(length), picture) < 15);
  }
}

TEST_CASE("A second frame header ends a progressive JPEG, and changes nothing") {
  const sig::Picture picture = drawn::scene({200, 136});
  Bytes file = drawn::jpeg(picture.size, picture.rgb,
                           [](Settings& settings) { jpeg_simple_progression(&settings); });
  const Bytes whole = drawn::decode(file)->picture.rgb;

  // 4096 pixels a side, with nine components.
  file.insert(file.end() - 2, {0xFF, 0xC2, 0, 35, 8, 16, 0, 16, 0, 9});
  CHECK(drawn::decode(file).value().picture.rgb == whole);
}

TEST_CASE("A JPEG's quality is told by its tables") {
  const sig::Picture picture = drawn::scene({64, 64});
  for (const int quality : {30, 50, 75, 90, 98}) {
    const Bytes file = drawn::jpeg(picture.size, picture.rgb, [&](Settings& settings) {
      jpeg_set_quality(&settings, quality, TRUE);
    });
    CHECK(std::abs(drawn::decode(file)->quality - quality) <= 1);
  }
}

TEST_CASE("A JPEG past a limit is refused with the limit") {
  const sig::Picture picture = drawn::scene({64, 64});
  Bytes file = drawn::jpeg(picture.size, picture.rgb, [](Settings& settings) {
    set_sampling(settings, 1, 1);
    settings.arith_code = TRUE;
    jpeg_simple_progression(&settings);
  });
  const auto claim_side = [&](int side) {
    const std::size_t height = offset_of_marker(file, 0xCA) + 5;
    file[height] = file[height + 2] = side / 256;
    file[height + 1] = file[height + 3] = side % 256;
  };

  std::string reason;
  SECTION("pixels") {
    claim_side(30'000);
    reason = "is 900 megapixels; the limit is 500";
  }
  SECTION("memory") {
    claim_side(20'000);
    reason = "needs 2400 MB of memory to decode; the limit is 1600";
  }
  SECTION("scans") {
    file.resize(file.size() - 2);
    const Bytes scans(file.begin() + offset_of_marker(file, kStartOfScan), file.end());
    for (int round = 0; round < sig::kMaxJpegScans; ++round) {
      file.insert(file.end(), scans.begin(), scans.end());
    }
    reason = "has more scans than the limit of 100";
  }

  const auto decoded = drawn::decode(file);
  REQUIRE(!decoded);
  CHECK(decoded.error().cause == JpegCause::kTooLarge);
  CHECK(decoded.error().reason == reason);
}

TEST_CASE("A thumbnail decodes to its picture, even if that is one pixel or all noise") {
  for (const sig::Size size : {sig::Size{1, 1}, {128, 96}}) {
    const sig::Picture picture = drawn::scene(size);
    const std::vector<std::byte> file = sig::encode_jpeg(picture);
    CHECK(drawn::error_of({reinterpret_cast<const std::uint8_t*>(file.data()), file.size()},
                          picture) < 3);
  }
  CHECK(sig::sniff(sig::encode_jpeg(drawn::scene({500, 3}, 10'000))) == sig::Format::kJpeg);
}
