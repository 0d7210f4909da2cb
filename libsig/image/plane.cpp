#include "libsig/image/plane.hpp"

#include <algorithm>
#include <bit>
#include <memory_resource>

namespace sig {
namespace {

constexpr std::size_t kLargestPooled = 128 << 10;

/// Larger planes come from malloc, whose heap grows in holes if they ask for more than it gives.
std::size_t alignment_for(std::size_t bytes) {
  return bytes <= kLargestPooled ? FloatPlane::kLanes * sizeof(float) : alignof(std::max_align_t);
}

// malloc would give this memory back to the kernel after each picture, and fault it in again for
// the next, which doubles the time.
std::pmr::memory_resource& plane_pool() {
  thread_local std::pmr::unsynchronized_pool_resource pool({4, kLargestPooled});
  return pool;
}

}  // namespace

template <typename Value>
Value* ScratchAllocator<Value>::allocate(std::size_t count) {
  const std::size_t bytes = std::bit_ceil(count * sizeof(Value));
  return static_cast<Value*>(plane_pool().allocate(bytes, alignment_for(bytes)));
}

template <typename Value>
void ScratchAllocator<Value>::deallocate(Value* values, std::size_t count) {
  const std::size_t bytes = std::bit_ceil(count * sizeof(Value));
  plane_pool().deallocate(values, bytes, alignment_for(bytes));
}

template <typename Sample>
Plane<Sample>::Plane(int width, int height)
    : width_(width),
      height_(height),
      stride_((width + kLanes - 1) / kLanes * kLanes),
      samples_(extent() + 2 * kGuard) {
  std::fill_n(samples_.data(), kGuard, 0);
  std::fill_n((*this)[height], kGuard, 0);
}

template <typename Sample>
FloatPlane Plane<Sample>::cut(int left, int top, int across, int down) const {
  FloatPlane part(across, down);
  const int begin = std::clamp(-left, 0, part.stride());
  const int end = std::clamp(width_ - left, begin, part.stride());
  for (int y = 0; y < down; ++y) {
    const Sample* from = (*this)[std::clamp(top + y, 0, height_ - 1)];
    float* to = part[y];
    std::fill(to, to + begin, from[0]);
    std::copy_n(from + std::clamp(left, 0, width_), end - begin, to + begin);
    std::fill(to + end, to + part.stride(), from[width_ - 1]);
  }
  return part;
}

template <typename Sample>
Plane<Sample> Plane<Sample>::halved() const {
  const int width = width_ / 2;
  Plane half(width, height_ / 2);
  for (int y = 0; y < half.height(); ++y) {
    const Sample* upper = (*this)[2 * y];
    const Sample* lower = (*this)[2 * y + 1];
    Sample* __restrict to = half[y];
    for (int x = 0; x < width; ++x) {
      const auto sum = upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1];
      if constexpr (kIsScratch) {
        to[x] = sum / 4;
      } else {
        // Narrowed before it is shifted, so that the compiler keeps 16-bit lanes.
        to[x] = static_cast<std::int16_t>(sum + 2) >> 2;
      }
    }
    std::fill(to + width, to + half.stride(), 0);
  }
  return half;
}

template struct ScratchAllocator<float>;
template class Plane<std::uint8_t>;
template class Plane<std::int16_t>;
template class Plane<float>;

}  // namespace sig
