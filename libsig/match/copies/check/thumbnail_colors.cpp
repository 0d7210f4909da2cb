#include "libsig/match/copies/check/thumbnail_colors.hpp"

#include <algorithm>

namespace sig::copies {
namespace {

constexpr int kColorCells = CopyThumbnail::kColorsASide;
// What compression leaves of a cell's chroma, in levels.
constexpr float kCellSlack = 3;
// Cells also differ by a share of the steps to their neighbours, which grows with their offset.
constexpr float kLeastStepSlack = 0.1F;
constexpr float kMostStepSlack = 0.35F;

/// Interpolated; cells are at whole positions.
Point chroma_at(const CopyThumbnail& thumbnail, Point cell) {
  const auto split = [](float position) {
    const float inside = std::clamp(position, 0.0F, kColorCells - 1.001F);
    return std::pair(static_cast<int>(inside), inside - std::floor(inside));
  };
  const auto [x, right] = split(cell.x);
  const auto [y, down] = split(cell.y);
  const auto at = [&](int column, int row) {
    const auto [blue, red] = thumbnail.colors[row * kColorCells + column];
    return Point{blue - kNeutral, red - kNeutral};
  };
  return (at(x, y) * (1 - right) + at(x + 1, y) * right) * (1 - down) +
         (at(x, y + 1) * (1 - right) + at(x + 1, y + 1) * right) * down;
}

float grey_at(const CopyThumbnail& thumbnail, Point unit) {
  const auto block = [](float position) {
    return std::clamp(static_cast<int>((position + 0.5F) * CopyThumbnail::kBlocksASide), 0,
                      CopyThumbnail::kBlocksASide - 1);
  };
  return thumbnail.means[block(unit.y) * CopyThumbnail::kBlocksASide + block(unit.x)];
}

bool agrees_in(const TileSet& mismatches, Pixel cell) {
  constexpr int kTiles = kTilesASide / kColorCells;
  for (int at = 0; at < kTiles * kTiles; ++at) {
    if (mismatches[(cell.y * kTiles + at / kTiles) * kTilesASide + cell.x * kTiles + at % kTiles]) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<ColorPair> thumbnail_color_pairs(const CopyThumbnail& wide, const CopyThumbnail& close,
                                             const Affine& to_close, const TileSet& mismatches) {
  const Affine to_cell = to_pixels(kColorCells, kColorCells);
  const Point zoom = to_close.zoom();
  const float reach = 0.5F - 0.4F * std::max(zoom.x, zoom.y) / kColorCells;

  const Affine off = as_affine(nearest_orientation(to_close)).inverse() * to_close;
  const float offset =
      kColorCells * (off({}).length() + (off({0.5F, 0.5F}) - Point{0.5F, 0.5F}).length());

  std::vector<ColorPair> pairs;
  for (int at = 0; at < kColorCells * kColorCells; ++at) {
    const Pixel whole{at % kColorCells, at / kColorCells};
    const Point cell = as_point(whole);
    const Point here = to_cell.inverse()(cell);
    const Point there = to_close(here);
    if (std::max(std::abs(there.x), std::abs(there.y)) > reach || !agrees_in(mismatches, whole)) {
      continue;
    }

    const Point chroma = chroma_at(wide, cell);
    float step = 0;
    for (const Point way : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
      step = std::max(step, (chroma_at(wide, cell + way) - chroma).length());
    }
    pairs.push_back({{chroma, chroma_at(close, to_cell(there))},
                     {grey_at(wide, here), grey_at(close, there)},
                     kCellSlack + std::min(kLeastStepSlack + offset, kMostStepSlack) * step});
  }
  return pairs;
}

}  // namespace sig::copies
