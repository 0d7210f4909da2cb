#pragma once

#include <span>

#include "libsig/codes/train/affine_map.hpp"
#include "libsig/match/similar/evaluation.hpp"

namespace sig {

/// The covariance of the labels' mean points, each weighted by its number of pictures. The first
/// points have `labels`. A label that only one picture has tells nothing, and is left out.
Matrix scatter_between_labels(const Matrix& points, std::span<const LabelSet> labels);

/// A way to measure likeness that stretches the directions in which labels differ (a regularised
/// linear discriminant) and keeps the others, so that pictures of one label still have an order.
class LabelMetric {
 public:
  /// The first points have `labels`; the rest have none.
  LabelMetric(const Matrix& points, std::span<const LabelSet> labels);

  /// Maps points to where the labels' directions make up `strength` of the variance, from 0 to 1.
  AffineMap map(float strength) const;

  /// The `count` strongest of the labels' directions, a column each. Points vary as much along
  /// them all together as they do themselves.
  Matrix label_axes(Eigen::Index count) const;

 private:
  Eigen::RowVectorXf mean_;
  /// Two quadratic forms, under each of which the points have a variance of 1.
  Matrix plain_;
  Matrix labelled_;
};

}  // namespace sig
