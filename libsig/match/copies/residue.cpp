#include "libsig/match/copies/residue.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/match/copies/quantile.hpp"
#include "libsig/match/copies/solve.hpp"

namespace sig::copies {
namespace {

// Pictures are compared a patch at a time, which stays in the cache.
constexpr int kPatch = 96;
constexpr int kPatchRim = Overlay::kRim;
constexpr int kCell = Residue::kCellSide;
// The fit over the whole picture reads this many patches. Where it leaves much, a square of this
// side gets its own.
constexpr std::size_t kSurveyed = 24;
constexpr int kSquare = 32;
constexpr float kWorthAFit = 12;
// A patch or a cell shows something when its grey levels span this much.
constexpr float kShowing = 12;
// Past this Residue::blur_gap, a smaller layer is compared. Half will do if the noise is high,
// since blurred print passes for faint print.
constexpr float kMostBlurGap = 0.55F;
constexpr float kHighNoise = 14;
// How firmly a square keeps to the whole picture's fit, in samples of a strong edge.
constexpr float kLoyalty = 2;
// The trace has this many bins a side, about three to a small letter. It leaves out differences
// up to this many times the survey's.
constexpr float kTraceBins = 400;
constexpr float kTraceGate = 5;

/// The difference at a pixel is taken for a sum of these: a tone curve, a shift and a blur.
using Causes = std::array<float, 8>;
// Brings the first four, which are about 1, near the size of the rest.
constexpr float kToneUnit = 32;

/// The same part of the two pictures.
struct Patch {
  Pixel corner;
  std::array<Plane, 2> planes;
  /// In each row, the columns from x up to y are shown by both.
  std::array<Pixel, kPatch> spans;

  const float* row(int which, int y) const { return planes[which].row(y + kPatchRim) + kPatchRim; }
};

[[gnu::always_inline]] inline Causes causes_at(const float* a, const float* b, int stride) {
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

[[gnu::always_inline]] inline float explained(const Causes& causes, const Causes& amounts) {
  float sum = 0;
  for (std::size_t at = 0; at < causes.size(); ++at) {
    sum += causes[at] * amounts[at];
  }
  return sum;
}

struct Observation {
  Causes causes;
  float difference = 0;
};

/// Adds each `step`th pixel of a square.
void observe(const Patch& patch, Pixel corner, int side, int step,
             std::vector<Observation>& observations) {
  for (int y = corner.y; y < corner.y + side; y += step) {
    const int end = std::min(corner.x + side, patch.spans[y].y);
    for (int x = std::max(corner.x, patch.spans[y].x) + y / step % step; x < end; x += step) {
      const float* a = patch.row(0, y) + x;
      const float* b = patch.row(1, y) + x;
      observations.push_back({causes_at(a, b, patch.planes[0].stride()), *a - *b});
    }
  }
}

/// Amounts near `prior` that explain the observations, but for those that miss by `outliers`.
Causes fit_causes(const std::vector<Observation>& observations, const Causes& prior,
                  std::initializer_list<float> outliers) {
  Causes amounts = prior;
  for (const float outlier : outliers) {
    std::array<Causes, std::tuple_size_v<Causes>> normal{};
    Causes target{};
    for (const auto& [causes, difference] : observations) {
      const float error = (difference - explained(causes, amounts)) / outlier;
      const float weight = 1 / ((1 + error * error) * (1 + error * error));
      const float wanted = difference - explained(causes, prior);
      for (std::size_t i = 0; i < causes.size(); ++i) {
        target[i] += weight * causes[i] * wanted;
        for (std::size_t j = 0; j < causes.size(); ++j) {
          normal[i][j] += weight * causes[i] * causes[j];
        }
      }
    }
    const Causes change = solve(normal, target, kLoyalty * kToneUnit * kToneUnit);
    std::ranges::transform(prior, change, amounts.begin(), std::plus());
  }
  return amounts;
}

/// What is left in a square of a patch once the causes are taken off.
struct Differences {
  Differences(const Patch& patch, Pixel corner, const Causes amounts) {
    const int stride = patch.planes[0].stride();
    std::array<float, kSquare> peaks{};
    for (int y = 0; y < kSquare; ++y) {
      const float* a = patch.row(0, corner.y + y) + corner.x;
      const float* b = patch.row(1, corner.y + y) + corner.x;
      const auto [begin, end] = patch.spans[corner.y + y];
      std::array<float, kSquare> line{};
      for (int x = std::max(begin - corner.x, 0); x < std::min(end - corner.x, kSquare); ++x) {
        line[x] = a[x] - b[x] - explained(causes_at(a + x, b + x, stride), amounts);
        peaks[x] = std::max(peaks[x], std::abs(line[x]));
      }
      rows[y] = line;
    }
    peak = std::ranges::max(peaks);
  }

  /// By a pixel of the patch.
  const float* at(int x, int y) const { return &rows[y % kSquare][x % kSquare]; }

  std::array<std::array<float, kSquare>, kSquare> rows{};
  float peak = 0;
};

/// Compares one layer of an overlay.
class Subtraction {
 public:
  Subtraction(const Overlay& overlay, const Closeup::Layer& layer)
      : overlay_(overlay), layer_(layer), partner_(overlay.partner_of(layer)) {
    for (int top = 0; top < layer.height; top += kPatch) {
      for (int left = 0; left < layer.width; left += kPatch) {
        const bool shows = overlay.span(layer, partner_, {left, top}, {kPatch, kPatch}) > kShowing;
        if (shows) {
          corners_.push_back({left, top});
        }
      }
    }

    std::vector<Observation> observations;
    const std::size_t count = std::min(corners_.size(), kSurveyed);
    for (std::size_t at = 0; at < count; ++at) {
      observe(patch_at(corners_[at * corners_.size() / count]), {}, kPatch, 4, observations);
    }
    overall_ = fit_causes(observations, {}, {80, 25, 10});

    std::vector<float> errors{0};
    std::vector<float> tones{0};
    const Causes curve{overall_[0], overall_[1], overall_[2], overall_[3]};
    for (const auto& [causes, difference] : observations) {
      errors.push_back(std::abs(difference - explained(causes, overall_)));
      tones.push_back(std::abs(explained(causes, curve)));
    }
    retoning_ = quantile(std::move(tones), 0.9F);
    gate_ = std::max(Residue::kFaintest, kTraceGate * quantile(std::move(errors), 0.9F));
  }

  float blur_gap() const { return std::abs(overall_[6] + overall_[7]) / 2; }

  Residue finish() {
    for (const Pixel corner : corners_) {
      const Patch patch = patch_at(corner);
      for (int top = 0; top < kPatch; top += kSquare) {
        for (int left = 0; left < kPatch; left += kSquare) {
          add_square(patch, {left, top});
        }
      }
    }

    Residue residue{&layer_, std::move(cells_), noise(), retoning_, blur_gap()};
    const float largest = std::abs(std::ranges::max(trace_, {}, [](float x) { return x * x; }));
    std::ranges::transform(trace_, residue.trace.begin(), [&](float sum) {
      return static_cast<std::int8_t>(std::lround(127 * sum / (largest + 1)));
    });
    return residue;
  }

 private:
  /// Small print has more than the rules around it, but a line that differs must not raise it far.
  float noise() const {
    const float usual = peaks_.empty() ? 0 : quantile(peaks_, 0.6F);
    return usual == 0 ? 0 : std::clamp(quantile(peaks_, 0.95F) / 2, usual, 1.5F * usual);
  }

  Patch patch_at(Pixel corner) const {
    constexpr int kSide = kPatch + 2 * kPatchRim;
    Patch patch{corner,
                overlay_.cut(layer_, partner_, {corner.x - kPatchRim, corner.y - kPatchRim},
                             {kSide, kSide}),
                {}};
    for (int y = 0; y < kPatch; ++y) {
      const auto is_shared = [&](int x) {
        return overlay_.is_shared(layer_, {corner.x + x, corner.y + y});
      };
      auto& [begin, end] = patch.spans[y] = {0, kPatch};
      while (begin < end && !is_shared(begin)) {
        ++begin;
      }
      while (begin < end && !is_shared(end - 1)) {
        --end;
      }
    }
    return patch;
  }

  void add_square(const Patch& patch, Pixel corner) {
    Differences differences(patch, corner, overall_);
    if (differences.peak > kWorthAFit) {
      std::vector<Observation> observations;
      observe(patch, corner, kSquare, 2, observations);
      differences = {patch, corner, fit_causes(observations, overall_, {20})};
    }
    for (int top = 0; top < kSquare; top += kCell) {
      for (int left = 0; left < kSquare; left += kCell) {
        add_cell(patch, differences, {corner.x + left, corner.y + top});
      }
    }
  }

  void add_cell(const Patch& patch, const Differences& differences, Pixel corner) {
    std::array<float, kCell> peaks{};
    std::array<float, kCell> steps{};
    for (int y = corner.y; y < corner.y + kCell; ++y) {
      const float* a = patch.row(0, y) + corner.x;
      const float first = patch.row(0, corner.y)[corner.x];
      for (int x = 0; x < kCell; ++x) {
        peaks[x] = std::max(peaks[x], std::abs(differences.at(corner.x, y)[x]));
        steps[x] = std::max(steps[x], std::abs(a[x] - first));
      }
    }
    const float peak = std::ranges::max(peaks);
    const auto [begin, end] = patch.spans[corner.y];
    if (std::ranges::max(steps) > kShowing && corner.x >= begin && corner.x < end) {
      peaks_.push_back(peak);
    }
    if (peak <= Residue::kFaintest) {
      return;
    }

    const int left = (patch.corner.x + corner.x) / kCell;
    const int top = (patch.corner.y + corner.y) / kCell;
    Blemish cell{left, top, left + 1, top + 1, peak, kCell * kCell, {}};
    const int stride = patch.planes[0].stride();
    for (int y = corner.y; y < corner.y + kCell; ++y) {
      for (int x = corner.x; x < corner.x + kCell; ++x) {
        const auto slope = [&](int which) {
          const float* at = patch.row(which, y) + x;
          return Point{at[1] - at[-1], at[stride] - at[-stride]};
        };
        const float difference = *differences.at(x, y);
        cell.slopes = cell.slopes + Slopes{slope(0).dot(slope(0)), slope(1).dot(slope(1)),
                                           slope(0).dot(slope(1))};
        cell.excess += difference;
        cell.deviation += std::abs(difference);
        if (std::abs(difference) > gate_) {
          add_to_trace({patch.corner.x + x, patch.corner.y + y},
                       difference - std::copysign(gate_, difference));
        }
      }
    }
    cells_.push_back(cell);
  }

  /// Each bin of the first picture adds to one element of the trace, chosen by a hash with a sign.
  void add_to_trace(Pixel pixel, float difference) {
    const Point place = (to_first_(as_point(pixel)) + Point{1, 1}) * kTraceBins;
    std::uint32_t hash = (std::lround(place.y) << 16 | std::lround(place.x)) * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    const bool negates = (hash >> 31 != 0) != overlay_.is_first_still();
    trace_[(hash >> 16) % trace_.size()] += negates ? -difference : difference;
  }

  const Overlay& overlay_;
  const Closeup::Layer& layer_;
  const Closeup::Layer& partner_;
  const Affine to_first_ = overlay_.to_first(layer_);
  /// Of the patches that show something.
  std::vector<Pixel> corners_;
  Causes overall_{};
  float retoning_ = 0;
  float gate_ = 0;
  std::vector<Blemish> cells_;
  std::vector<float> peaks_;
  std::array<float, std::tuple_size_v<Trace>> trace_{};
};

}  // namespace

Residue residue_of(const Overlay& overlay) {
  const auto& layers = overlay.still().greys();
  for (std::size_t level = 0;; ++level) {
    Residue residue = Subtraction(overlay, layers[level]).finish();
    const float most = residue.noise > kHighNoise ? kMostBlurGap / 2 : kMostBlurGap;
    if (residue.blur_gap < most || level + 1 == layers.size()) {
      return residue;
    }
  }
}

}  // namespace sig::copies
