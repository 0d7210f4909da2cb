#include "libsig/match/copies/full_size/patch.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/image/least_squares.hpp"

namespace sig::copies {
namespace {

// How firmly a square keeps to the whole picture's fit, in samples of a strong edge.
constexpr float kLoyalty = 2;
// Brings the tone curve's terms, which are about 1, near the size of the other regressors.
constexpr float kToneUnit = 32;

[[gnu::always_inline]] inline Regressors regressors_at(const float* a, const float* b, int stride) {
  const auto mean = [&](int offset) { return (a[offset] + b[offset]) / 2; };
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

[[gnu::always_inline]] inline float explained(const Regressors& regressors,
                                              const Regressors& amounts) {
  float sum = 0;
  for (std::size_t at = 0; at < regressors.size(); ++at) {
    sum += regressors[at] * amounts[at];
  }
  return sum;
}

}  // namespace

float tone_gap(const Regressors& amounts, float level) {
  const float tone = level / 128 - 1;
  return kToneUnit * (amounts[0] + tone * (amounts[1] + tone * (amounts[2] + tone * amounts[3])));
}

Patch::Patch(const Registration& registration, const Pyramid::Layer& layer, Pixel its_corner)
    : corner(its_corner),
      planes(registration.cut(layer, registration.partner_of(layer),
                              {corner.x - Registration::kRim, corner.y - Registration::kRim},
                              {kSide + 2 * Registration::kRim, kSide + 2 * Registration::kRim})) {
  for (int y = 0; y < kSide; ++y) {
    const auto is_shared = [&](int x) {
      return registration.is_shared(layer, {corner.x + x, corner.y + y});
    };
    auto& [begin, end] = spans[y] = {0, kSide};
    while (begin < end && !is_shared(begin)) {
      ++begin;
    }
    while (begin < end && !is_shared(end - 1)) {
      --end;
    }
  }
}

float Observation::explained_by(const Regressors& amounts) const {
  return explained(regressors, amounts);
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

Regressors fit_regressors(const std::vector<Observation>& observations, const Regressors& prior,
                          std::initializer_list<float> outliers) {
  Regressors amounts = prior;
  for (const float outlier : outliers) {
    NormalEquations<std::tuple_size_v<Regressors>> equations;
    for (const auto& [regressors, difference] : observations) {
      const float error = (difference - explained(regressors, amounts)) / outlier;
      equations.add(regressors, difference - explained(regressors, prior), robust_weight(error));
    }
    const Regressors change = equations.solve(kLoyalty * kToneUnit * kToneUnit);
    std::ranges::transform(prior, change, amounts.begin(), std::plus());
  }
  return amounts;
}

Differences::Differences(const Patch& patch, Pixel corner, Regressors amounts) {
  const int stride = patch.stride();
  std::array<float, kSide> peaks{};
  for (int y = 0; y < kSide; ++y) {
    const float* a = patch.row(0, corner.y + y) + corner.x;
    const float* b = patch.row(1, corner.y + y) + corner.x;
    const auto [begin, end] = patch.spans[corner.y + y];
    std::array<float, kSide> line{};
    for (int x = std::max(begin - corner.x, 0); x < std::min(end - corner.x, kSide); ++x) {
      line[x] = a[x] - b[x] - explained(regressors_at(a + x, b + x, stride), amounts);
      peaks[x] = std::max(peaks[x], std::abs(line[x]));
    }
    rows[y] = line;
  }
  peak = std::ranges::max(peaks);
}

}  // namespace sig::copies
