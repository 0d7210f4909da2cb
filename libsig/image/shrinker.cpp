#include "libsig/image/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/image/shrinker.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Adds `weight` times each sample to its sum.
void add_weighted(const std::uint8_t* HWY_RESTRICT samples, std::size_t count, float weight,
                  float* HWY_RESTRICT sums) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<std::int32_t, decltype(floats)> words;
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  const std::size_t lanes = hn::Lanes(floats);
  const auto weights = hn::Set(floats, weight);

  std::size_t index = 0;
  for (; index + lanes <= count; index += lanes) {
    const auto values =
        hn::ConvertTo(floats, hn::PromoteTo(words, hn::LoadU(bytes, samples + index)));
    hn::StoreU(hn::MulAdd(values, weights, hn::LoadU(floats, sums + index)), floats, sums + index);
  }
  for (; index < count; ++index) {
    sums[index] += weight * samples[index];
  }
}

/// A pixel's channels share a vector. Its spare lanes are overwritten by the next pixel.
/// `kWidth` unrolls the narrow filters that small pictures have; 0 stands for any width.
template <std::uint32_t kWidth>
void filter_with_width(const float* HWY_RESTRICT row, const LineFilter& filter,
                       std::size_t channels, float* HWY_RESTRICT result) {
  const hn::CappedTag<float, 4> pixel;
  const std::uint32_t width = kWidth != 0 ? kWidth : filter.taps;

  // One round, unless the processor has no vectors.
  for (std::size_t channel = 0; channel < channels; channel += hn::Lanes(pixel)) {
    const float* weights = filter.weights.data();
    float* output = result + channel;
    for (const std::size_t first : filter.first) {
      const float* input = row + first * channels + channel;
      auto sum = hn::Mul(hn::LoadU(pixel, input), hn::Set(pixel, weights[0]));
      for (std::uint32_t tap = 1; tap < width; ++tap) {
        sum =
            hn::MulAdd(hn::LoadU(pixel, input + tap * channels), hn::Set(pixel, weights[tap]), sum);
      }
      hn::StoreU(sum, pixel, output);
      weights += width;
      output += channels;
    }
  }
}

void filter_across(const float* row, const LineFilter& filter, std::size_t channels,
                   float* result) {
  switch (filter.taps) {
    case 3:
      return filter_with_width<3>(row, filter, channels, result);
    case 4:
      return filter_with_width<4>(row, filter, channels, result);
    case 5:
      return filter_with_width<5>(row, filter, channels, result);
    default:
      return filter_with_width<0>(row, filter, channels, result);
  }
}

/// Rounds to nearest, and clamps.
void round_to_bytes(const float* HWY_RESTRICT values, std::size_t count,
                    std::uint8_t* HWY_RESTRICT result) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  const std::size_t lanes = hn::Lanes(floats);

  std::size_t index = 0;
  for (; index + lanes <= count; index += lanes) {
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(hn::LoadU(floats, values + index))), bytes,
               result + index);
  }
  for (; index < count; ++index) {
    result[index] = static_cast<std::uint8_t>(std::clamp(std::lrint(values[index]), 0L, 255L));
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {
namespace {

HWY_EXPORT(add_weighted);
HWY_EXPORT(filter_across);
HWY_EXPORT(round_to_bytes);

constexpr std::uint8_t kMissingGrey = 128;

/// filter_across() reads and writes this many floats past the ends of its rows.
constexpr std::size_t kRowSlack = 4;

/// The most target pixels that read any one source pixel.
std::uint32_t most_readers(const LineFilter& filter) {
  const std::vector<int>& firsts = filter.first;
  std::uint32_t most = 1;
  std::uint32_t oldest = 0;
  for (std::uint32_t newest = 0; newest < firsts.size(); ++newest) {
    while (firsts[oldest] + filter.taps <= firsts[newest]) {
      ++oldest;
    }
    most = std::max(most, newest - oldest + 1);
  }
  return most;
}

}  // namespace

Shrinker::Shrinker(Extent source, std::uint32_t channels, Size target, Order order)
    : across_(area_filter(source.width, target.width)),
      down_(area_filter(source.height, target.height)),
      result_{target, channels, {}},
      source_rows_(std::ceil(source.height)),
      source_samples_(static_cast<std::size_t>(std::ceil(source.width)) * channels),
      target_samples_(std::size_t{target.width} * channels),
      copies_rows_(order == Order::kInOrder && source.width == target.width &&
                   source.height == target.height),
      ring_size_(std::bit_ceil(most_readers(down_))),
      closed_row_(target_samples_ + kRowSlack) {
  result_.samples.resize(target_samples_ * target.height);
  open_rows_.resize(source_samples_ * ring_size_ + kRowSlack);
  if (order == Order::kInterlaced) {
    sweep_sums_.resize(result_.samples.size());
  }
}

void Shrinker::add_row(int row, const std::uint8_t* samples) {
  if (row < next_source_row_) {
    close_sweep();
  }
  next_source_row_ = row + 1;
  if (copies_rows_ && row < source_rows_) {
    std::copy_n(samples, target_samples_, &result_.samples[row * target_samples_]);
    first_open_ = next_source_row_;
    return;
  }

  while (first_open_ < down_.count() && down_.first[first_open_] + down_.taps <= row) {
    close_row();
  }

  for (int open = first_open_; open < down_.count() && down_.first[open] <= row; ++open) {
    const float weight = down_.weights[open * down_.taps + row - down_.first[open]];
    if (weight != 0) {
      HWY_DYNAMIC_DISPATCH(add_weighted)(samples, source_samples_, weight, sums_of(open).data());
    }
  }
}

void Shrinker::add_rows(const std::uint8_t* samples, std::size_t stride) {
  for (int row = 0; row < source_rows_; ++row) {
    add_row(row, samples + row * stride);
  }
}

Raster Shrinker::finish() && {
  if (sweep_sums_.empty() && next_source_row_ < source_rows_) {
    const std::vector<std::uint8_t> grey(source_samples_, kMissingGrey);
    while (next_source_row_ < source_rows_) {
      add_row(next_source_row_, grey.data());
    }
  }

  close_sweep();
  HWY_DYNAMIC_DISPATCH(round_to_bytes)
  (sweep_sums_.data(), sweep_sums_.size(), result_.samples.data());
  return std::move(result_);
}

std::span<float> Shrinker::sums_of(std::uint32_t target_row) {
  return {&open_rows_[(target_row & (ring_size_ - 1)) * source_samples_], source_samples_};
}

void Shrinker::close_row() {
  const std::span<float> sums = sums_of(first_open_);
  HWY_DYNAMIC_DISPATCH(filter_across)(sums.data(), across_, result_.channels, closed_row_.data());
  std::ranges::fill(sums, 0.0F);

  const std::span<const float> row(closed_row_.data(), target_samples_);
  const std::size_t start = first_open_ * target_samples_;
  if (sweep_sums_.empty()) {
    HWY_DYNAMIC_DISPATCH(round_to_bytes)(row.data(), row.size(), &result_.samples[start]);
  } else {
    std::transform(row.begin(), row.end(), &sweep_sums_[start], &sweep_sums_[start], std::plus{});
  }
  ++first_open_;
}

void Shrinker::close_sweep() {
  while (first_open_ < down_.count()) {
    close_row();
  }
  first_open_ = 0;
}

Raster shrink(const std::uint8_t* samples, std::size_t stride, Extent source,
              std::uint32_t channels, Size target) {
  Shrinker shrinker(source, channels, target);
  shrinker.add_rows(samples, stride);
  return std::move(shrinker).finish();
}

Picture resample(const Picture& picture, Size size) {
  if (picture.size == size) {
    return picture;
  }

  const auto resampled = [&](const std::vector<std::uint8_t>& samples, std::uint32_t channels) {
    const std::size_t stride = std::size_t{picture.size.width} * channels;
    return samples.empty()
               ? samples
               : shrink(samples.data(), stride, extent_of(picture.size), channels, size).samples;
  };
  return {size, resampled(picture.rgb, 3), resampled(picture.alpha, 1), picture.ground};
}

}  // namespace sig
#endif
