#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libsig/image/line_filter.hpp"
#include "libsig/image/picture.hpp"

namespace sig {

/// Pixels in a file's own colours and orientation.
struct Raster {
  Size size;
  /// 1 is grey, 3 is RGB, and 4 is CMYK with 0 as full ink, the way JPEG stores it.
  std::uint32_t channels = 0;
  std::vector<std::uint8_t> samples;
  /// As Picture has it. The samples lie on white.
  std::vector<std::uint8_t> alpha{};
  /// How many bits the highest sample took in a file of 16 without alpha, but at least 8. Zero for
  /// other files, and for a black one.
  int used_bits = 0;
  /// Whether the file has detail in pixels that are wholly transparent.
  bool hides_detail = false;
};

/// A picture's size in the pixels of the rows that carry it. See area_filter() for the fractions.
struct Extent {
  double width = 0;
  double height = 0;
};

inline Extent extent_of(Size size) {
  return {static_cast<double>(size.width), static_cast<double>(size.height)};
}

/// Resamples a picture that arrives row by row, in memory that does not grow with its height.
class Shrinker {
 public:
  enum class Order : std::uint8_t {
    /// Each row once, from the top.
    kInOrder,
    /// Several sweeps from the top, which add up. A sweep may leave out rows, and has zeros for
    /// the pixels that other sweeps bring.
    kInterlaced,
  };

  Shrinker(Extent source, std::uint32_t channels, Size target, Order order = Order::kInOrder);

  /// Reads as many pixels from `samples` as the extent is wide, rounded up.
  void add_row(int row, const std::uint8_t* samples);

  /// Adds every row, with `stride` bytes from one to the next.
  void add_rows(const std::uint8_t* samples, std::size_t stride);

  /// The result, in which any rows at the bottom that never came are mid-grey.
  Raster finish() &&;

 private:
  std::span<float> sums_of(std::uint32_t target_row);
  void close_row();
  void close_sweep();

  LineFilter across_;
  LineFilter down_;
  Raster result_;
  int source_rows_;
  std::size_t source_samples_;
  std::size_t target_samples_;
  /// Whether each row is one of the result's as it is.
  bool copies_rows_;

  /// A ring of the target rows that are being summed, still at the source's width.
  std::vector<float> open_rows_;
  std::uint32_t ring_size_ = 1;
  int first_open_ = 0;
  int next_source_row_ = 0;

  std::vector<float> closed_row_;
  /// Empty unless interlaced.
  std::vector<float> sweep_sums_;
};

/// Resamples pixels that are all in memory, with `stride` bytes from one row to the next.
Raster shrink(const std::uint8_t* samples, std::size_t stride, Extent source,
              std::uint32_t channels, Size target);

}  // namespace sig
