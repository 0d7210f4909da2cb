#include "libsig/codes/train/training.hpp"

#include <cmath>
#include <stdexcept>

#include "libsig/codes/train/hashers.hpp"
#include "libsig/match/hamming/nearest.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/codes/clusters.hpp"

namespace sig {
namespace {

void ignore_progress(std::size_t /*done*/, std::size_t /*total*/) {}

/// Pictures that look alike in large groups, while their labels follow a faint feature.
struct FaintLabels {
  explicit FaintLabels(std::size_t count)
      : descriptors(DescriptorSource(1).clusters(7, count / 7, 1)) {
    for (std::size_t row = 0; row < descriptors.size(); ++row) {
      const std::uint32_t label = row % 4;
      for (std::size_t at = 8 * label; at < 8 * label + 8; ++at) {
        descriptors[row][at] = descriptors[row][at] / 2 + 30;
      }
      labels.push_back({label});
    }
  }

  auto train_with(HashMethod method, const ProgressReport& progress = ignore_progress) const {
    return train(*Model::built_in(), {descriptors, labels, {}}, method, progress);
  }

  std::vector<Descriptor> descriptors;
  std::vector<LabelSet> labels;
};

TEST_CASE("an eigendecomposition gives the roots and the inverse of a matrix") {
  const Matrix matrix{{5, 4}, {4, 5}};
  const EigenDecomposition eigen(matrix);
  CHECK(eigen.values[0] == Approx(9));
  CHECK(eigen.power(0.5F).isApprox(Matrix{{2, 1}, {1, 2}}));
  CHECK(eigen.power(-1).isApprox(Matrix{{5, -4}, {-4, 5}} / 9));
}

TEST_CASE("a covariance is taken about the mean, and fills both triangles") {
  CHECK(covariance_of(Matrix{{1, 10}, {3, 4}}).isApprox(Matrix{{1, -3}, {-3, 9}}));
}

double hash_precision_of(const AffineMap& map, const Matrix& points,
                         std::span<const LabelSet> labels) {
  const Matrix projected = map(points);
  std::vector<std::uint64_t> hashes(points.rows());
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    hashes[row] = sign_bits(std::span<const float, kHashBits>(&projected(row, 0), kHashBits));
  }
  const RowSet all(hashes.size(), true);
  const Ranker ranker = [&](Row query, const RowSet& among) {
    return rows_of(nearest(hashes, hashes[query], 10, among));
  };
  return evaluate(ranker, labels, all.members(), all).precision_at(10);
}

TEST_CASE("ITQ keeps groups together better than random planes do") {
  const Matrix points = as_points(DescriptorSource(2).clusters(30, 20, 2));
  std::vector<LabelSet> labels;
  for (std::uint32_t row = 0; row < points.rows(); ++row) {
    labels.push_back({row % 30});
  }
  const double random_planes = hash_precision_of(fit_lsh(points), points, labels);
  CHECK(random_planes > 2.0 / 30);
  CHECK(hash_precision_of(fit_itq(points), points, labels) > random_planes + 0.3);
}

#ifdef AKIN_S3PLH
TEST_CASE("S3PLH follows labels that ITQ cannot see, also on points that have none") {
  const FaintLabels set(560);
  const Matrix points = as_points(set.descriptors);
  const AffineMap map = fit_s3plh(points, std::span(set.labels).first(200), ignore_progress);
  CHECK(hash_precision_of(map, points, set.labels) >
        hash_precision_of(fit_itq(points), points, set.labels) + 0.1);
}
#endif

TEST_CASE("the default method is S3PLH unless the build leaves it out") {
#ifdef AKIN_S3PLH
  CHECK(parse_hash_method("") == HashMethod::kS3plh);
#else
  CHECK(parse_hash_method("") == HashMethod::kItq);
  CHECK_FALSE(parse_hash_method("s3plh"));
#endif
  CHECK(name_of(parse_hash_method("lsh").value()) == "lsh");
  CHECK_FALSE(parse_hash_method("pca"));
}

TEST_CASE("training improves the ranking and the hash on labels that it has not seen") {
  const HashMethod method =
      GENERATE(parse_hash_method("").value(), HashMethod::kItq, HashMethod::kLsh);
  const TrainedModel trained = FaintLabels(420).train_with(method).value();
  CHECK(trained.learned_from + trained.held_out == 420);
  CHECK(trained.after.ranking > trained.before.ranking + 0.2);
  CHECK(trained.after.hash > trained.before.hash + 0.2);
  CHECK(trained.is_better());
  CHECK(trained.model.fitted_to() == appearance_version());
}

TEST_CASE("the order of the pictures does not change the model") {
  FaintLabels set(70);
  const std::uint64_t first = set.train_with(HashMethod::kLsh)->model.id();
  std::ranges::reverse(set.descriptors);
  std::ranges::reverse(set.labels);
  CHECK(set.train_with(HashMethod::kLsh)->model.id() == first);
}

TEST_CASE("labels that mean nothing are not learned by heart") {
  FaintLabels set(420);
  std::ranges::shuffle(set.labels, std::mt19937(1));
  CHECK(set.train_with(HashMethod::kLsh)->after.ranking < 0.3);
}

TEST_CASE("too few labels are refused with the number that is needed") {
  CHECK(FaintLabels(14).train_with(HashMethod::kItq).error().find("at least 20") !=
        std::string::npos);

  FaintLabels set(70);
  std::ranges::fill(set.labels, LabelSet{3});
  CHECK(set.train_with(HashMethod::kItq).error().ends_with("found 70 and 0"));

  set = FaintLabels(70);
  std::ranges::fill(set.descriptors, set.descriptors[0]);
  CHECK_FALSE(set.train_with(HashMethod::kItq));
}

TEST_CASE("a handful of different pictures still give a sound model") {
  FaintLabels set(70);
  for (std::size_t row = 0; row < set.descriptors.size(); ++row) {
    set.descriptors[row] = set.descriptors[row % 16];
  }
  const HashMethod method = GENERATE(parse_hash_method("").value(), HashMethod::kItq);
  CHECK(Model::parse(set.train_with(method).value().model.serialize()));
}

TEST_CASE("the progress report can cancel a training") {
  const auto cancel = [](std::size_t done, std::size_t total) {
    if (done > total / 10) {
      throw std::range_error("cancelled");
    }
  };
  CHECK_THROWS_AS(FaintLabels(70).train_with(HashMethod::kItq, cancel), std::range_error);
}

}  // namespace
}  // namespace sig
