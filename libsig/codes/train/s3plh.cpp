#include <algorithm>
#include <random>

#include "libsig/codes/model.hpp"
#include "libsig/codes/train/hashers.hpp"

namespace sig {
namespace {

/// The input is reduced to this many principal components, and slightly whitened.
constexpr Eigen::Index kS3plhComponents = 96;
constexpr float kS3plhWhitening = -0.1F;

/// The label matrix S is sampled, so that time and memory grow with the pictures and not with their
/// square: this many pairs in all, as many alike as not.
constexpr std::size_t kPairs = 800'000;

/// The paper's eta: the weight of the variance of all points, against that of the labels.
constexpr float kVarianceWeight = 0.1F;

/// The paper's alpha, in units of 1 / max |x|^2. At its bound of 1, a wrong pair gains so little
/// that the next bit repeats the last.
constexpr float kCorrection = 50;

/// One element of S: positive for a pair that shares a label, and negative for one that does not.
struct Pair {
  Row one;
  Row other;
  float weight;
};

std::vector<Pair> sample_pairs(std::span<const LabelSet> labels) {
  // Where nearly all pictures share a label, a pair that does not is not worth a long search.
  constexpr int kTries = 16;
  const std::vector<std::vector<Row>> members = rows_by_label(labels);
  const std::size_t partners =
      std::clamp<std::size_t>(kPairs / 2 / labels.size(), 1, labels.size());
  std::mt19937 random(1);

  std::vector<Pair> pairs;
  for (Row one = 0; one < labels.size(); ++one) {
    // A label is drawn in proportion to its pictures, so every partner is about as likely.
    std::vector<std::size_t> reached;
    for (const std::uint32_t label : labels[one]) {
      reached.push_back(members[label].size() + (reached.empty() ? 0 : reached.back()));
    }
    for (std::size_t partner = 0; partner < partners && !reached.empty(); ++partner) {
      const auto label = std::ranges::upper_bound(reached, random() % reached.back());
      const std::vector<Row>& alike = members[labels[one][label - reached.begin()]];
      const Row other = alike[random() % alike.size()];
      if (other == one) {
        continue;
      }
      pairs.push_back({one, other, 1});
      for (int attempt = 0; attempt < kTries; ++attempt) {
        const Row stranger = random() % labels.size();
        if (!share_a_label(labels[one], labels[stranger])) {
          pairs.push_back({one, stranger, -1});
          break;
        }
      }
    }
  }
  return pairs;
}

/// The paper's Xl S Xl', made symmetric and divided by the number of pairs.
Matrix label_agreement(const Matrix& labelled, std::span<const Pair> pairs) {
  Matrix partners = Matrix::Zero(labelled.rows(), labelled.cols());
  const auto part = [&](std::size_t at) {
    return pairs[at].weight * labelled.row(pairs[at].other);
  };
  // Most of the time goes here. A picture's pairs lie together, and two at once halve the stores.
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    auto own = partners.row(pairs[at].one);
    if (at + 1 < pairs.size() && pairs[at + 1].one == pairs[at].one) {
      own += part(at) + part(at + 1);
      ++at;
    } else {
      own += part(at);
    }
  }
  const Matrix sum = labelled.transpose() * partners;
  return 1.0F / std::max<std::size_t>(pairs.size(), 1) * (sum + sum.transpose());
}

/// Each pair that the bit gets wrong gains weight, keeping its sign.
void stress_wrong_pairs(const Eigen::VectorXf& projected, float step, std::span<Pair> pairs) {
  for (Pair& pair : pairs) {
    const float product = projected[pair.one] * projected[pair.other];
    pair.weight -= step * product * static_cast<float>(product * pair.weight < 0);
  }
}

}  // namespace

AffineMap fit_s3plh(const Matrix& points, std::span<const LabelSet> labels,
                    const ProgressReport& progress) {
  const Eigen::Index size = std::min(kS3plhComponents, points.cols());
  const AffineMap reduce{points.colwise().mean(),
                         EigenDecomposition(covariance_of(points)).axes(size, kS3plhWhitening)};
  const Matrix reduced = reduce(points);

  const Matrix labelled = reduced.topRows(labels.size());
  std::vector<Pair> pairs = sample_pairs(labels);
  const float step = kCorrection / std::max(labelled.rowwise().squaredNorm().maxCoeff(), 1e-20F);
  Matrix covariance = covariance_of(reduced);

  Matrix planes(size, kHashBits);
  for (std::size_t bit = 0; bit < kHashBits; ++bit) {
    progress(bit, kHashBits);
    const Eigen::VectorXf plane =
        EigenDecomposition(label_agreement(labelled, pairs) + kVarianceWeight * covariance)
            .axes(1, 0);
    planes.col(bit) = plane;
    stress_wrong_pairs(labelled * plane, step, pairs);

    // Deflating the covariance is the same as deflating every point.
    const Matrix without_plane = Matrix::Identity(size, size) - plane * plane.transpose();
    covariance = without_plane * covariance * without_plane;
  }
  return {reduce.origin, reduce.axes * planes};
}

}  // namespace sig
