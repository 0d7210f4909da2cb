#include "libsig/match/series/overlap.hpp"

#include <algorithm>
#include <numeric>

#include "libsig/image/filters.hpp"
#include "libsig/image/warp.hpp"
#include "libsig/image/wide_clones.hpp"
#include "libsig/match/copies/search/placement.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"

namespace sig::series {
namespace {

// Lengths are in pixels of the level that they are used on.

// Takes out what compression and a missed focus do to a thumbnail.
constexpr float kSoftening = 0.8F;
// A patch is one vector wide.
constexpr int kPatch = FloatPlane::kLanes;
// Parallax and people move a patch about this far from where one map for the whole puts it.
constexpr int kReach = 2;
constexpr int kMargin = kPatch / 2 + kReach;
// The strongest corner of each cell is taken, so that they are spread out.
constexpr int kCellsASide = 8;
static_assert(kCellsASide * kCellsASide == kMostCorners);
// The least mean square gradient, in the weaker direction. An edge would match any parallel edge.
constexpr float kLeastCornerStrength = 0.01F;
constexpr float kLeastCorrelation = 0.87F;
// Of the gradients along a patch's main edge. Among 2,000 drawn bursts, no link between different
// scenes is left at this.
constexpr float kLeastCorrelationAlong = 0.7F;
// A map is given up if the smallest level correlates less, before it is refined and after.
constexpr float kLeastRoughCorrelation = 0.25F;
constexpr float kLeastRefinedCorrelation = 0.42F;
// With so many inliers, no other map need be tried.
constexpr int kPlenty = 14;

// The search covers a third of the picture each way, and these zooms.
constexpr int kLargestShift = 8;
constexpr std::array kZooms{1.0F, 0.8F, 1.25F};

FloatPlane with_zero_outside(FloatPlane plane) {
  std::ranges::replace(plane.samples(), kOutside, 0);
  return plane;
}

/// Of two patches, given by their top left corners.
float dot(const FloatPlane& a, Pixel in_a, const FloatPlane& b, Pixel in_b) {
  std::array<float, kPatch> sums{};
  for (int y = 0; y < kPatch; ++y) {
    const float* first = a[in_a.y + y] + in_a.x;
    const float* second = b[in_b.y + y] + in_b.x;
    for (int x = 0; x < kPatch; ++x) {
      sums[x] += first[x] * second[x];
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

/// Calls `visit` with the offset of each pixel of a patch that has all its neighbours within that.
void for_inner_pixels(const auto& visit) {
  for (int y = 1; y < kPatch - 1; ++y) {
    for (int x = 1; x < kPatch - 1; ++x) {
      visit(Pixel{x, y});
    }
  }
}

Point slope_at(const FloatPlane& plane, Pixel corner, Pixel offset) {
  const int x = corner.x + offset.x;
  const int y = corner.y + offset.y;
  return {plane[y][x + 1] - plane[y][x - 1], plane[y + 1][x] - plane[y - 1][x]};
}

/// A patch's structure tensor.
struct Gradients {
  Gradients(const FloatPlane& plane, Pixel corner) {
    for_inner_pixels([&](Pixel offset) {
      const Point slope = slope_at(plane, corner, offset);
      squares += {slope.x * slope.x, slope.y * slope.y};
      mixed += slope.x * slope.y;
    });
  }

  /// Shi and Tomasi's measure: the lesser eigenvalue.
  float corner_strength() const {
    const float spread = Point{squares.x - squares.y, 2 * mixed}.length();
    return (squares.x + squares.y - spread) / (8 * (kPatch - 2) * (kPatch - 2));
  }

  /// Its eigenvector.
  Point along_edge() const {
    const float across = std::atan2(2 * mixed, squares.x - squares.y) / 2;
    return {-std::sin(across), std::cos(across)};
  }

  Point squares;
  float mixed = 0;
};

/// The top left corners of their patches.
std::vector<Pixel> find_corners(const FloatPlane& plane) {
  constexpr int kCell = (CopyThumbnail::kSide - 2 * kMargin) / kCellsASide;
  constexpr int kStep = 3;
  std::vector<Pixel> corners;
  for (int cell = 0; cell < kMostCorners; ++cell) {
    const Pixel first{kMargin - 1 + cell % kCellsASide * kCell,
                      kMargin - 1 + cell / kCellsASide * kCell};
    float strongest = kLeastCornerStrength;
    std::optional<Pixel> best;
    for (int y = first.y; y + kStep < first.y + kCell; y += kStep) {
      for (int x = first.x; x + kStep < first.x + kCell; x += kStep) {
        const float strength = Gradients(plane, {x, y}).corner_strength();
        if (strength > strongest) {
          strongest = strength;
          best = {x, y};
        }
      }
    }
    if (best) {
      corners.push_back(*best);
    }
  }
  return corners;
}

/// The patch of `seen` near `corner` that is most like that of `fixed`, if it is like enough.
SIG_WIDE_CLONES std::optional<Pixel> match_near(const FloatPlane& fixed, Pixel corner,
                                                const FloatPlane& seen) {
  const float own = dot(fixed, corner, fixed, corner);
  float most = kLeastCorrelation;
  std::optional<Pixel> best;
  for (int y = corner.y - kReach; y <= corner.y + kReach; ++y) {
    for (int x = corner.x - kReach; x <= corner.x + kReach; ++x) {
      const float shared = dot(fixed, corner, seen, {x, y});
      // This test spares most of the second product.
      const float correlation =
          shared > own / 4 ? shared / std::sqrt(own * dot(seen, {x, y}, seen, {x, y})) : 0;
      if (correlation > most) {
        most = correlation;
        best = {x, y};
      }
    }
  }
  return best;
}

bool agree_along_edge(const FloatPlane& fixed, Pixel corner, const FloatPlane& seen, Pixel match) {
  const Point along = Gradients(fixed, corner).along_edge();
  float shared = 0;
  Point own;
  for_inner_pixels([&](Pixel offset) {
    const float first = slope_at(fixed, corner, offset).dot(along);
    const float second = slope_at(seen, match, offset).dot(along);
    shared += first * second;
    own += {first * first, second * second};
  });
  return shared > kLeastCorrelationAlong * std::sqrt(own.x * own.y);
}

/// Over the part that both planes show.
float correlation(const FloatPlane& fixed, const FloatPlane& moving, const Affine& to_moving) {
  const FloatPlane seen = copies::seen_from(fixed, moving, to_moving);
  float shared = 0;
  Point own{1, 1};
  for (int y = 0; y < fixed.height(); ++y) {
    for (int x = 0; x < fixed.width(); ++x) {
      if (seen[y][x] != kOutside) {
        shared += fixed[y][x] * seen[y][x];
        own += {fixed[y][x] * fixed[y][x], seen[y][x] * seen[y][x]};
      }
    }
  }
  return shared / std::sqrt(own.x * own.y);
}

/// `to_moving`, after the shift under which the planes correlate best.
SIG_WIDE_CLONES Affine shifted_to_fit(const FloatPlane& fixed, const FloatPlane& moving,
                                      const Affine& to_moving) {
  constexpr int kSide = CopyThumbnail::kSide / 4;
  constexpr int kWider = kSide + 2 * kLargestShift;
  const Affine to_source = to_pixels(kSide, kSide) * to_moving * to_pixels(kSide, kSide).inverse() *
                           Affine::scaling({1, 1}, {-kLargestShift, -kLargestShift});
  const FloatPlane seen = with_zero_outside(warp(moving, to_source, kWider, kWider, {0.5F, 0.5F}));

  // Several rows of shifts at a time, or each sum would wait for its last addition.
  constexpr int kAcross = 2 * kLargestShift;
  constexpr int kRowsAtOnce = 6;
  constexpr int kLastDown = 2 * kLargestShift;
  std::array<std::array<float, kAcross>, kLastDown + 1> products;
  for (int first = 0; first <= kLastDown; first += kRowsAtOnce) {
    const int top = std::min(first, kLastDown + 1 - kRowsAtOnce);
    std::array<std::array<float, kAcross>, kRowsAtOnce> sums{};
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        for (int down = 0; down < kRowsAtOnce; ++down) {
          const float* line = seen[y + top + down] + x;
          for (int across = 0; across < kAcross; ++across) {
            sums[down][across] += fixed[y][x] * line[across];
          }
        }
      }
    }
    std::ranges::copy(sums, &products[top]);
  }

  float most = 0;
  Pixel best{kLargestShift, kLargestShift};
  for (int down = 0; down <= kLastDown; ++down) {
    if (const auto* top = std::ranges::max_element(products[down]); *top > most) {
      most = *top;
      best = {static_cast<int>(top - products[down].begin()), down};
    }
  }
  const Point shift = as_point(best) - Point{kLargestShift, kLargestShift};
  return to_moving * Affine::scaling({1, 1}, shift * (1.0F / kSide));
}

}  // namespace

ShotView::Levels::Levels(const FloatPlane& grey) {
  const Point softening{kSoftening, kSoftening};
  const FloatPlane soft = blur(grey, softening);
  const FloatPlane halved = blur(soft.halved(), softening * 0.5F);
  full = copies::normalized_of(soft, {1.5F, 1.5F});
  half = copies::normalized_of(halved, {1, 1});
  quarter = copies::normalized_of(blur(halved, softening).halved(), {1, 1});
}

ShotView::ShotView(const CopySketch& sketch, const CopyThumbnail& thumbnail)
    : query_(sketch, thumbnail),
      levels_(copies::decode_thumbnail(thumbnail)),
      corners_(find_corners(levels_.full)) {}

Overlap ShotView::verified(const Levels& other, Affine to_other) const {
  if (correlation(levels_.quarter, other.quarter, to_other) < kLeastRoughCorrelation) {
    return {};
  }
  to_other = copies::refine(levels_.quarter, other.quarter, to_other);
  if (correlation(levels_.quarter, other.quarter, to_other) < kLeastRefinedCorrelation) {
    return {};
  }
  to_other = copies::refine(levels_.half, other.half, to_other);
  const FloatPlane seen = copies::seen_from(levels_.full, other.full, to_other);

  Overlap overlap{to_other};
  for (const Pixel corner : corners_) {
    const auto is_inside = [&](int across, int down) {
      return seen[corner.y + down][corner.x + across] != kOutside;
    };
    if (is_inside(0, 0) && is_inside(kPatch - 1, 0) && is_inside(0, kPatch - 1) &&
        is_inside(kPatch - 1, kPatch - 1)) {
      ++overlap.corners;
      if (const std::optional<Pixel> match = match_near(levels_.full, corner, seen)) {
        ++overlap.inliers;
        overlap.distinctive += agree_along_edge(levels_.full, corner, seen, *match) ? 1 : 0;
      }
    }
  }
  return overlap;
}

Overlap ShotView::overlap_with(const CopySketch& sketch, const CopyThumbnail& thumbnail) const {
  const Levels other(copies::decode_thumbnail(thumbnail));
  const copies::Frame frame(sketch);
  Overlap best;
  const auto try_map = [&](const Affine& to_other) {
    if (const Overlap overlap = verified(other, to_other); overlap.inliers > best.inliers) {
      best = overlap;
      best.to_other = frame.to_file * overlap.to_other * query_.frame.to_file.inverse();
    }
  };

  // A camera that is turned on its side keeps its scale.
  const auto shape_of = [](Size size) {
    const float stretch = std::sqrt(static_cast<float>(std::max(size.width, 1U)) /
                                    static_cast<float>(std::max(size.height, 1U)));
    return Affine::scaling({stretch, 1 / stretch});
  };
  const Affine as_framed = shape_of(sketch.size).inverse() * shape_of(query_.sketch.size);
  for (const float zoom : kZooms) {
    if (best.inliers < kPlenty) {
      try_map(shifted_to_fit(levels_.quarter, other.quarter,
                             frame.to_file.inverse() * Affine::scaling({zoom, zoom}) * as_framed *
                                 query_.frame.to_file));
    }
  }
  if (best.inliers < kPlenty) {
    for (const Affine& to_other : copies::placements(query_, sketch)) {
      if (to_other.determinant() > 0) {
        try_map(to_other);
      }
    }
  }
  return best;
}

}  // namespace sig::series
