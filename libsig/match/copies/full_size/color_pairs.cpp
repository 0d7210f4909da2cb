#include "libsig/match/copies/full_size/color_pairs.hpp"

#include <algorithm>

#include "libsig/match/copies/full_size/changes.hpp"

namespace sig::copies {
namespace {

// The slack of a chroma: a least one, the noise, and a share of the chroma's local gradient.
constexpr float kLeastColorSlack = 7;
constexpr float kColorOverGradient = 0.7F;
// Blurred pixels say something new about this far apart.
constexpr int kColorStep = 3;

bool is_near(const Mismatch& mark, Point cell) {
  // A line of letters may go on where it is as light as what is behind it.
  const int along = kMarkReach + 2 * std::max(0, mark.right - mark.left - 2 * mark.thickness());
  const Point low = as_point({mark.left - along, mark.top - kMarkReach});
  const Point high = as_point({mark.right + along, mark.bottom + kMarkReach});
  return cell.x > low.x && cell.x < high.x && cell.y > low.y && cell.y < high.y;
}

/// Adds the places in a square of the colour layers, small enough to stay in the cache.
void add_square(Pixel corner, const Registration& registration, const Residual& residual,
                std::span<const Mismatch> marks, std::vector<ColorPair>& pairs) {
  constexpr int kRim = Registration::kRim;
  const Pyramid& fixed = registration.fixed();
  const Pyramid& moving = registration.moving();
  const Pyramid::Layer& layer = fixed.greys()[fixed.color_level()];
  const Pixel size{std::min(Patch::kSide, layer.width() - kColorStep - corner.x),
                   std::min(Patch::kSide, layer.height() - kColorStep - corner.y)};
  const auto cut = [&](const Pyramid::Layer& own, const Pyramid::Layer& partner) {
    return registration.cut(own, partner, {corner.x - kRim, corner.y - kRim},
                            {size.x + 2 * kRim, size.y + 2 * kRim});
  };
  const auto greys = cut(layer, moving.greys()[moving.color_level()]);
  const auto blues = cut(fixed.blue(), moving.blue());
  const auto reds = cut(fixed.red(), moving.red());
  const auto chroma = [&](int which, int x, int y) {
    return Point{blues[which][y][x] - kNeutral, reds[which][y][x] - kNeutral};
  };

  const Affine to_cell = Affine::scaling(Point{1, 1} * (1.0F / Residual::kCellSide)) *
                         residual.layer->to_pixels * layer.to_frame;
  for (int y = kRim; y < kRim + size.y; y += kColorStep) {
    for (int x = kRim; x < kRim + size.x; x += kColorStep) {
      const Pixel pixel{corner.x + x - kRim, corner.y + y - kRim};
      const Point cell = to_cell(as_point(pixel));
      const auto covers = [&](const Mismatch& mark) { return is_near(mark, cell); };
      if (!registration.is_shared(layer, pixel) || std::ranges::any_of(marks, covers)) {
        continue;
      }
      // JPEG keeps colour at half the size, so it bleeds over edges.
      const auto gradient = [&](int which) {
        return (chroma(which, x + 2, y) - chroma(which, x - 2, y)).length() +
               (chroma(which, x, y + 2) - chroma(which, x, y - 2)).length();
      };
      pairs.push_back({{chroma(0, x, y), chroma(1, x, y)},
                       {greys[0][y][x], greys[1][y][x]},
                       kLeastColorSlack + residual.noise +
                           kColorOverGradient * std::max(gradient(0), gradient(1)) / 2,
                       {static_cast<int>(cell.x), static_cast<int>(cell.y)}});
    }
  }
}

}  // namespace

std::vector<ColorPair> color_pairs(const Registration& registration, const Residual& residual,
                                   std::span<const Mismatch> marks) {
  const Pyramid::Layer& layer = registration.fixed().blue();
  std::vector<ColorPair> pairs;
  for (int top = kColorStep; top + kColorStep < layer.height(); top += Patch::kSide) {
    for (int left = kColorStep; left + kColorStep < layer.width(); left += Patch::kSide) {
      add_square({left, top}, registration, residual, marks, pairs);
    }
  }
  return pairs;
}

}  // namespace sig::copies
