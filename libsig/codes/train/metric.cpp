#include "libsig/codes/train/metric.hpp"

#include <algorithm>

namespace sig {
namespace {

/// Added to the variance of each direction, in units of the mean variance. Less lets a few labels
/// seize on directions in which the pictures hardly vary.
constexpr float kVarianceRidge = 0.5F;

/// Keeps a division finite when all points are the same.
constexpr float kLeastVariance = 1e-12F;

}  // namespace

Matrix scatter_between_labels(const Matrix& points, std::span<const LabelSet> labels) {
  std::vector<std::vector<Row>> members = rows_by_label(labels);
  std::erase_if(members, [](const std::vector<Row>& rows) { return rows.size() < 2; });
  float total = 0;
  for (const std::vector<Row>& rows : members) {
    total += rows.size();
  }

  Matrix means(members.size(), points.columns());
  Matrix overall(1, points.columns());
  for (std::size_t label = 0; label < members.size(); ++label) {
    for (const Row row : members[label]) {
      add_scaled(means[label], 1.0F / members[label].size(), points[row]);
    }
    add_scaled(overall[0], members[label].size() / total, means[label]);
  }
  means = relative_to(std::move(means), overall);

  Matrix weighted(means.rows(), means.columns());
  for (std::size_t label = 0; label < members.size(); ++label) {
    add_scaled(weighted[label], members[label].size() / total, means[label]);
  }
  return transposed_times(means, weighted);
}

LabelMetric::LabelMetric(const Matrix& points, std::span<const LabelSet> labels)
    : mean_(mean_point(points)) {
  const Matrix covariance = second_moments(relative_to(points, mean_));
  const Matrix identity = Matrix::identity(points.columns());
  const float variance = std::max(covariance.trace(), kLeastVariance);
  plain_ = 1 / variance * identity;

  const Matrix precision =
      EigenDecomposition(1 / variance * covariance + kVarianceRidge / points.columns() * identity)
          .power(-1);
  const Matrix form = precision * scatter_between_labels(points, labels) * precision;
  labelled_ = 1 / std::max((form * covariance).trace(), kLeastVariance) * form;
}

// The symmetric root turns the points as little as it can, so their dimensions stay about equal.
AffineMap LabelMetric::map(float strength) const {
  return {mean_, EigenDecomposition(strength * labelled_ + (1 - strength) * plain_).power(0.5F)};
}

}  // namespace sig
