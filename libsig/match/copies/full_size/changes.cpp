#include "libsig/match/copies/full_size/changes.hpp"

#include <algorithm>

#include "libsig/match/copies/full_size/outline.hpp"

namespace sig::copies {
namespace {

// In grey levels. Photographs get more: filters act on each colour, and denoisers on each texture,
// in their own way.
constexpr float kLeastChange = 8;
constexpr float kLeastPhotoChange = 22;
// Texture gives the picture under a mark an edge here and there: along the first share of the
// outline, and the second of the mark's own edges.
constexpr float kTextureEdges = 0.02F;
constexpr float kChanceEdges = 0.25F;
// In one change of several it may have so many pixels more. A mark excuses nothing elsewhere.
constexpr float kChanceInOneChange = 20;
// A line of writing in one ink is so many times as long as it is thick, and has this evenness().
constexpr int kLineShape = 2;
constexpr float kOneInk = 0.82F;
// It may hardly show, and then the texture beneath it can have this share of its outline.
constexpr float kEdgesUnderInk = 0.39F;
// Colour bleeds in fewer cells than this at a time.
constexpr float kLeastStrays = 3;

bool is_in_one_ink(const Mismatch& change) {
  return change.length() >= kLineShape * change.thickness() && change.evenness() > kOneInk;
}

/// How many more edges one picture has than a mark on the other would leave it.
float surplus_edges(int which, const Outline& outline, const Mismatch& change) {
  const auto length = static_cast<float>(outline.length);
  const auto own = static_cast<float>(outline.edges[which]);
  const bool is_under_ink = is_in_one_ink(change) && own < kEdgesUnderInk * length;
  return (is_under_ink ? 0 : own) - kTextureEdges * length -
         kChanceEdges * static_cast<float>(outline.edges[1 - which]);
}

bool holds(const Mismatch& outer, const Mismatch& inner) {
  return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top &&
         inner.bottom <= outer.bottom;
}

}  // namespace

Changes::Changes(const Residual& residual) {
  const auto above = [&](float least) {
    std::vector<Mismatch> cells;
    std::ranges::copy_if(
        residual.cells, std::back_inserter(cells),
        [limit = residual.limit(least)](const Mismatch& cell) { return cell.mass > limit; });
    return join_touching(cells, kMarkReach);
  };
  faint = above(kLeastChange);
  clear = above(kLeastPhotoChange);
  std::erase_if(clear, [](const Mismatch& change) { return change.is_only_contrast(); });
}

std::vector<Mismatch> Changes::whole() const {
  std::vector<Mismatch> found;
  std::ranges::copy_if(faint, std::back_inserter(found), [&](const Mismatch& outer) {
    return std::ranges::any_of(clear, [&](const Mismatch& inner) { return holds(outer, inner); });
  });
  return found;
}

std::vector<Mismatch> color_changes(std::span<const Pixel> strays, const Registration& registration,
                                    const Residual& residual) {
  std::vector<Mismatch> cells;
  for (const auto [x, y] : strays) {
    cells.push_back({x, y, x + 1, y + 1, 1, 0, {}});
  }
  const int step = residual.layer->width() / registration.fixed().blue().width();
  std::vector<Mismatch> changes = join_touching(cells, kMarkReach + step / Residual::kCellSide);
  std::erase_if(changes, [&](const Mismatch& change) {
    if (change.mass < kLeastStrays) {
      return true;
    }
    const Outline outline = outline_of(change, registration, residual);
    return static_cast<float>(std::ranges::max(outline.edges)) <= kChanceInOneChange;
  });
  return changes;
}

Ownership ownership_of(std::span<const Mismatch> changes, const Registration& registration,
                       const Residual& residual) {
  if (changes.empty()) {
    return {};
  }

  // For each picture: its edges, and those that a mark on the other would not leave it, in all
  // changes and in the worst.
  std::array<int, 2> edges{};
  std::array<float, 2> surplus{};
  std::array<float, 2> worst{};
  std::array<bool, 2> owns_one{};
  int longest = 0;
  for (const Mismatch& change : changes) {
    const Outline outline = outline_of(change, registration, residual);
    for (const int which : {0, 1}) {
      const float own = surplus_edges(which, outline, change);
      edges[which] += outline.edges[which];
      surplus[which] += own;
      worst[which] = std::max(worst[which], own);
      owns_one[which] |=
          own > kChanceInOneChange && outline.edges[which] > outline.edges[1 - which];
    }
    longest = std::max(longest, (change.length() - 1) * Residual::kCellSide);
  }

  using enum Ownership::Owner;
  const int bare = edges[0] > edges[1] ? 1 : 0;
  const bool is_shared = surplus[bare] >= 0 || worst[bare] > kChanceInOneChange;
  const int side = std::max(residual.layer->width(), residual.layer->height());
  return {
      is_shared ? (owns_one[0] && owns_one[1] ? kEach : kUnclear) : (bare == 0 ? kOther : kExample),
      static_cast<float>(longest) / static_cast<float>(side)};
}

}  // namespace sig::copies
