#include "libsig/codes/train/meaning_metric.hpp"

#include "libsig/codes/train/metric.hpp"
#include "libsig/codes/train/validation.hpp"

namespace sig {
namespace {

/// What the share of the label axes in the variance is chosen from, and then that of the look.
constexpr std::array kAxisStrengths{0.0F, 0.15F, 0.35F, 0.6F};
constexpr std::array kLookShares{0.0F, 0.2F, 0.5F, 0.8F};

/// For the first `count` pictures of the split, at a strength of one half.
Matrix label_axes(const Split& split, std::size_t count) {
  Matrix points(count, kMeaningDimensions);
  for (std::size_t row = 0; row < count; ++row) {
    std::ranges::copy(split.meanings[row].direction(), &points(row, 0));
  }
  return LabelMetric(points, std::span(split.labels).first(count)).label_axes(MeaningMetric::kAxes);
}

MeaningMetric metric_of(const Matrix& axes, float strength, float look_share) {
  MeaningMetric metric{.look_share = look_share};
  AffineMap{Eigen::RowVectorXf::Zero(axes.rows()), axes * std::sqrt(strength / (1 - strength))}
      .store(metric.label_axes);
  return metric;
}

}  // namespace

MeaningMetric fit_meaning_metric(const Split& split, const Model& look, std::size_t cut_off,
                                 const std::function<void()>& on_progress) {
  const Validation validation{split, split.choosing_from, split.held_out_from, cut_off};
  const Matrix axes = label_axes(split, split.choosing_from);
  const auto precision = [&](float strength, float look_share) {
    on_progress();
    return validation(look.with_meaning_metric(metric_of(axes, strength, look_share))).ranking;
  };
  const float strength = first_best(kAxisStrengths, [&](float one) { return precision(one, 0); });
  const float share = first_best(kLookShares, [&](float one) { return precision(strength, one); });
  return metric_of(label_axes(split, split.held_out_from), strength, share);
}

}  // namespace sig
