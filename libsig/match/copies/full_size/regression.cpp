#include "libsig/match/copies/full_size/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "libsig/image/least_squares.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/copies/full_size/regression.cpp"
#include <hwy/foreach_target.h>

#include "libsig/image/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::copies::HWY_NAMESPACE {

using namespace sig::HWY_NAMESPACE;

HWY_INLINE Regressors regressors_at(const float* a, const float* b, int stride) {
  const auto mean = [&](int offset) HWY_ATTR { return (a[offset] + b[offset]) / 2; };
  const float tone = mean(0) / 128 - 1;
  return {kToneUnit,
          kToneUnit * tone,
          kToneUnit * tone * tone,
          kToneUnit * tone * tone * tone,
          (mean(1) - mean(-1)) / 2,
          (mean(stride) - mean(-stride)) / 2,
          mean(1) + mean(-1) - 2 * mean(0),
          mean(stride) + mean(-stride) - 2 * mean(0)};
}

HWY_INLINE float explained(const Regressors& regressors, const Regressors& amounts) {
  float sum = 0;
  for (std::size_t at = 0; at < regressors.size(); ++at) {
    sum += regressors[at] * amounts[at];
  }
  return sum;
}

constexpr int kUnknowns = std::tuple_size_v<Regressors>;

/// For a change from `prior`, with each observation weighted by how well `amounts` explain it.
NormalEquations<kUnknowns> equations_of(const std::vector<Observation>& observations,
                                        const Regressors& prior, const Regressors& amounts,
                                        float outlier) {
  // Scalar work first, so that the sums below can stay in registers.
  std::vector<std::array<float, 2>> terms(observations.size());
  for (std::size_t at = 0; at < terms.size(); ++at) {
    const auto& [regressors, difference] = observations[at];
    const float error = (difference - explained(regressors, amounts)) / outlier;
    terms[at] = {robust_weight(error), difference - explained(regressors, prior)};
  }

  NormalEquations<kUnknowns> equations;
  for (int column = 0; column < kUnknowns; column += kStep) {
    Vector normal[kUnknowns];
    std::fill_n(normal, kUnknowns, all(0));
    Vector target = all(0);
    for (std::size_t at = 0; at < terms.size(); ++at) {
      const Regressors& regressors = observations[at].regressors;
      const Vector weighted = load(&regressors[column]) * all(terms[at][0]);
      target = hn::MulAdd(weighted, all(terms[at][1]), target);
      for (int row = 0; row < kUnknowns; ++row) {
        normal[row] = hn::MulAdd(weighted, all(regressors[row]), normal[row]);
      }
    }
    store(target, &equations.target[column]);
    for (int row = 0; row < kUnknowns; ++row) {
      store(normal[row], &equations.normal[row][column]);
    }
  }
  return equations;
}

void subtract(const Patch& patch, Pixel corner, const Regressors& amounts,
              Differences& differences) {
  constexpr int kCell = Differences::kCellSide;
  const int stride = patch.stride();
  // The regressors' sum, as weights of the two pictures' sum at a pixel and beside it.
  const Vector curve[4] = {all(kToneUnit * amounts[0]), all(kToneUnit * amounts[1]),
                           all(kToneUnit * amounts[2]), all(kToneUnit * amounts[3])};
  const Vector of_middle = all(-amounts[6] - amounts[7]);
  const Vector of_left = all(amounts[6] / 2 - amounts[4] / 4);
  const Vector of_right = all(amounts[6] / 2 + amounts[4] / 4);
  const Vector of_above = all(amounts[7] / 2 - amounts[5] / 4);
  const Vector of_below = all(amounts[7] / 2 + amounts[5] / 4);
  const auto difference_at = [&](const float* a, const float* b) HWY_ATTR {
    const auto sum = [&](int offset) HWY_ATTR { return load(a + offset) + load(b + offset); };
    const Vector tone = hn::MulAdd(sum(0), all(1.0F / 256), all(-1));
    Vector toning = hn::MulAdd(tone, curve[3], curve[2]);
    toning = hn::MulAdd(tone, hn::MulAdd(tone, toning, curve[1]), curve[0]);
    Vector moving = hn::MulAdd(of_left, sum(-1), of_middle * sum(0));
    moving = hn::MulAdd(of_above, sum(-stride), hn::MulAdd(of_right, sum(1), moving));
    return load(a) - load(b) - toning - hn::MulAdd(of_below, sum(stride), moving);
  };

  for (int top = 0; top < Differences::kSide; top += kCell) {
    const auto spans = std::span(patch.spans).subspan(corner.y + top, kCell);
    const bool is_shared = std::ranges::all_of(spans, [&](const std::array<int, 2>& span) {
      return span[0] <= corner.x && span[1] >= corner.x + Differences::kSide;
    });
    for (int left = 0; left < Differences::kSide; left += kCell) {
      const float* a = patch.row(0, corner.y + top) + corner.x;
      const float* b = patch.row(1, corner.y + top) + corner.x;
      const Vector first = all(a[left]);
      Vector peaks = all(0);
      Vector steps = all(0);
      for (int y = 0; y < kCell; ++y, a += stride, b += stride) {
        for (int x = left; x < left + kCell; x += kStep) {
          Vector difference = difference_at(a + x, b + x);
          if (!is_shared) {
            const Vector columns = hn::Iota(kFloats, corner.x + x);
            difference = hn::IfThenElseZero(
                hn::And(columns >= all(spans[y][0]), columns < all(spans[y][1])), difference);
          }
          store(difference, &differences.rows[top + y][x]);
          peaks = hn::Max(peaks, hn::Abs(difference));
          steps = hn::Max(steps, hn::Abs(load(a + x) - first));
        }
      }
      const float peak = hn::GetLane(hn::MaxOfLanes(kFloats, peaks));
      differences.cells[top / kCell][left / kCell] = {peak,
                                                      hn::GetLane(hn::MaxOfLanes(kFloats, steps))};
      differences.peak = std::max(differences.peak, peak);
    }
  }
}

void observe(const Patch& patch, Pixel corner, int side, int step,
             std::vector<Observation>& observations) {
  for (int y = corner.y; y < corner.y + side; y += step) {
    const auto [begin, end] = patch.spans[y];
    for (int x = std::max(corner.x, begin) + y / step % step; x < std::min(corner.x + side, end);
         x += step) {
      const float* a = patch.row(0, y) + x;
      const float* b = patch.row(1, y) + x;
      observations.push_back({regressors_at(a, b, patch.stride()), *a - *b});
    }
  }
}

}  // namespace sig::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::copies {

HWY_EXPORT(observe);
HWY_EXPORT(equations_of);
HWY_EXPORT(subtract);

float tone_gap(const Regressors& amounts, float level) {
  const float tone = level / 128 - 1;
  return kToneUnit * (amounts[0] + tone * (amounts[1] + tone * (amounts[2] + tone * amounts[3])));
}

float Observation::explained_by(const Regressors& amounts) const {
  return std::inner_product(regressors.begin(), regressors.end(), amounts.begin(), 0.0F);
}

void observe(const Patch& patch, Pixel corner, int side, int step,
             std::vector<Observation>& observations) {
  HWY_DYNAMIC_DISPATCH(observe)(patch, corner, side, step, observations);
}

Regressors fit_regressors(const std::vector<Observation>& observations, const Regressors& prior,
                          std::initializer_list<float> outliers) {
  // How firmly a square keeps to the whole picture's fit, in samples of a strong edge.
  constexpr float kLoyalty = 2;
  Regressors amounts = prior;
  for (const float outlier : outliers) {
    const Regressors change =
        HWY_DYNAMIC_DISPATCH(equations_of)(observations, prior, amounts, outlier)
            .solve(kLoyalty * kToneUnit * kToneUnit);
    std::ranges::transform(prior, change, amounts.begin(), std::plus());
  }
  return amounts;
}

Differences::Differences(const Patch& patch, Pixel corner, const Regressors& amounts) {
  HWY_DYNAMIC_DISPATCH(subtract)(patch, corner, amounts, *this);
}

}  // namespace sig::copies
#endif
