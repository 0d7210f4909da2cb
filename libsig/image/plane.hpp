#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace sig {

/// Memory from a pool of the thread that asks for it, which must also free it. It is not cleared.
template <typename Value>
struct ScratchAllocator {
  using value_type = Value;

  static Value* allocate(std::size_t count);
  static void deallocate(Value* values, std::size_t count);
  static void construct(Value* /*value*/) {}
  bool operator==(const ScratchAllocator&) const = default;
};

/// One channel of a picture: `plane[y][x]`.
///
/// A plane of integers starts as zeros, and its rows have no gaps between them.
///
/// A plane of floats is scratch space for the vector kernels, and stays with the thread that made
/// it. Rows are padded to whole vectors, and a vector may be read just before the first row and
/// after the last. Whoever makes one sets its samples, and the padding too.
template <typename Sample>
class Plane {
  static constexpr bool kIsScratch = std::is_floating_point_v<Sample>;

 public:
  static constexpr int kLanes = kIsScratch ? 8 : 1;

  Plane() = default;
  Plane(int width, int height);

  bool operator==(const Plane&) const = default;

  int width() const { return width_; }
  int height() const { return height_; }
  int stride() const { return stride_; }
  /// How many samples there are, padding included.
  int extent() const { return stride_ * height_; }

  /// Drops the rows from `height` on.
  void keep_rows(int height) { height_ = height; }

  Sample* operator[](int y) { return samples_.data() + kGuard + y * stride_; }
  const Sample* operator[](int y) const { return samples_.data() + kGuard + y * stride_; }
  std::span<Sample> samples() { return {(*this)[0], (*this)[height_]}; }
  std::span<const Sample> samples() const { return {(*this)[0], (*this)[height_]}; }

  /// The part from `left` and `top` on. Beyond the plane's edge, that edge repeats.
  Plane<float> cut(int left, int top, int across, int down) const;
  Plane<float> to_floats() const { return cut(0, 0, width_, height_); }

  /// Each sample is the mean of four, rounded if it is an integer. Their sum must fit 16 bits.
  Plane halved() const;

 private:
  static constexpr int kGuard = kIsScratch ? kLanes : 0;
  using Allocator =
      std::conditional_t<kIsScratch, ScratchAllocator<Sample>, std::allocator<Sample>>;

  int width_ = 0;
  int height_ = 0;
  int stride_ = 0;
  std::vector<Sample, Allocator> samples_;
};

using BytePlane = Plane<std::uint8_t>;
using ShortPlane = Plane<std::int16_t>;
using FloatPlane = Plane<float>;

}  // namespace sig
