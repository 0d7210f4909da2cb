#include "libsig/match/copies/full_size/residual.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "libsig/match/copies/check/quantile.hpp"
#include "libsig/match/copies/full_size/levels.hpp"

namespace sig::copies {
namespace {

constexpr int kPatch = Patch::kSide;
constexpr int kSquare = Differences::kSide;
constexpr int kCell = Residual::kCellSide;
// The fit over the whole picture samples this many patches, so sparsely. A square in which that
// leaves so many grey levels gets a fit of its own.
constexpr std::size_t kSurveyed = 24;
constexpr int kSurveyStep = 6;
constexpr float kWorthAFit = 12;
// A patch or a cell shows something when its grey levels span this much.
constexpr int kShowing = 12;
// Past this Residual::blur_gap, a smaller layer is compared.
constexpr float kMostBlurGap = 0.55F;
// The limit on a change grows by this many times the noise.
constexpr float kChangeOverNoise = 3;
// Where the tones were changed, highlights clip and colours part, so this share of that is added.
constexpr float kChangeOverRetoning = 0.5F;
// Likewise where one was sharpened, by more than resizing does.
constexpr float kChangeOverBlurGap = 200;
constexpr float kResizingGap = 0.07F;
// So much is never noise, but two pictures that differ all over.
constexpr float kSureChange = 60;
// The residual hash has this many bins a side, two or three to a small letter. It takes the cells
// that differ by the second, in grey levels, plus the third times the noise.
constexpr float kHashBins = 360;
constexpr float kLeastHashed = 8;
constexpr float kHashedOverNoise = 2.5F;

/// A cell's differences from the whole picture's fit. A square's own would bend to a changed digit.
using CellDifferences = std::array<std::int8_t, kCell * kCell>;

/// Compares one layer of a registration.
class Subtraction {
 public:
  Subtraction(const Registration& registration, const Pyramid::Layer& layer)
      : registration_(registration), layer_(layer) {
    const Pyramid::Layer& partner = registration.partner_of(layer);
    for (int top = 0; top < layer.height(); top += kPatch) {
      for (int left = 0; left < layer.width(); left += kPatch) {
        if (registration.varies(layer, partner, {left, top}, {kPatch, kPatch}, kShowing)) {
          corners_.push_back({left, top});
        }
      }
    }

    const std::size_t count = std::min(corners_.size(), kSurveyed);
    std::vector<Observation> observations;
    observations.reserve(count * (kPatch / kSurveyStep) * (kPatch / kSurveyStep));
    for (std::size_t at = 0; at < count; ++at) {
      const std::size_t chosen = at * corners_.size() / count;
      const Patch& patch =
          surveyed_.try_emplace(chosen, registration, layer, corners_[chosen]).first->second;
      observe(patch, {}, kPatch, kSurveyStep, observations);
    }
    overall_ = fit_regressors(observations, {}, {80, 25, 10});

    std::vector<float> tones{0};
    const Regressors curve{overall_[0], overall_[1], overall_[2], overall_[3]};
    for (const Observation& seen : observations) {
      tones.push_back(std::abs(seen.explained_by(curve)));
    }
    retoning_ = quantile(std::move(tones), 0.9F);
  }

  float blur_gap() const { return std::abs(overall_[6] + overall_[7]) / 2; }

  Residual finish() {
    for (std::size_t at = 0; at < corners_.size(); ++at) {
      if (registration_.is_equal(layer_, corners_[at], {kPatch, kPatch})) {
        add_equal_patch(corners_[at]);
        continue;
      }
      const auto cut = surveyed_.try_emplace(at, registration_, layer_, corners_[at]).first;
      const Patch patch = std::move(surveyed_.extract(cut).mapped());
      for (int top = 0; top < kPatch; top += kSquare) {
        for (int left = 0; left < kPatch; left += kSquare) {
          add_square(patch, {left, top});
        }
      }
    }

    Residual residual{&layer_, std::move(cells_), noise(), retoning_, blur_gap(), overall_};
    for (std::size_t at = 0; at < kept_.size(); ++at) {
      if (residual.cells[at].mass > kLeastHashed + kHashedOverNoise * residual.noise) {
        add_to_hash(residual.cells[at], kept_[at]);
      }
    }
    const float largest = std::abs(std::ranges::max(hash_, {}, [](float x) { return x * x; }));
    std::ranges::transform(hash_, residual.hash.begin(), [&](float sum) {
      return static_cast<std::int8_t>(std::lround(127 * sum / (largest + 1)));
    });
    return residual;
  }

 private:
  /// Small print has more than the rules around it, but a line that differs must not raise it
  /// far.
  float noise() const {
    const float usual = peaks_.empty() ? 0 : quantile(peaks_, 0.6F);
    return usual == 0 ? 0 : std::clamp(quantile(peaks_, 0.95F) / 2, usual, 1.5F * usual);
  }

  /// Such a one only shows how little noise there is. Most of two screenshots is like that.
  void add_equal_patch(Pixel corner) {
    const Pixel end{std::min(corner.x + kPatch, layer_.width()),
                    std::min(corner.y + kPatch, layer_.height())};
    peaks_.resize(peaks_.size() +
                  count_cells_spanning_more_than(2 * kShowing, layer_, corner, end));
  }

  void add_square(const Patch& patch, Pixel corner) {
    const Differences rough(patch, corner, overall_);
    std::optional<Differences> refitted;
    if (rough.peak > kWorthAFit) {
      std::vector<Observation> observations;
      observe(patch, corner, kSquare, 2, observations);
      refitted.emplace(patch, corner, fit_regressors(observations, overall_, {20}));
    }
    for (int top = 0; top < kSquare; top += kCell) {
      for (int left = 0; left < kSquare; left += kCell) {
        const Pixel cell{corner.x + left, corner.y + top};
        if (add_cell(patch, refitted ? *refitted : rough, cell)) {
          CellDifferences& kept = kept_.emplace_back();
          for (int y = 0; y < kCell; ++y) {
            const float* row = rough.at(cell.x, cell.y + y);
            std::transform(row, row + kCell, &kept[y * kCell], [](float difference) {
              // In this order, a NaN gives a number too.
              return static_cast<std::int8_t>(std::min(127.0F, std::max(-127.0F, difference / 2)));
            });
          }
        }
      }
    }
  }

  /// Gives whether it differs.
  bool add_cell(const Patch& patch, const Differences& differences, Pixel corner) {
    const auto [peak, step] = differences.cell_at(corner.x, corner.y);
    const auto [begin, end] = patch.spans[corner.y];
    if (step > kShowing && corner.x >= begin && corner.x < end) {
      peaks_.push_back(peak);
    }
    if (peak <= Residual::kFaintest) {
      return false;
    }

    const int left = (patch.corner.x + corner.x) / kCell;
    const int top = (patch.corner.y + corner.y) / kCell;
    Mismatch cell{left, top, left + 1, top + 1, peak, kCell * kCell, {}};
    const int stride = patch.stride();
    for (int y = corner.y; y < corner.y + kCell; ++y) {
      for (int x = corner.x; x < corner.x + kCell; ++x) {
        const auto gradient = [&](int which) {
          const float* at = patch.row(which, y) + x;
          return Point{at[1] - at[-1], at[stride] - at[-stride]};
        };
        const float difference = *differences.at(x, y);
        cell.gradients = cell.gradients + GradientSums{gradient(0).dot(gradient(0)),
                                                       gradient(1).dot(gradient(1)),
                                                       gradient(0).dot(gradient(1))};
        cell.excess += difference;
        cell.deviation += std::abs(difference);
      }
    }
    cells_.push_back(cell);
    return true;
  }

  /// A pixel is shared among the four nearest bins of the first picture, so that its own size does
  /// not show. Each bin adds to one element of the residual hash, chosen by a hash with a sign.
  void add_to_hash(const Mismatch& cell, const CellDifferences& differences) {
    for (int at = 0; at < kCell * kCell; ++at) {
      if (differences[at] == 0) {
        continue;
      }
      const Pixel pixel{cell.left * kCell + at % kCell, cell.top * kCell + at / kCell};
      const Point place = (to_first_(as_point(pixel)) + Point{1, 1}) * kHashBins;
      for (int bin = 0; bin < 4; ++bin) {
        const Pixel near{static_cast<int>(place.x) + bin % 2, static_cast<int>(place.y) + bin / 2};
        const Point off = place - as_point(near);
        const float share = (1 - std::abs(off.x)) * (1 - std::abs(off.y)) * differences[at];
        std::uint32_t hash = static_cast<std::uint32_t>(near.y << 16 | near.x) * 0x9E3779B1U;
        hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
        const bool negates = (hash >> 31 != 0) != registration_.is_first_fixed();
        hash_[(hash >> 16) % hash_.size()] += negates ? -share : share;
      }
    }
  }

  const Registration& registration_;
  const Pyramid::Layer& layer_;
  const Affine to_first_ = registration_.to_file(0, layer_);
  /// Of the patches that show something.
  std::vector<Pixel> corners_;
  /// Those of them that have been cut and not yet subtracted.
  std::map<std::size_t, Patch> surveyed_;
  Regressors overall_{};
  float retoning_ = 0;
  std::vector<Mismatch> cells_;
  /// For each of those.
  std::vector<CellDifferences> kept_;
  std::vector<float> peaks_;
  std::array<float, std::tuple_size_v<ResidualHash>> hash_{};
};

}  // namespace

bool Residual::is_everywhere() const {
  return noise > kSureChange;
}

float Residual::limit(float least) const {
  return std::min(kSureChange, least + kChangeOverNoise * noise + kChangeOverRetoning * retoning +
                                   kChangeOverBlurGap * std::max(0.0F, blur_gap - kResizingGap));
}

Residual residual_of(const Registration& registration) {
  const auto& layers = registration.fixed().greys();
  for (std::size_t level = 0;; ++level) {
    Residual residual = Subtraction(registration, layers[level]).finish();
    if (residual.blur_gap < kMostBlurGap || level + 1 == layers.size()) {
      return residual;
    }
  }
}

}  // namespace sig::copies
