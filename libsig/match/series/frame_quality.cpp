#include "libsig/match/series/frame_quality.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/image/color.hpp"
#include "libsig/image/filters.hpp"
#include "libsig/match/series/pages.hpp"

namespace sig::series {
namespace {

// The two scales, as the sigmas of blurs. The finer takes the worst off noise and JPEG's blocks.
constexpr float kFine = 0.6F;
constexpr float kCoarse = 2.4F;
// Noise is judged by cells of this many pixels a side, which is one vector.
constexpr int kCell = FloatPlane::kLanes;
// The share of cells, those with the least coarse detail, that is taken to show only noise.
constexpr float kFlatShare = 0.2F;
// Texture has up to this many times as much fine energy as coarse, and white noise eighty times.
constexpr float kTextureRatio = 5;
// The fine energy that JPEG adds beside edges at quality 50. It grows with the quantiser's steps.
constexpr float kRingingEnergy = 1.5F;
// Clipping hides the noise of cells outside these levels.
constexpr float kLeastLevel = 12;
constexpr float kBurntLevel = 250;
// The energy of the steps that compression leaves in a smooth slope, in squared levels a pixel.
constexpr float kBandingEnergy = 3;
// A lone edge has no energy along itself, so each direction is lent this share of the whole.
constexpr float kIsotropy = 0.1F;

/// The mean products of a gradient's components.
struct StructureTensor {
  float xx = 0;
  float yy = 0;
  float xy = 0;

  float trace() const { return xx + yy; }

  /// The geometric mean of its eigenvalues, after `noise` is taken from their sum.
  float strength(float noise) const {
    const float sum = std::max(trace() - noise, trace() * kIsotropy);
    const float spread = std::min(sum, Point{xx - yy, 2 * xy}.length());
    const float lent = kIsotropy * sum;
    return std::sqrt(((sum + spread) / 2 + lent) * ((sum - spread) / 2 + lent));
  }

  void add(const StructureTensor& other, float weight) {
    xx += weight * other.xx;
    yy += weight * other.yy;
    xy += weight * other.xy;
  }
};

struct Cell {
  int tile = 0;
  float level = 0;
  StructureTensor fine;
  StructureTensor coarse;
};

StructureTensor tensor_at(const FloatPlane& plane, Pixel corner) {
  std::array<std::array<float, kCell>, 3> sums{};
  for (int y = corner.y; y < corner.y + kCell; ++y) {
    const float* line = plane[y] + corner.x;
    const float* above = plane[y - 1] + corner.x;
    const float* below = plane[y + 1] + corner.x;
    for (int x = 0; x < kCell; ++x) {
      const Point slope{line[x + 1] - line[x - 1], below[x] - above[x]};
      sums[0][x] += slope.x * slope.x;
      sums[1][x] += slope.y * slope.y;
      sums[2][x] += slope.x * slope.y;
    }
  }
  const auto mean = [&](std::size_t at) {
    return std::accumulate(sums[at].begin(), sums[at].end(), 0.0F) / (4 * kCell * kCell);
  };
  return {mean(0), mean(1), mean(2)};
}

std::vector<Cell> cells_of(const FloatPlane& grey) {
  const FloatPlane fine = blur(grey, {kFine, kFine});
  const FloatPlane coarse = blur(grey, {kCoarse, kCoarse});
  constexpr int kTiles = FrameQuality::kTilesASide;
  constexpr int kHalf = kCell / 2;

  std::vector<Cell> cells;
  for (int y = kHalf; y + kCell < grey.height(); y += kCell) {
    for (int x = kHalf; x + kCell < grey.width(); x += kCell) {
      const int tile =
          (y + kHalf) * kTiles / grey.height() * kTiles + (x + kHalf) * kTiles / grey.width();
      cells.push_back(
          {tile, coarse[y + kHalf][x + kHalf], tensor_at(fine, {x, y}), tensor_at(coarse, {x, y})});
    }
  }
  return cells;
}

/// The fine energy that a flat part of the picture has.
float noise_in(std::vector<Cell> cells) {
  std::erase_if(
      cells, [](const Cell& cell) { return cell.level < kLeastLevel || cell.level > kBurntLevel; });
  if (cells.empty()) {
    return 0;
  }
  const auto last = cells.begin() + static_cast<int>(kFlatShare * std::ssize(cells));
  std::ranges::nth_element(cells, last, {}, [](const Cell& cell) { return cell.coarse.trace(); });
  const auto middle = cells.begin() + (last - cells.begin()) / 2;
  std::ranges::nth_element(cells.begin(), middle, last + 1, {},
                           [](const Cell& cell) { return cell.fine.trace(); });
  return std::max(0.0F, middle->fine.trace() - kTextureRatio * middle->coarse.trace());
}

/// Flat parts do not show it, so it is told from the quality. Shrinking takes most of it away.
float ringing_in(const Decoded& decoded) {
  if (decoded.format != Format::kJpeg || decoded.quality == 0) {
    return 0;
  }
  const auto quality = static_cast<float>(decoded.quality);
  const float steps = quality < 50 ? 50 / quality : 2 - quality / 50;
  const auto area = [](Size size) { return static_cast<float>(size.width) * size.height; };
  return kRingingEnergy * steps * area(decoded.picture.size) / area(decoded.full_size);
}

std::uint8_t as_byte(float value) {
  return static_cast<std::uint8_t>(std::lround(std::clamp<float>(value, 0, UINT8_MAX)));
}

void measure_sharpness(const FloatPlane& grey, float ringing, FrameQuality& quality) {
  const std::vector<Cell> cells = cells_of(grey);
  const float noise = noise_in(cells) + ringing;

  struct Sums {
    StructureTensor fine;
    StructureTensor coarse;
    float weight = 0;
    int cells = 0;
  };
  std::array<Sums, FrameQuality::kTiles> tiles{};
  for (const Cell& cell : cells) {
    // Noise has next to no coarse energy, so that tells the cells with edges from the rest.
    const float edges = cell.coarse.trace();
    const float weight = edges / (edges + kBandingEnergy + noise);
    Sums& tile = tiles[cell.tile];
    tile.fine.add(cell.fine, weight);
    tile.coarse.add(cell.coarse, weight);
    tile.weight += weight;
    ++tile.cells;
  }

  for (std::size_t at = 0; at < tiles.size(); ++at) {
    if (const Sums& tile = tiles[at]; tile.coarse.trace() > 0 && tile.fine.trace() > 0) {
      const float ratio = tile.fine.strength(noise * tile.weight) / tile.coarse.strength(0);
      const float edges = tile.coarse.trace() / static_cast<float>(tile.cells);
      quality.sharpness[at] = as_byte(2 * FrameQuality::kUnit * std::log(ratio));
      quality.confidence[at] = as_byte(UINT8_MAX * edges / (edges + kBandingEnergy + noise));
    }
  }
}

void measure_exposure(const FloatPlane& grey, FrameQuality& quality) {
  constexpr int kSampleEvery = 2;
  std::array<int, 256> counts{};
  for (int y = 0; y < grey.height(); y += kSampleEvery) {
    for (int x = 0; x < grey.width(); x += kSampleEvery) {
      ++counts[static_cast<std::uint8_t>(grey[y][x])];
    }
  }

  const float all = std::accumulate(counts.begin(), counts.end(), 0.0F);
  float entropy = 0;
  float burnt = 0;
  float lightness = 0;
  for (int level = 0; level < std::ssize(counts); ++level) {
    const float share = static_cast<float>(counts[level]) / all;
    entropy -= share > 0 ? share * std::log2(share) : 0;
    burnt += level >= kBurntLevel ? share : 0;
    lightness += share * static_cast<float>(level);
  }
  quality.entropy = as_byte(entropy * FrameQuality::kUnit);
  quality.burnt = as_byte(burnt * UINT8_MAX);
  quality.lightness = as_byte(lightness);
}

}  // namespace

FrameQuality measure_frame(const Decoded& decoded) {
  const Picture& picture = decoded.picture;
  const FloatPlane grey = luma(picture, 0, static_cast<int>(picture.size.height));
  FrameQuality quality;
  measure_sharpness(grey, ringing_in(decoded), quality);
  measure_exposure(grey, quality);
  quality.is_page = is_page(picture, grey) ? 1 : 0;
  return quality;
}

}  // namespace sig::series
