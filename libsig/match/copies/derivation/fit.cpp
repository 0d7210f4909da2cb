#include "libsig/match/copies/derivation/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "libsig/image/least_squares.hpp"
#include "libsig/image/resize.hpp"
#include "libsig/match/copies/derivation/tiles.hpp"
#include "libsig/match/copies/signature/dct.hpp"

namespace sig::derivation {
namespace {

using copies::kBlock;

// One patch is taken from each cell of a grid over the copy: the busiest of a grid within the cell.
constexpr int kPatchSide = 2 * kBlock;
constexpr int kCellsASide = 4;
constexpr int kTriesASide = 3;
// In the copy's pixels. Rounding a size moves an end by less than one; more is a crop.
constexpr float kMostShift = 1;
constexpr int kShiftSteps = 3;
// Encoders drop weak coefficients, which would make every kernel seem soft. So those that are not
// this many times the usual error hardly count.
constexpr float kStrongErrors = 3;
constexpr float kWeakWeight = 0.1F;
// Anything added to a fit lessens its error by chance. It is taken only if it leaves this share.
constexpr float kClearlyBetter = 0.9F;

Resampler with_only(Resampler resampler, int kernel) {
  resampler.shares = {};
  resampler.shares[kernel] = 1;
  return resampler;
}

using Samples = std::vector<float>;

void append(const FloatPlane& plane, Samples& samples) {
  for (int y = 0; y < plane.height(); ++y) {
    samples.insert(samples.end(), plane[y], plane[y] + plane.width());
  }
}

double dot(const Samples& a, const Samples& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// Some parts of the copy's luma, with the source's around them.
class Patches {
 public:
  Patches(const Picture& source, const Rendition& rendition) {
    const Picture& copy = rendition.picture;
    Resampler widest{source.size, copy.size};
    widest.shares.fill(1);
    const Pixel room{static_cast<int>(copy.size.width) - kPatchSide,
                     static_cast<int>(copy.size.height) - kPatchSide};
    for (int cell = 0; cell < kCellsASide * kCellsASide; ++cell) {
      const Pixel corner = busiest(rendition, room, {cell % kCellsASide, cell / kCellsASide});
      const Window across = widest.window(0, corner.x - 1, kPatchSide + 2);
      const Window down = widest.window(1, corner.y - 1, kPatchSide + 2);
      const Pixel begin{across.begin, down.begin};
      const FloatPlane levels = luma_of(source, begin, {across.length, down.length});
      patches_.push_back({corner, begin, levels, to_light(levels)});
      append(block_dct(luma_of(copy, corner, {kPatchSide, kPatchSide})), wanted_);
    }

    weights_.assign(wanted_.size(), 1);
    const Samples rough = errors(with_only(widest, kBicubic));
    const auto usual = static_cast<float>(std::sqrt(dot(rough, rough) / rough.size()));
    for (std::size_t at = 0; at < rough.size(); ++at) {
      const float step =
          rendition.quantisation.steps[0][at / kPatchSide % kBlock * kBlock + at % kBlock];
      const bool is_strong =
          std::abs(wanted_[at] + rough[at] / 2) > std::max(step, kStrongErrors * usual);
      weights_[at] = (is_strong ? 1 : kWeakWeight) * (usual + 1) / (usual + 1 + step / 4);
    }
  }

  /// The weighted DCT coefficients of what `resampler` makes, less the copy's, patch after patch.
  Samples errors(const Resampler& resampler) const {
    FloatPlane all(kPatchSide, kPatchSide * static_cast<int>(patches_.size()));
    float* next = all[0];
    for (const Patch& patch : patches_) {
      const auto along = [&](int axis, int first, int source_first) {
        Window window = resampler.window(axis, first, kPatchSide);
        std::ranges::for_each(window.filter.first,
                              [&](int& line) { line += window.begin - source_first; });
        return window.filter;
      };
      FloatPlane levels = filter(resampler.is_linear ? patch.light : patch.levels,
                                 along(0, patch.corner.x, patch.source_corner.x),
                                 along(1, patch.corner.y, patch.source_corner.y));
      if (resampler.is_linear) {
        levels = to_levels(std::move(levels));
      }
      next = std::transform(levels[0], levels[kPatchSide], next,
                            [](float level) { return std::clamp(level, 0.0F, 255.0F); });
    }

    Samples made;
    append(block_dct(all), made);
    for (std::size_t at = 0; at < made.size(); ++at) {
      made[at] = (made[at] - wanted_[at]) * weights_[at];
    }
    return made;
  }

  /// Where in the copy a sample lies.
  Point place_of(std::size_t sample) const {
    const int within = static_cast<int>(sample % (kPatchSide * kPatchSide));
    const auto middle = [](int line) { return line - line % kBlock + kBlock / 2; };
    return as_point(patches_[sample / (kPatchSide * kPatchSide)].corner) +
           as_point({middle(within % kPatchSide), middle(within / kPatchSide)});
  }

 private:
  struct Patch {
    Pixel corner;
    Pixel source_corner;
    /// Of the source.
    FloatPlane levels;
    FloatPlane light;
  };

  static FloatPlane luma_of(const Picture& picture, Pixel corner, Pixel size) {
    return std::move(to_ycbcr(channels_of(picture, corner, size))[0]);
  }

  /// The corner of a patch of whole blocks.
  static Pixel busiest(const Rendition& copy, Pixel room, Pixel cell) {
    const auto start = [](int length, int place, int origin) {
      const int wanted = std::max(length, 0) * place / (kCellsASide * kTriesASide - 1);
      const int aligned = wanted - (wanted - origin) % kBlock;
      return aligned < 0 ? aligned + kBlock : aligned;
    };
    const Pixel origin = copy.quantisation.origin;
    Pixel best;
    float most = -1;
    for (int at = 0; at < kTriesASide * kTriesASide; ++at) {
      const Pixel corner{start(room.x, cell.x * kTriesASide + at % kTriesASide, origin.x),
                         start(room.y, cell.y * kTriesASide + at / kTriesASide, origin.y)};
      const FloatPlane patch = luma_of(copy.picture, corner, {kPatchSide, kPatchSide});
      float detail = 0;
      for (int y = 1; y < kPatchSide; ++y) {
        for (int x = 1; x < kPatchSide; ++x) {
          detail += std::abs(2 * patch[y][x] - patch[y][x - 1] - patch[y - 1][x]);
        }
      }
      if (detail > most) {
        best = corner;
        most = detail;
      }
    }
    return best;
  }

  std::vector<Patch> patches_;
  Samples wanted_;
  Samples weights_;
};

double squared_error(const Resampler& resampler, const Patches& patches) {
  const Samples errors = patches.errors(resampler);
  return dot(errors, errors);
}

/// One step of Gauss and Newton.
void refine_shifts(Resampler& resampler, const Patches& patches) {
  constexpr float kNudge = 0.125F;
  constexpr float kDamping = 100;
  const Samples errors = patches.errors(resampler);
  std::array<Samples, 2> nudged;
  for (const int axis : {0, 1}) {
    Resampler moved = resampler;
    std::ranges::for_each(moved.shifts[axis], [](float& shift) { shift += kNudge; });
    nudged[axis] = patches.errors(moved);
  }

  NormalEquations<4> equations;
  for (std::size_t at = 0; at < errors.size(); ++at) {
    const Point slope =
        Point{nudged[0][at] - errors[at], nudged[1][at] - errors[at]} * (1 / kNudge);
    const float x = patches.place_of(at).x / static_cast<float>(resampler.to.width);
    const float y = patches.place_of(at).y / static_cast<float>(resampler.to.height);
    equations.add({slope.x * (1 - x), slope.x * x, slope.y * (1 - y), slope.y * y}, -errors[at], 1);
  }
  const auto steps = equations.solve(kDamping);
  for (int at = 0; at < 4; ++at) {
    float& shift = resampler.shifts[at / 2][at % 2];
    shift = std::clamp(shift + steps[at], -kMostShift, kMostShift);
  }
}

/// Sets the best shares, by moving weight between pairs of kernels. Returns the squared error.
double fit_shares(Resampler& resampler, const Patches& patches) {
  constexpr int kSweeps = 30;
  std::array<Samples, kKernels> errors;
  std::array<std::array<double, kKernels>, kKernels> gram{};
  int best = 0;
  for (int i = 0; i < kKernels; ++i) {
    errors[i] = patches.errors(with_only(resampler, i));
    for (int j = 0; j <= i; ++j) {
      gram[i][j] = gram[j][i] = dot(errors[i], errors[j]);
    }
    best = gram[i][i] < gram[best][best] ? i : best;
  }

  resampler = with_only(resampler, best);
  auto shares = resampler.shares;
  const auto slope = [&](int i) {
    return std::inner_product(shares.begin(), shares.end(), gram[i].begin(), 0.0);
  };
  for (int step = 0; step < kSweeps * kKernels * kKernels; ++step) {
    const int i = step % kKernels;
    const int j = step / kKernels % kKernels;
    const double curvature = gram[i][i] + gram[j][j] - 2 * gram[i][j] + 1;
    const float moved = std::clamp<float>((slope(j) - slope(i)) / curvature, 0, shares[j]);
    shares[i] += moved;
    shares[j] -= moved;
  }

  double error = 0;
  for (int i = 0; i < kKernels; ++i) {
    error += shares[i] * slope(i);
  }
  if (error >= kClearlyBetter * gram[best][best]) {
    return gram[best][best];
  }
  resampler.shares = shares;
  return error;
}

}  // namespace

Resampler fit_resampler(const Picture& source, const Rendition& copy) {
  Resampler centred{source.size, copy.picture.size};
  if (centred.from == centred.to) {
    return centred;
  }

  const Patches patches(source, copy);
  const double centred_error = fit_shares(centred, patches);
  Resampler shifted = with_only(centred, kBicubic);
  for (int step = 0; step < kShiftSteps; ++step) {
    refine_shifts(shifted, patches);
  }
  Resampler best =
      fit_shares(shifted, patches) < kClearlyBetter * centred_error ? shifted : centred;

  Resampler linear = best;
  linear.is_linear = true;
  if (squared_error(linear, patches) < kClearlyBetter * squared_error(best, patches)) {
    refine_shifts(linear, patches);
    fit_shares(linear, patches);
    best = linear;
  }
  return best;
}

}  // namespace sig::derivation
