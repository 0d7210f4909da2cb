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

  Matrix means = Matrix::Zero(members.size(), points.cols());
  Eigen::VectorXf shares(members.size());
  for (std::size_t label = 0; label < members.size(); ++label) {
    for (const Row row : members[label]) {
      means.row(label) += points.row(row) / members[label].size();
    }
    shares[label] = members[label].size();
  }
  shares /= shares.sum();

  const Eigen::RowVectorXf overall = shares.transpose() * means;
  means.rowwise() -= overall;
  return means.transpose() * Matrix(shares.asDiagonal() * means);
}

LabelMetric::LabelMetric(const Matrix& points, std::span<const LabelSet> labels)
    : mean_(points.colwise().mean()) {
  const Matrix covariance = covariance_of(points);
  const Matrix identity = Matrix::Identity(points.cols(), points.cols());
  const float variance = std::max(covariance.trace(), kLeastVariance);
  plain_ = identity / variance;

  const Matrix precision =
      EigenDecomposition(covariance / variance + kVarianceRidge / points.cols() * identity)
          .power(-1);
  const Matrix form = precision * scatter_between_labels(points, labels) * precision;
  labelled_ = form / std::max(form.cwiseProduct(covariance).sum(), kLeastVariance);
}

Matrix LabelMetric::label_axes(Eigen::Index count) const {
  return EigenDecomposition(labelled_).axes(count, 0.5F) / std::sqrt(plain_(0, 0));
}

// The symmetric root turns the points as little as it can, so their dimensions stay about equal.
AffineMap LabelMetric::map(float strength) const {
  return {mean_, EigenDecomposition(strength * labelled_ + (1 - strength) * plain_).power(0.5F)};
}

}  // namespace sig
