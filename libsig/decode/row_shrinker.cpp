#include "libsig/decode/row_shrinker.hpp"

#include <algorithm>
#include <bit>

#include "libsig/decode/color_profile.hpp"
#include "libsig/decode/row_kernels.hpp"

namespace sig {
namespace {

std::uint32_t channels_of(const RowLayout& layout) {
  return layout.mixes_inks ? 3 : layout.colors;
}

void flatten_premultiplied(std::span<const std::uint8_t> samples, std::size_t colors,
                           std::uint8_t* result) {
  for (std::size_t start = 0; start < samples.size(); start += colors + 1) {
    for (std::size_t color = 0; color < colors; ++color) {
      *result++ = std::min(samples[start + color] + 255 - samples[start + colors], 255);
    }
  }
}

/// Whether the wholly transparent pixels of a row change colour more often than they do by
/// resampling, which leaves a few next to each outline.
bool hides_detail(std::span<const std::uint8_t> samples, std::size_t colors) {
  constexpr int kMostStraySteps = 24;
  int steps = 0;
  for (std::size_t at = colors + 1; at < samples.size(); at += colors + 1) {
    const std::uint8_t* pixel = &samples[at];
    steps += static_cast<int>((pixel[colors] | pixel[-1]) == 0 &&
                              pixel[colors / 2] != (pixel - colors - 1)[colors / 2]);
  }
  return steps > kMostStraySteps;
}

}  // namespace

RowShrinker::RowShrinker(Size source, const RowLayout& layout, Size target, Shrinker::Order order)
    : source_(source),
      layout_(layout),
      target_(target),
      order_(order),
      colors_(extent_of(source), channels_of(layout), target, order),
      narrowed_(layout.white_bits ? source.width * (layout.colors + 1) : 0),
      flattened_(layout.has_alpha ? source.width * layout.colors : 0),
      mixed_(layout.mixes_inks ? source.width * 3 : 0) {}

void RowShrinker::add_row(int row, const std::uint8_t* samples, Columns columns) {
  const std::size_t pixels = columns.count;
  const std::size_t count = pixels * (layout_.colors + (layout_.has_alpha ? 1 : 0));
  if (layout_.white_bits) {
    bits_seen_ |= scale_to_bytes({reinterpret_cast<const std::uint16_t*>(samples), count},
                                 *layout_.white_bits, narrowed_.data());
    samples = narrowed_.data();
  }

  if (layout_.has_alpha) {
    if (flatten_on_white({samples, count}, layout_.colors, flattened_.data())) {
      add_transparency(row, samples, columns);
    }
    if (layout_.is_premultiplied) {
      flatten_premultiplied({samples, count}, layout_.colors, flattened_.data());
    }
    samples = flattened_.data();
  }

  if (layout_.mixes_inks) {
    mix_ideal_inks({samples, pixels * layout_.colors}, mixed_.data());
    samples = mixed_.data();
  }
  colors_.add_row(row, spread(samples, channels_of(layout_), columns));
}

Raster RowShrinker::finish() && {
  Raster raster = std::move(colors_).finish();
  if (bits_seen_ != 0 && !layout_.has_alpha) {
    raster.used_bits = std::max<int>(std::bit_width(bits_seen_), 8);
  }
  if (!transparency_) {
    return raster;
  }

  // A Shrinker would make the rows that it has not seen at the bottom grey.
  if (const int last = static_cast<int>(source_.height) - 1; last_transparent_row_ < last) {
    std::ranges::fill(transparent_, 0);
    transparency_->add_row(last, transparent_.data());
  }
  raster.hides_detail = hides_detail_;
  raster.alpha = std::move(*transparency_).finish().samples;
  for (std::uint8_t& level : raster.alpha) {
    level = UINT8_MAX - level;
  }
  return raster;
}

void RowShrinker::add_transparency(int row, const std::uint8_t* samples, Columns columns) {
  if (!transparency_) {
    transparency_.emplace(extent_of(source_), 1, target_, order_);
    transparent_.resize(source_.width);
  }
  take_transparency(samples, layout_.colors, std::span(transparent_).first(columns.count));
  transparency_->add_row(row, spread(transparent_.data(), 1, columns));
  last_transparent_row_ = row;

  constexpr int kRowsASample = 8;
  hides_detail_ = hides_detail_ ||
                  (row % kRowsASample == 0 &&
                   hides_detail({samples, columns.count * (layout_.colors + 1)}, layout_.colors));
}

/// A whole row, with zeros for the pixels that other sweeps bring.
const std::uint8_t* RowShrinker::spread(const std::uint8_t* samples, std::size_t channels,
                                        Columns columns) {
  if (columns.count == source_.width) {
    return samples;
  }

  spread_.assign(source_.width * channels, 0);
  std::uint8_t* place = &spread_[columns.first * channels];
  for (std::size_t pixel = 0; pixel < columns.count; ++pixel) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      place[pixel * columns.step * channels + channel] = samples[pixel * channels + channel];
    }
  }
  return spread_.data();
}

}  // namespace sig
