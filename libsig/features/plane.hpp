#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sig {

/// A square of samples, row after row.
class Plane {
 public:
  Plane() = default;
  explicit Plane(int side) : side_(side), samples_(side * side) {}

  int side() const { return side_; }

  std::int16_t* operator[](int y) { return samples_.data() + y * side_; }
  const std::int16_t* operator[](int y) const { return samples_.data() + y * side_; }

  std::span<std::int16_t> samples() { return samples_; }
  std::span<const std::int16_t> samples() const { return samples_; }

 private:
  int side_ = 0;
  std::vector<std::int16_t> samples_;
};

/// The rounded means of squares of two by two samples.
Plane halved(const Plane& plane);

/// `plane` under the filter (1 2 1) / 4 both ways, with its border samples repeated. Samples must
/// lie within 2,047 of zero.
Plane blurred(const Plane& plane);

}  // namespace sig
