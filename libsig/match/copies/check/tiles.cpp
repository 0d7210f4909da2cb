#include "libsig/match/copies/check/tiles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/image/filters.hpp"
#include "libsig/image/least_squares.hpp"
#include "libsig/image/warp.hpp"

namespace sig::copies {
namespace {

constexpr int kThumbnailSide = CopyThumbnail::kSide;
// Blurs, in pixels of a thumbnail: what it has by being made, and how many times that hides its
// noise.
constexpr float kThumbnailBlur = 0.55F;
constexpr float kNoiseHiding = 2.3F;

// Blurring and leftovers of frames spoil this many pixels at an edge.
constexpr int kMargin = 2;

/// The blur of a thumbnail along one axis, which is more if it was made from fewer pixels.
float own_blur(float pixels) {
  return kThumbnailBlur * std::max(1.0F, kThumbnailSide / pixels);
}

struct Sample {
  float from = 0;
  float to = 0;
};

/// A parabola over grey levels, which is near enough to any change of exposure or contrast.
struct ToneCurve {
  std::array<float, 3> terms{};

  float operator()(float level) const {
    const float x = level / 128 - 1;
    return std::clamp(level + terms[0] + x * (terms[1] + x * terms[2]), 0.0F, 255.0F);
  }
};

/// Each round gives less weight to the samples that the last fitted badly, such as a caption's.
ToneCurve fit_tones(const std::vector<Sample>& samples) {
  ToneCurve curve;
  for (const float outlier : {60.0F, 20.0F, 10.0F}) {
    NormalEquations<3> equations;
    for (const auto [from, to] : samples) {
      const float x = from / 128 - 1;
      equations.add({1, x, x * x}, to - from, robust_weight((to - curve(from)) / outlier));
    }
    curve.terms = equations.solve(0.01F);
  }
  return curve;
}

/// Gives one picture the tones of the other: of the one with more pure black and white, as detail
/// lost there cannot be brought back.
void match_tones(FloatPlane& wide, FloatPlane& close) {
  constexpr int kSampleEvery = 4;
  const auto clipped = [](float level) { return static_cast<int>(level < 4 || level > 251); };
  std::vector<Sample> samples;
  samples.reserve(kThumbnailSide * kThumbnailSide / (kSampleEvery * kSampleEvery));
  int close_clips_more = 0;
  for (int y = 1; y < kThumbnailSide; y += kSampleEvery) {
    for (int x = 1; x < kThumbnailSide; x += kSampleEvery) {
      if (close[y][x] != kOutside) {
        samples.push_back({close[y][x], wide[y][x]});
        close_clips_more += clipped(close[y][x]) - clipped(wide[y][x]);
      }
    }
  }
  if (close_clips_more > 0) {
    std::ranges::for_each(samples, [](Sample& sample) { std::swap(sample.from, sample.to); });
  }

  const ToneCurve curve = fit_tones(samples);
  float* values = (close_clips_more > 0 ? wide : close)[0];
  for (int at = 0; at < kThumbnailSide * kThumbnailSide; ++at) {
    values[at] = curve(values[at]) + std::min(0.0F, values[at] - kOutside / 2);
  }
}

void sum_row_of_tiles(const FloatPlane& wide, const FloatPlane& close, int tile_row, Tile* tiles) {
  std::array<std::array<float, kThumbnailSide>, 11> sums{};
  const int end = std::min((tile_row + 1) * kTileSide, kThumbnailSide - 1 - kMargin);
  for (int y = std::max(tile_row * kTileSide, kMargin); y < end; ++y) {
    const float* a = wide[y];
    const float* b = close[y];
    for (int x = kMargin; x < kThumbnailSide - kMargin; ++x) {
      const auto covered =
          static_cast<float>(b[x] + b[x + 1] + b[x + kThumbnailSide] > kOutside / 4);
      const Point gradient_a = Point{a[x + 1] - a[x], a[x + kThumbnailSide] - a[x]} * covered;
      const Point gradient_b = Point{b[x + 1] - b[x], b[x + kThumbnailSide] - b[x]} * covered;
      const float excess = (a[x] - b[x]) * covered;
      sums[0][x] += covered;
      sums[1][x] += gradient_a.x * gradient_a.x;
      sums[2][x] += gradient_b.x * gradient_b.x;
      sums[3][x] += gradient_a.x * gradient_b.x;
      sums[4][x] += gradient_a.y * gradient_a.y;
      sums[5][x] += gradient_b.y * gradient_b.y;
      sums[6][x] += gradient_a.y * gradient_b.y;
      sums[7][x] += excess;
      sums[8][x] += std::abs(excess);
      sums[9][x] += gradient_a.x;
      sums[10][x] += gradient_a.y;
    }
  }

  for (int tile = 0; tile < kTilesASide; ++tile) {
    const auto total = [&](int which) {
      const float* first = &sums[which][tile * kTileSide];
      return std::accumulate(first + 1, first + kTileSide, *first);
    };
    tiles[tile] = {
        total(0), {total(1), total(2), total(3)}, {total(4), total(5), total(6)}, total(7),
        total(8), {total(9), total(10)}};
  }
}

}  // namespace

Tiles compare_tiles(const DecodedThumbnail& wide, const DecodedThumbnail& close,
                    const Affine& to_close) {
  // Along the wide picture's axes: how many pixels of the close thumbnail one of its own spans.
  const bool crosswise = std::abs(to_close.yx) > std::abs(to_close.xx);
  const Affine swap = as_affine(crosswise ? kTranspose : 0);
  const Point zoom = to_close.zoom();
  const Point wide_has{own_blur(wide.frame.samples.x), own_blur(wide.frame.samples.y)};
  const Point close_has = swap({own_blur(close.frame.samples.x), own_blur(close.frame.samples.y)});
  const Point wanted = Point{std::max(wide_has.x, close_has.x / zoom.x),
                             std::max(wide_has.y, close_has.y / zoom.y)} *
                       kNoiseHiding;
  const Point close_needs =
      swap({more_blur(close_has.x, wanted.x * zoom.x), more_blur(close_has.y, wanted.y * zoom.y)});

  FloatPlane a =
      blur(wide.grey, {more_blur(wide_has.x, wanted.x), more_blur(wide_has.y, wanted.y)});
  FloatPlane b = seen_from(a, blur(close.grey, close_needs), to_close, swap(zoom) * kMargin);
  match_tones(a, b);

  Tiles tiles;
  for (int row = 0; row < kTilesASide; ++row) {
    sum_row_of_tiles(a, b, row, &tiles[row * kTilesASide]);
  }
  return tiles;
}

}  // namespace sig::copies
