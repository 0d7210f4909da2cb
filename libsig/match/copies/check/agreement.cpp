#include "libsig/match/copies/check/agreement.hpp"

#include <algorithm>
#include <numeric>

#include "libsig/match/copies/check/mismatches.hpp"
#include "libsig/match/copies/check/quantile.hpp"

namespace sig::copies {
namespace {

constexpr float kTilePixels = kTileSide * kTileSide;
// The gradient energy a pixel that heavy compression can add: to a photograph, and each way on
// paper.
constexpr float kGradientNoise = 5;
constexpr float kPaperNoise = 1.5F;
// The share of a strong edge's energy that the thumbnail's coding scatters around it.
constexpr float kRinging = 0.1F;
// The usual misfit of a copy's tiles is about 0.02, and 0.13 for small print. Other pages of
// one template start at 0.3.
constexpr float kMostUsualMisfit = 0.12F;
constexpr float kMostPaperMisfit = 0.2F;
// Those hold where the pictures share this much of the wide one, and shrink with less.
constexpr float kAmpleOverlap = 0.6F;
// A tile is a mismatch when its misfit passes the first, plus the second times the usual one.
constexpr float kMismatchMisfit = 0.2F;
constexpr float kMismatchOverUsual = 3;
// Where most tiles are all but equal, less is needed: one word on a page, or a small subject.
constexpr float kMost = 0.7F;
constexpr float kCleanMisfit = 0.04F;
constexpr float kCleanOverMost = 4;
// The mean misfit of the other tiles, in the same form. Another shot of a scene agrees very well in
// some parts and poorly in others, where a copy's noise is even.
constexpr float kMeanMisfit = 0.035F;
constexpr float kMeanOverUsual = 2;
// A tile is an inlier when it agrees this well in this much detail a pixel. It takes several,
// in each direction, since stripes and gradients are common to many pictures.
constexpr float kInlierMisfit = 0.2F;
constexpr float kInlierDetail = 0.3F;
constexpr int kFewestInlier = 8;
// A page, a slide or a drawing has one level in at least this share of its pixels.
constexpr float kPaperShare = 0.55F;
// Small print blurs to a light grey instead.
constexpr int kLight = 160;
constexpr float kLightShare = 0.88F;
// The evenness or side() by which mismatches seem something added to one picture.
constexpr float kEven = 0.75F;
constexpr float kOneSided = 0.6F;

/// How much each tile differs, from 0 to about 1.
using Misfits = std::array<float, std::tuple_size_v<Tiles>>;

bool is_inlier(const GradientSums& gradients, float tilt, float pixels) {
  return gradients.misfit() < kInlierMisfit * gradients.energy() &&
         gradients.wide - tilt * tilt / pixels > kInlierDetail * kTilePixels;
}

/// The usual ratio of the close picture's gradient energy to the wide one's, if enough tiles are
/// inliers.
std::optional<float> sharpness_of(const Tiles& tiles) {
  std::vector<float> ratios;
  int across = 0;
  int down = 0;
  for (const Tile& tile : tiles) {
    const bool inlier_across = is_inlier(tile.across, tile.tilt.x, tile.pixels);
    const bool inlier_down = is_inlier(tile.down, tile.tilt.y, tile.pixels);
    across += static_cast<int>(inlier_across);
    down += static_cast<int>(inlier_down);
    if (inlier_across || inlier_down) {
      ratios.push_back(tile.gradients().close / tile.gradients().wide);
    }
  }
  if (std::min(across, down) < kFewestInlier) {
    return std::nullopt;
  }
  return quantile(std::move(ratios), 0.5F);
}

/// The most gradient energy that both pictures have in a tile or in one next to it.
float shared_energy_around(const Tiles& tiles, int x, int y) {
  float most = 0;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, kTilesASide - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, kTilesASide - 1); ++column) {
      most = std::max(most, tiles[row * kTilesASide + column].gradients().both);
    }
  }
  return most;
}

Misfits misfits_of(const Tiles& tiles, float sharpness, bool on_paper) {
  const float gain = std::sqrt(sharpness);
  const auto misfit = [&](const GradientSums& gradients, float noise) {
    const GradientSums even{gradients.wide * gain, gradients.close / gain, gradients.both};
    return even.misfit() / (even.energy() + noise);
  };

  Misfits misfits{};
  for (int at = 0; at < static_cast<int>(tiles.size()); ++at) {
    const Tile& tile = tiles[at];
    const float ringing =
        kRinging * shared_energy_around(tiles, at % kTilesASide, at / kTilesASide);
    // Two lines of text differ only along their length.
    const float along = kPaperNoise * kTilePixels + ringing;
    misfits[at] = on_paper ? std::max(misfit(tile.across, along), misfit(tile.down, along))
                           : misfit(tile.gradients(), kGradientNoise * kTilePixels + ringing);
  }
  return misfits;
}

bool is_paper(const FloatPlane& grey) {
  constexpr int kLevelsABin = 4;
  constexpr int kSampleEvery = 7;
  std::array<int, 256 / kLevelsABin> counts{};
  for (int at = 0; at < grey.extent(); at += kSampleEvery) {
    ++counts[static_cast<int>(std::clamp(grey[0][at], 0.0F, 255.0F)) / kLevelsABin];
  }
  int most = 0;
  for (std::size_t bin = 1; bin < counts.size(); ++bin) {
    most = std::max(most, counts[bin - 1] + counts[bin]);
  }
  const int light = std::accumulate(counts.begin() + kLight / kLevelsABin, counts.end(), 0);
  const auto all = static_cast<float>(grey.extent()) / kSampleEvery;
  return static_cast<float>(most) > kPaperShare * all ||
         static_cast<float>(light) > kLightShare * all;
}

}  // namespace

std::optional<Agreement> judge(const Tiles& tiles, const FloatPlane& wide) {
  const std::optional<float> sharpness = sharpness_of(tiles);
  if (!sharpness) {
    return std::nullopt;
  }

  const bool on_paper = is_paper(wide);
  const Misfits misfits = misfits_of(tiles, *sharpness, on_paper);
  std::vector<float> telling;
  float pixels = 0;
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    pixels += tiles[at].pixels;
    if (tiles[at].gradients().energy() > 2 * kInlierDetail * kTilePixels) {
      telling.push_back(misfits[at]);
    }
  }

  // Lower than the median, which a caption on a plain picture would raise.
  const float usual = telling.empty() ? 1 : quantile(telling, 0.35F);
  float limit = kMismatchMisfit + kMismatchOverUsual * usual;
  if (!telling.empty()) {
    limit = std::min(limit, kCleanMisfit + kCleanOverMost * quantile(telling, kMost));
  }
  const float total = std::accumulate(telling.begin(), telling.end(), 0.0F);
  Agreement agreement{std::max(0.0F, 1 - total / static_cast<float>(telling.size()))};
  agreement.sharpness = *sharpness;

  std::erase_if(telling, [&](float misfit) { return misfit > limit; });
  const float mean =
      std::accumulate(telling.begin(), telling.end(), 0.0F) / static_cast<float>(telling.size());
  // A small patch finds a fair likeness somewhere far more easily than a whole picture does.
  const float trust = std::min(1.0F, pixels / (kAmpleOverlap * static_cast<float>(wide.extent())));
  if (usual > trust * (on_paper ? kMostPaperMisfit : kMostUsualMisfit) ||
      mean > kMeanMisfit + kMeanOverUsual * usual) {
    return std::nullopt;
  }

  Mismatch all;
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    const Tile& tile = tiles[at];
    const Mismatch one{.pixels = tile.pixels,
                       .gradients = tile.gradients(),
                       .excess = tile.excess,
                       .deviation = tile.deviation};
    if (misfits[at] > limit && !one.is_only_contrast()) {
      all = all + one;
      agreement.mismatches.set(at);
    }
  }
  agreement.mismatched = all.pixels / pixels;
  agreement.seems_marked = all.evenness() > kEven || std::abs(all.side()) > kOneSided;
  agreement.on_paper = on_paper;
  return agreement;
}

}  // namespace sig::copies
