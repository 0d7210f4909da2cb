#include <limits>
#include <numeric>

#include "libsig/codes/train/training.hpp"
#include "libsig/match/meaning/table.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/codes/clusters.hpp"

namespace sig {
namespace {

/// Draws vectors as the network might give them.
class MeaningSource {
 public:
  explicit MeaningSource(unsigned seed) : random_(seed) {}

  /// In standardised form: `center`, with noise `spread` times as long.
  Meaning near(Meaning center, float spread) {
    for (float& element : center) {
      element += spread * normal_(random_) / std::sqrt(float{kMeaningDimensions});
    }
    return normalized(center);
  }

  static MeaningVector stored(Meaning standard) {
    const MeaningSpace& space = MeaningSpace::built_in();
    for (std::size_t at = 0; at < standard.size(); ++at) {
      standard[at] = space.mean[at] + space.deviation[at] * standard[at];
    }
    return MeaningVector::of(standard);
  }

  /// `count` vectors around each of `groups` centres. Row r is in group r % groups.
  std::vector<MeaningVector> clusters(std::size_t groups, std::size_t count, float spread) {
    std::vector<Meaning> centers(groups);
    std::ranges::generate(centers, [&] { return near({}, 1); });
    std::vector<MeaningVector> all;
    for (std::size_t row = 0; row < groups * count; ++row) {
      all.push_back(stored(near(centers[row % groups], spread)));
    }
    return all;
  }

 private:
  std::mt19937 random_;
  std::normal_distribution<float> normal_;
};

TEST_CASE("a stored vector keeps its cosines, and one that is no number is like nothing") {
  MeaningSource source(GENERATE(1, 2, 3));
  const Meaning a = source.near({}, 1);
  const Meaning b = source.near(a, 1);
  const MeaningVector stored = MeaningSource::stored(a);
  CHECK(WideMeaning(stored).cosine(MeaningSource::stored(b)) ==
        Approx(std::inner_product(a.begin(), a.end(), b.begin(), 0.0F)).margin(0.002));

  Meaning broken = a;
  broken[5] = std::numeric_limits<float>::quiet_NaN();
  CHECK(WideMeaning(stored).cosine(MeaningVector::of(broken)) == 0);
  CHECK(WideMeaning(broken).cosine(stored) == 0);
}

TEST_CASE("a search by meaning finds a picture's group among many, whatever they look like") {
  constexpr Row kGroups = 1000;
  const auto model = Model::built_in();
  const std::vector<MeaningVector> vectors = MeaningSource(1).clusters(kGroups, 15, 0.8F);
  const CodeTable looks(*model, DescriptorSource(1).clusters(vectors.size(), 1, 1));
  const MeaningTable table(*model, vectors, looks);
  const RowSet all(vectors.size(), true);
  REQUIRE(meaning_shortlists(15, all.rows()).first < all.rows());

  for (const Row row : {0, 501, 14'999}) {
    const std::array like{table[row]};
    const auto matches =
        search_meaning(*model, table.columns(), {.like = like, .blend = Blend::kWithLook}, 15, all);
    CHECK(matches.front().row == row);
    for (const LookAlike& match : matches) {
      CHECK(match.row % kGroups == row % kGroups);
      CHECK(match.score == likeness(*model, table[match.row], like[0], Blend::kWithLook));
    }
  }
}

TEST_CASE("labels that follow a faint part of the meaning are learned, and stored with the model") {
  MeaningSource source(1);
  const std::vector<MeaningVector> groups = source.clusters(5, 60, 0.6F);
  const std::array faint{source.near({}, 1), source.near({}, 1), source.near({}, 1)};
  std::vector<MeaningVector> vectors;
  std::vector<LabelSet> labels;
  for (const MeaningVector& group : groups) {
    const std::uint32_t label = vectors.size() % faint.size();
    Meaning sum = group.direction();
    std::ranges::transform(sum, faint[label], sum.begin(),
                           [](float a, float b) { return a + b / 12; });
    vectors.push_back(MeaningSource::stored(sum));
    labels.push_back({label});
  }
  const std::vector<Descriptor> descriptors = DescriptorSource(1).clusters(vectors.size(), 1, 1);

  const auto trained = train(*Model::built_in(), {descriptors, labels, {}, vectors},
                             HashMethod::kLsh, [](std::size_t, std::size_t) {});
  REQUIRE(trained);
  CHECK(trained->after.ranking > trained->before.ranking + 0.1);

  std::vector<std::byte> bytes = trained->model.serialize();
  const auto again = Model::parse(bytes);
  REQUIRE((again && again->meaning_metric() != nullptr));
  CHECK(again->serialize() == bytes);
  bytes.back() ^= std::byte{1};
  CHECK_FALSE(Model::parse(bytes));
}

}  // namespace
}  // namespace sig
