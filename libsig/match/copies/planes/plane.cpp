#include "libsig/match/copies/planes/plane.hpp"

#include <algorithm>
#include <bit>
#include <memory_resource>

namespace sig::copies {
namespace {

constexpr std::size_t kLargestPooled = 128 << 10;

/// Larger planes come from malloc, whose heap grows in holes if they ask for more than it gives.
std::size_t alignment_for(std::size_t bytes) {
  return bytes <= kLargestPooled ? Plane::kLanes * sizeof(float) : alignof(std::max_align_t);
}

// malloc would give this memory back to the kernel after each picture, and fault it in again for
// the next, which doubles the time.
std::pmr::memory_resource& plane_pool() {
  thread_local std::pmr::unsynchronized_pool_resource pool({4, kLargestPooled});
  return pool;
}

}  // namespace

void Plane::Release::operator()(float* values) const {
  plane_pool().deallocate(values, bytes, alignment_for(bytes));
}

Plane::Plane(int width, int height)
    : width_(width), height_(height), stride_((width + kLanes - 1) / kLanes * kLanes) {
  const std::size_t bytes = std::bit_ceil((extent() + 2 * kLanes) * sizeof(float));
  values_ = {static_cast<float*>(plane_pool().allocate(bytes, alignment_for(bytes))),
             Release{bytes}};
  std::fill_n(values_.get(), kLanes, 0.0F);
  std::fill_n(row(height), kLanes, 0.0F);
}

}  // namespace sig::copies
