#pragma once

#include <cstddef>
#include <memory>

namespace sig::copies {

/// A small grey picture of floats. Rows are padded to whole vectors, and a vector may be read
/// just before the first row and after the last. Whoever makes one fills the padding too.
/// Its memory comes from a pool of the thread that made it, which must also destroy it.
class Plane {
 public:
  static constexpr int kLanes = 8;

  Plane() = default;
  /// The values are left for the caller to set.
  Plane(int width, int height);

  int width() const { return width_; }
  int height() const { return height_; }
  int stride() const { return stride_; }
  /// How many values there are, padding included.
  int extent() const { return stride_ * height_; }

  /// Drops the rows from `height` on.
  void keep_rows(int height) { height_ = height; }

  float* row(int y) { return values_.get() + kLanes + y * stride_; }
  const float* row(int y) const { return values_.get() + kLanes + y * stride_; }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(float* values) const;
  };

  int width_ = 0;
  int height_ = 0;
  int stride_ = 0;
  std::unique_ptr<float[], Release> values_;
};

}  // namespace sig::copies
