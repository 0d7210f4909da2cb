#include "libsig/match/copies/derivation/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/image/resize.hpp"
#include "libsig/match/copies/derivation/coefficients.hpp"
#include "libsig/match/copies/derivation/fit.hpp"
#include "libsig/match/copies/derivation/tiles.hpp"

namespace sig::derivation {
namespace {

// The side of a block of chroma, in pixels.
constexpr int kMacroblock = 2 * kBlock;
// In the source's pixels. Its three channels then stay in the second-level cache.
constexpr int kTileSide = 144;
// What is only averaged over a picture needs no more than this many of its blocks.
constexpr std::size_t kSampleBlocks = 8192;
// And an earlier generation shows in so many.
constexpr std::size_t kGenerationBlocks = 256;
// A coefficient is strong at this many times the most that rounding can change it, and this size.
constexpr float kStrongRoundings = 4;
constexpr float kStrong = 8;
// Video codecs drop far stronger ones.
constexpr float kStrongInVideo = 32;
// Steps below this hide in the rounding of pixels.
constexpr float kLeastVisibleStep = 3;
// In levels: the fine chroma that a decoder's interpolation and rounding make from nothing.
constexpr float kLeastFineChroma = 2;

/// 1 for each coefficient of a band, and 0 for the others.
constexpr std::array<Coefficients, kBands> kInBand = [] {
  std::array<Coefficients, kBands> masks{};
  for (int at = 0; at < kCoefficients; ++at) {
    const int frequency = std::max(at % kBlock, at / kBlock);
    masks[frequency < 2 ? 0 : (frequency < 4 ? 1 : 2)][at] = 1;
  }
  return masks;
}();

Coefficients block_at(const FloatPlane& plane, int x, int y) {
  Coefficients block;
  for (int row = 0; row < kBlock; ++row) {
    std::copy_n(plane[kBlock * y + row] + kBlock * x, kBlock, &block[kBlock * row]);
  }
  return block;
}

Block compare(const Coefficients& predicted, const Coefficients& found, const Bounds& bounds) {
  const auto detail = [](const Coefficients& block) {
    return std::max(sum_of([&](int at) { return square(block[at]); }) - square(block[0]), 0.0F);
  };
  Block block{predicted[0] / kBlock, (found[0] - predicted[0]) / kBlock, detail(predicted),
              detail(found), sum_of([&](int at) { return square(found[at] - predicted[at]); })};

  Coefficients excess;
  for (int at = 0; at < kCoefficients; ++at) {
    excess[at] = std::max(std::abs(found[at] - predicted[at]) - bounds.errors[at], 0.0F);
  }
  if (sum_of([&](int at) { return excess[at]; }) == 0) {
    return block;
  }

  for (int band = 0; band < kBands; ++band) {
    block.excess[band] = sum_of([&](int at) { return square(excess[at]) * kInBand[band][at]; });
  }
  excess[0] = 0;
  block.invented = sum_of([&](int at) {
    const float beyond =
        std::abs(found[at] - predicted[at]) - std::abs(predicted[at]) - kPixelRounding;
    return square(std::min(std::max(beyond, 0.0F), excess[at]));
  });
  return block;
}

/// `source_steps` are zero unless the source was rounded on the copy's grid.
void count_kept(const BlockPair& pair, const Bounds& bounds, const Coefficients& source_steps,
                Block& block) {
  const auto& [predicted, found] = pair;
  Coefficients kept;
  Coefficients overshot;
  Coefficients flips;
  for (int at = 0; at < kCoefficients; ++at) {
    const float step = bounds.steps[at];
    // Both may come from one picture that is lost, of which the source is by far the better record.
    const float most = bounds.errors[at] + std::min(source_steps[at], step / 2) / 2;
    const float growth = std::copysign(1.0F, found[at]) * (found[at] - predicted[at]);
    kept[at] = is_kept(found[at], step) ? 1 : 0;
    overshot[at] = growth > most ? kept[at] : 0;
    flips[at] = step * (kept[at] - (is_kept(predicted[at], step) ? 1.0F : 0.0F));
  }
  kept[0] = overshot[0] = flips[0] = 0;

  block.kept = static_cast<std::uint8_t>(sum_of([&](int at) { return kept[at]; }));
  block.overshot = static_cast<std::uint8_t>(sum_of([&](int at) { return overshot[at]; }));
  if (source_steps == bounds.steps) {
    block.born = sum_of([&](int at) { return std::max(flips[at], 0.0F); });
    block.died = sum_of([&](int at) { return std::max(-flips[at], 0.0F); });
  }
}

void count_beyond(const BlockPair& pair, const Bounds& bounds, Block& block) {
  block.kept = kCoefficients;
  block.overshot = static_cast<std::uint8_t>(sum_of([&](int at) {
    const float error = std::abs(pair.found[at] - pair.predicted[at]);
    return error > bounds.errors[at] + kPixelRounding ? 1.0F : 0.0F;
  }));
}

void add_ratios(const Coefficients& predicted, const Coefficients& found, const Bounds& bounds,
                float least_strong, Residual& residual) {
  Coefficients strong;
  Coefficients kept;
  for (int at = 0; at < kCoefficients; ++at) {
    const float least = std::max(least_strong, kStrongRoundings * bounds.errors[at]);
    const float step = bounds.steps[at];
    strong[at] = std::abs(predicted[at]) > least ? std::copysign(kInBand[2][at], predicted[at]) : 0;
    kept[at] = step >= kLeastVisibleStep && std::abs(found[at]) > step / 2 ? 1 : 0;
  }
  residual.gain.over += sum_of([&](int at) { return strong[at] * found[at]; });
  residual.gain.under += sum_of([&](int at) { return strong[at] * predicted[at]; });

  residual.fine_energy.over += sum_of([&](int at) { return kInBand[2][at] * square(found[at]); });
  residual.fine_energy.under +=
      sum_of([&](int at) { return kInBand[2][at] * square(predicted[at]); });

  // An error that is uniform over a step has a mean size of a quarter of it.
  residual.rounding.over += sum_of([&](int at) {
    const float error = std::abs(found[at] - predicted[at]);
    return kept[at] * std::min(error / std::max(bounds.steps[at], 1.0F), 0.5F);
  });
  residual.rounding.under += sum_of([&](int at) { return kept[at]; }) / 4;
}

/// A part of the copy, in whole macroblocks.
struct Tile {
  Pixel corner;
  Pixel size;
  /// Where its first macroblock goes in the residual.
  Pixel place;
};

void add_channel(const FloatPlane& prediction, const FloatPlane& pixels, const Tile& tile,
                 const Rendition& source, const Rendition& copy, int channel, Residual& residual) {
  const int side = channel == 0 ? kBlock : kMacroblock;
  Bounds bounds = residual.bounds[std::min(channel, 1)];
  const auto transform = copy.quantisation.is_vp8() ? quarters_dct : block_dct;
  const FloatPlane predicted = transform(prediction);
  const FloatPlane found = transform(pixels);
  Blocks& blocks = residual.channels[channel];
  const float least_strong = copy.has_unknown_steps() ? kStrongInVideo : kStrong;
  const int stride = static_cast<int>(blocks.all.size() / kSampleBlocks) + 1;
  const std::size_t sample_stride = blocks.all.size() / kGenerationBlocks | 1;

  const bool is_exact = source.full_size == copy.full_size && !copy.has_unknown_steps();
  Coefficients source_steps{};
  if (const Pixel origin = source.quantisation.origin;
      (origin.x - copy.quantisation.origin.x) % kBlock == 0 &&
      (origin.y - copy.quantisation.origin.y) % kBlock == 0) {
    std::ranges::copy(source.quantisation.steps[0], source_steps.begin());
  }

  for (int y = 0; y < tile.size.y / side; ++y) {
    for (int x = 0; x < tile.size.x / side; ++x) {
      BlockPair pair{block_at(predicted, x, y), block_at(found, x, y)};
      const Pixel place{tile.place.x * kMacroblock / side + x,
                        tile.place.y * kMacroblock / side + y};
      const std::size_t index = blocks.index(place.x, place.y);
      const Pixel corner{tile.corner.x + x * side, tile.corner.y + y * side};
      if (copy.quantisation.is_vp8()) {
        bounds = Bounds(copy.quantisation, channel, corner);
      }
      if (channel == 0 && (place.x + place.y) % stride == 0) {
        add_ratios(pair.predicted, pair.found, bounds, least_strong, residual);
      }
      if (channel == 0 && index % sample_stride == 0) {
        residual.sample.push_back(pair);
      }

      Block& block = blocks.all[index];
      block = compare(pair.predicted, pair.found, bounds);
      if (bounds.pixel_error > 0 && std::ranges::max(block.excess) > 1) {
        pair.found = as_coded(pair.predicted, pair.found, bounds, copy.picture, corner, channel);
        block = compare(pair.predicted, pair.found, bounds);
      }
      if (channel == 0 && is_exact && copy.quantisation.is_vp8()) {
        count_beyond(pair, bounds, block);
      } else if (channel == 0 && is_exact) {
        count_kept(pair, bounds, source_steps, block);
      }
    }
  }
}

/// Leaves no error in the part of a tile that lies beyond a picture of `size`. The planes have a
/// sample for each `step` pixels.
void agree_outside(Size size, Pixel corner, int step, const FloatPlane& predicted,
                   FloatPlane& found) {
  const int width = found.width();
  for (int y = 0; y < found.height(); ++y) {
    const bool is_inside = static_cast<std::uint32_t>(corner.y + y * step) < size.height;
    const int begin = is_inside ? (std::max(-corner.x, 0) + step - 1) / step : width;
    const int end =
        std::clamp((static_cast<int>(size.width) - corner.x + step - 1) / step, begin, width);
    std::copy(predicted[y], predicted[y] + begin, found[y]);
    std::copy(predicted[y] + end, predicted[y] + width, found[y] + end);
  }
}

/// The root mean square of what halving takes from the macroblock at `corner` of a plane.
float lost_by_halving(const FloatPlane& plane, Pixel corner) {
  std::array<float, kBlock> sums{};
  for (int y = corner.y; y < corner.y + kMacroblock; y += 2) {
    const float* upper = plane[y] + corner.x;
    const float* lower = plane[y + 1] + corner.x;
    for (int x = 0; x < kBlock; ++x) {
      const std::array cell{upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]};
      const float mean = (cell[0] + cell[1] + cell[2] + cell[3]) / 4;
      sums[x] += square(cell[0] - mean) + square(cell[1] - mean) + square(cell[2] - mean) +
                 square(cell[3] - mean);
    }
  }
  return std::sqrt(std::reduce(sums.begin(), sums.end())) / kMacroblock;
}

/// Rounding can double a detail, and where colours are clipped the error of luma spills into
/// chroma. So the tile's luma must be in `residual` already.
void add_fine_chroma(const FloatPlane& predicted, const FloatPlane& found, const Tile& tile,
                     Residual& residual) {
  for (int y = 0; y < tile.size.y / kMacroblock; ++y) {
    for (int x = 0; x < tile.size.x / kMacroblock; ++x) {
      float spill = 0;
      for (int quarter = 0; quarter < 4; ++quarter) {
        const Pixel place{2 * (tile.place.x + x) + quarter % 2,
                          2 * (tile.place.y + y) + quarter / 2};
        spill += residual.channels[0].at(place.x, place.y).error;
      }
      const Pixel corner{x * kMacroblock, y * kMacroblock};
      const float most = 2 * lost_by_halving(predicted, corner) + std::sqrt(spill) / kMacroblock +
                         kLeastFineChroma;
      residual.fine_chroma = std::max(residual.fine_chroma, lost_by_halving(found, corner) / most);
    }
  }
}

/// A tile's luma and chroma, as near to how the copy codes them as is known.
Channels coded_channels(const Rendition& copy, const Tile& tile) {
  const Quantisation& coding = copy.quantisation;
  if (coding.halves_chroma) {
    const Channels wider = to_ycbcr(
        channels_of(copy.picture, {tile.corner.x - kChromaMargin, tile.corner.y - kChromaMargin},
                    {tile.size.x + 2 * kChromaMargin, tile.size.y + 2 * kChromaMargin}));
    return {wider[0].cut(kChromaMargin, kChromaMargin, tile.size.x, tile.size.y),
            coded_chroma(wider[1]), coded_chroma(wider[2])};
  }
  return coding.is_vp8() ? to_full_range(channels_of(coding.vp8_planes, tile.corner, tile.size))
                         : to_ycbcr(channels_of(copy.picture, tile.corner, tile.size));
}

void add_tile(Channels predicted, const Rendition& source, const Rendition& copy, const Tile& tile,
              Residual& residual) {
  Channels found = coded_channels(copy, tile);
  for (int channel = 0; channel < 3; ++channel) {
    if (channel > 0 && !copy.quantisation.halves_chroma) {
      agree_outside(copy.picture.size, tile.corner, 1, predicted[channel], found[channel]);
      add_fine_chroma(predicted[channel], found[channel], tile, residual);
      found[channel] = found[channel].halved();
    }
    if (channel > 0) {
      predicted[channel] = predicted[channel].halved();
    }
    agree_outside(copy.picture.size, tile.corner, channel == 0 ? 1 : 2, predicted[channel],
                  found[channel]);
    add_channel(predicted[channel], found[channel], tile, source, copy, channel, residual);
  }
}

/// Tiles along one axis, in macroblocks.
struct Run {
  int start = 0;
  int length = 0;
  int place = 0;
  /// Empty between pictures of one size.
  Window window{};
};

/// Every `skip`th run of `step` along an axis, from the pixel `origin` on.
std::vector<Run> runs_along(const Resampler& resampler, int axis, int origin, int step, int skip) {
  const auto pixels = static_cast<int>(axis == 0 ? resampler.to.width : resampler.to.height);
  const int count = (pixels - origin + kMacroblock - 1) / kMacroblock;
  std::vector<Run> runs;
  for (int start = 0; start < count; start += step * skip) {
    Run run{start, std::min(step, count - start), static_cast<int>(runs.size()) * step};
    if (resampler.from != resampler.to) {
      run.window = resampler.window(axis, origin + start * kMacroblock, run.length * kMacroblock);
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

Channels resampled(const Picture& source, const Tile& tile, const Window& across,
                   const Window& down, bool is_linear) {
  if (across.length == 0) {
    return channels_of(source, tile.corner, tile.size);
  }

  Channels channels = channels_of(source, {across.begin, down.begin}, {across.length, down.length});
  for (FloatPlane& channel : channels) {
    channel = is_linear
                  ? to_levels(filter(to_light(std::move(channel)), across.filter, down.filter))
                  : filter(channel, across.filter, down.filter);
  }
  return channels;
}

Residual compare_all(const Rendition& source, const Rendition& copy, const Resampler& resampler,
                     int earlier_quality, Coverage coverage) {
  const Size size = copy.picture.size;
  const Pixel origin = copy.quantisation.origin;
  constexpr std::uint64_t kMostStep = kTileSide / kMacroblock;
  const auto step = static_cast<int>(
      std::clamp<std::uint64_t>(kMostStep * size.width / source.picture.size.width, 2, kMostStep));
  const double samples = 1.0 * size.width * size.height / kCoefficients / kSampleBlocks;
  const int skip = coverage == Coverage::kWhole ? 1 : static_cast<int>(std::sqrt(samples)) + 1;
  const std::vector<Run> columns = runs_along(resampler, 0, origin.x, step, skip);
  const std::vector<Run> rows = runs_along(resampler, 1, origin.y, step, skip);

  Residual residual{.bounds = {Bounds(copy, 0, earlier_quality), Bounds(copy, 1, earlier_quality)}};
  for (int channel = 0; channel < 3; ++channel) {
    const auto end = [&](const Run& last) {
      return (last.place + last.length) * (channel == 0 ? 2 : 1);
    };
    Blocks& blocks = residual.channels[channel];
    blocks = {end(columns.back()), end(rows.back()), {}};
    blocks.all.resize(blocks.index(0, blocks.down));
  }

  for (const Run& row : rows) {
    for (const Run& column : columns) {
      const Tile tile{{origin.x + column.start * kMacroblock, origin.y + row.start * kMacroblock},
                      {column.length * kMacroblock, row.length * kMacroblock},
                      {column.place, row.place}};
      add_tile(
          to_ycbcr(resampled(source.picture, tile, column.window, row.window, resampler.is_linear)),
          source, copy, tile, residual);
    }
  }
  return residual;
}

}  // namespace

Residual residual_of(const Rendition& source, const Rendition& copy, Coverage coverage) {
  const Resampler resampler = fit_resampler(source.picture, copy);
  Residual residual = compare_all(source, copy, resampler, 0, coverage);
  const int quality =
      copy.is_by_video_codec() ? 0 : earlier_quality(residual.sample, residual.bounds[0].steps);
  if (quality > 0) {
    residual = compare_all(source, copy, resampler, quality, coverage);
  }
  return residual;
}

}  // namespace sig::derivation
