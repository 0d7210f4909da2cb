#include "libsig/meaning/network/inputs.hpp"
#include "tests/unit/catch.hpp"

using namespace std::string_view_literals;
using sig::canonical_text;

TEST_CASE("Text is put in lower case in every script that has one") {
  CHECK(canonical_text("Große ÄPFEL, СОБАКА, ՇՈՒՆ, 猫") == "große äpfel, собака, շուն, 猫");
  CHECK(canonical_text("ΣΚΥΛΟΣ ΣΤΟ ΔΑΣΟΣ. Σ") == "σκυλος στο δασος. σ");
}

TEST_CASE("An accent is the same whether it is typed with its letter or after it") {
  CHECK(canonical_text("E\u0301te\u0301") == "\u00e9t\u00e9");
}

TEST_CASE("White space, control characters and stray bytes come down to one space") {
  CHECK(canonical_text(" a\t\n b\u00a0c\u3000d\0e\xff\xc3 f \xe2\x82"sv) == "a b c d e f");
  CHECK(canonical_text(" \n\xfe").empty());
  CHECK(canonical_text("").empty());
}

TEST_CASE("A long text is cut off, however much white space comes first") {
  const std::string canonical = canonical_text(std::string(99'999, ' ') + std::string(99'999, 'a'));
  CHECK(canonical == std::string(1024, 'a'));
}

TEST_CASE("A large picture is squeezed whole, and its finest pattern does not alias") {
  // Red is a chessboard of single pixels, green rises to the right, and blue downwards.
  sig::Picture picture{{1000, 700}, {}};
  for (std::uint32_t y = 0; y < picture.size.height; ++y) {
    for (std::uint32_t x = 0; x < picture.size.width; ++x) {
      picture.rgb.push_back((x + y) % 2 * sig::kWhite);
      picture.rgb.push_back(x * 256 / picture.size.width);
      picture.rgb.push_back(y * 256 / picture.size.height);
    }
  }
  sig::Tokens patches;
  sig::cut_into_patches(picture, patches);

  constexpr std::size_t kSide = sig::kPatchSide;
  const auto ramp = [](std::size_t at) { return (at + 0.5) * 2 / sig::kMeaningSide - 1; };
  double worst = 0;
  for (std::size_t y = 0; y < sig::kMeaningSide; ++y) {
    for (std::size_t x = 0; x < sig::kMeaningSide; ++x) {
      const auto value = [&](std::size_t channel) {
        return patches.at(y / kSide * sig::kPatchesAcross + x / kSide,
                          (channel * kSide + y % kSide) * kSide + x % kSide);
      };
      worst = std::max<double>(
          {worst, std::abs(value(0)), std::abs(value(1) - ramp(x)), std::abs(value(2) - ramp(y))});
    }
  }
  CHECK(worst < 0.02);
}
