#include <cmath>
#include <set>

#include "libsig/codes/built_in.hpp"
#include "libsig/codes/extractor.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/codes/clusters.hpp"
#include "tests/unit/features/canvas.hpp"

namespace sig {
namespace {

constexpr Size kSquare{500, 500};

Embedding embedding_of(const Picture& picture) {
  return Model::built_in()->encode(describe(picture, kSquare).descriptor).embedding;
}

std::set<std::string_view> properties_of(const Picture& picture) {
  const Properties properties = describe(picture, kSquare).properties;
  std::set<std::string_view> names;
  for (std::size_t family = 0; family < kFamilies.size(); ++family) {
    for (int bit = 0; bit < kPropertyBits; ++bit) {
      if ((properties[family] >> bit & 1) != 0) {
        names.insert(property_name(kFamilies[family], bit));
      }
    }
  }
  return names;
}

TEST_CASE("the fitted files fit the code, each other, and a megabyte") {
  CHECK(built_in_extractor_bytes().size() == sizeof(Extractor));
  CHECK(Model::parse(built_in_model_bytes()).value().fitted_to() == appearance_version());
  CHECK(built_in_extractor_bytes().size() + built_in_model_bytes().size() < 1'000'000);
}

TEST_CASE("every property has a name of its own") {
  std::set<std::string_view> names{""};
  for (const Family family : kFamilies) {
    for (int bit = 0; bit < kPropertyBits; ++bit) {
      CHECK(names.insert(property_name(family, bit)).second);
    }
  }
}

TEST_CASE("properties say what a picture shows") {
  const auto meadow = properties_of(picture_of([](int, int y) {
    return y < 64 ? Rgb{150, 190, 240} : Rgb{40, 120, 40};
  }));
  for (const char* name :
       {"has green", "has pale blue", "is lighter at the top", "is bluer at the top",
        "has little fine detail", "has horizontal contours", "has parallel contours"}) {
    CHECK(meadow.contains(name));
  }
  for (const char* name : {"has red", "has black", "has vertical contours", "has many contours"}) {
    CHECK_FALSE(meadow.contains(name));
  }

  const auto fence = properties_of(picture_of([](int x, int) {
    return x % 10 < 5 ? Rgb{200, 30, 30} : Rgb{10, 10, 10};
  }));
  for (const char* name :
       {"has red", "has a vertical grain", "has vertical contours", "has many contours"}) {
    CAPTURE(name);
    CHECK(fence.contains(name));
  }
}

TEST_CASE("a mirrored or darker picture is more alike than any other") {
  const Embedding original = embedding_of(discs(1));
  Picture darker = discs(1);
  for (std::uint8_t& value : darker.rgb) {
    value = value * 0.9;
  }
  CHECK(likeness(original, original) > 0.99);
  CHECK(likeness(original, embedding_of(discs(1, true))) > 0.97);
  for (unsigned seed = 2; seed < 12; ++seed) {
    CHECK(likeness(original, embedding_of(darker)) > likeness(original, embedding_of(discs(seed))));
  }
}

TEST_CASE("flat and extreme pictures have finite features") {
  const int period = GENERATE(1, 2, 4, 8, 999);
  const auto [one, other] = GENERATE(std::pair{Rgb{0, 0, 0}, Rgb{255, 255, 255}},
                                     std::pair{Rgb{255, 255, 255}, Rgb{0, 0, 0}},
                                     std::pair{Rgb{0, 0, 255}, Rgb{0, 255, 0}});
  const std::array colors{one, other};
  const Picture picture =
      picture_of([&](int x, int y) { return colors[(x / period + y / period) % 2]; });
  const Features features =
      measure_features(to_lab(picture), {1, 65'000}, Extractor::built_in().basis);
  const auto finite = [](float value) { return std::isfinite(value); };
  CHECK(std::ranges::all_of(feature_vector(features), finite));
  for (const auto& family : property_values(features)) {
    CHECK(std::ranges::all_of(family, finite));
  }
}

TEST_CASE("every processor describes a picture alike") {
  const Embedding usual = embedding_of(discs(3));
  on_every_target([&] { CHECK(likeness(embedding_of(discs(3)), usual) > 0.99); });
}

TEST_CASE("every vector target takes dot products as a plain loop does") {
  const std::vector<Descriptor> rows = DescriptorSource(1).clusters(7, 1, 1);
  std::array<std::int16_t, kDimensions> vector = widened(rows[0]);
  vector[5] = INT16_MIN;
  std::vector<std::int32_t> expected(rows.size());
  for (std::size_t at = 0; at < rows.size() * kDimensions; ++at) {
    expected[at / kDimensions] +=
        rows[at / kDimensions][at % kDimensions] * vector[at % kDimensions];
  }
  on_every_target([&] {
    std::vector<std::int32_t> products(rows.size());
    dot_products(rows[0].data(), vector, products);
    CHECK(products == expected);
  });
}

TEST_CASE("a saved model gives the same codes, and a changed one is refused") {
  const auto model = Model::built_in();
  const std::vector<std::byte> bytes = model->serialize();
  const Descriptor descriptor = DescriptorSource(1).any();
  CHECK(Model::parse(bytes)->id() == model->id());
  CHECK(Model::parse(bytes)->encode(descriptor).wide == model->encode(descriptor).wide);
  CHECK(Model(model->weights(), model->fitted_to() + 1).id() != model->id());

  for (std::size_t at = 0; at < bytes.size(); at += at < 64 ? 1 : 997) {
    std::vector<std::byte> changed = bytes;
    changed[at] ^= std::byte{4};
    CHECK_FALSE(Model::parse(changed));
    CHECK_FALSE(Model::parse(std::span(bytes).first(at)));
  }
  std::vector<std::byte> newer = bytes;
  newer[12] = std::byte{3};
  CHECK(Model::parse(newer).error() == "it was written by another release of akin");

  const auto weights = std::make_unique<ModelWeights>(model->weights());
  weights->hash.scales[3] = NAN;
  CHECK(Model::parse(Model(*weights, 0).serialize()).error() == "it is damaged");
}

}  // namespace
}  // namespace sig
