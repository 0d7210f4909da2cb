#include "libsig/decode/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "libsig/decode/row_kernels.hpp"

namespace sig {
namespace {

constexpr std::uint8_t kMissingGrey = 128;

/// The most target pixels that read any one source pixel.
std::uint32_t most_readers(const AreaTaps& taps) {
  const auto firsts = taps.firsts();
  std::uint32_t most = 1;
  std::uint32_t oldest = 0;
  for (std::uint32_t newest = 0; newest < firsts.size(); ++newest) {
    while (firsts[oldest] + taps.width() <= firsts[newest]) {
      ++oldest;
    }
    most = std::max(most, newest - oldest + 1);
  }
  return most;
}

}  // namespace

Shrinker::Shrinker(Extent source, std::uint32_t channels, Size target, Order order)
    : across_(source.width, target.width),
      down_(source.height, target.height),
      result_{target, channels, {}},
      source_samples_(std::size_t{across_.source_count()} * channels),
      target_samples_(std::size_t{target.width} * channels),
      ring_size_(std::bit_ceil(most_readers(down_))),
      closed_row_(target_samples_ + kRowSlack) {
  result_.samples.resize(target_samples_ * target.height);
  open_rows_.resize(source_samples_ * ring_size_ + kRowSlack);
  if (order == Order::kInterlaced) {
    sweep_sums_.resize(result_.samples.size());
  }
}

void Shrinker::add_row(std::uint32_t row, const std::uint8_t* samples) {
  if (row < next_source_row_) {
    close_sweep();
  }
  next_source_row_ = row + 1;

  const auto firsts = down_.firsts();
  while (first_open_ < firsts.size() && firsts[first_open_] + down_.width() <= row) {
    close_row();
  }

  for (std::uint32_t open = first_open_; open < firsts.size() && firsts[open] <= row; ++open) {
    const float weight = down_.weights()[open * down_.width() + row - firsts[open]];
    if (weight != 0) {
      add_weighted({samples, source_samples_}, weight, sums_of(open).data());
    }
  }
}

void Shrinker::add_rows(const std::uint8_t* samples, std::size_t stride) {
  for (std::uint32_t row = 0; row < down_.source_count(); ++row) {
    add_row(row, samples + row * stride);
  }
}

Raster Shrinker::finish() && {
  if (sweep_sums_.empty() && next_source_row_ < down_.source_count()) {
    const std::vector<std::uint8_t> grey(source_samples_, kMissingGrey);
    while (next_source_row_ < down_.source_count()) {
      add_row(next_source_row_, grey.data());
    }
  }

  close_sweep();
  round_to_bytes(sweep_sums_, result_.samples.data());
  return std::move(result_);
}

std::span<float> Shrinker::sums_of(std::uint32_t target_row) {
  return {&open_rows_[(target_row & (ring_size_ - 1)) * source_samples_], source_samples_};
}

void Shrinker::close_row() {
  const std::span<float> sums = sums_of(first_open_);
  filter_across(sums.data(), across_, result_.channels, closed_row_.data());
  std::ranges::fill(sums, 0.0F);

  const std::span<const float> row(closed_row_.data(), target_samples_);
  const std::size_t start = first_open_ * target_samples_;
  if (sweep_sums_.empty()) {
    round_to_bytes(row, &result_.samples[start]);
  } else {
    std::transform(row.begin(), row.end(), &sweep_sums_[start], &sweep_sums_[start], std::plus{});
  }
  ++first_open_;
}

void Shrinker::close_sweep() {
  while (first_open_ < down_.target_count()) {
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

}  // namespace sig
