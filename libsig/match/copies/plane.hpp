#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "libsig/decode/picture.hpp"
#include "libsig/match/copies/geometry.hpp"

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

/// Makes each line of a result from `taps` lines of the source, `step` apart. Lines past the
/// source's edge repeat the edge.
struct LineFilter {
  int taps = 0;
  int step = 1;
  /// The first source line for each line of the result.
  std::vector<int> first;
  /// `taps` for each line of the result.
  std::vector<float> weights;
};

/// Shrinks or enlarges the lines from `begin` up to `end` to `count` lines.
LineFilter resizing(int begin, int end, int count);

/// From 0 to 255. `picture` is kSide by kSide.
Plane luma(const Picture& picture);

Plane filter(const Plane& plane, const LineFilter& across, const LineFilter& down);

/// A Gaussian blur, in pixels.
Plane blur(const Plane& plane, Point sigma);

/// Each pixel is the mean of four.
Plane halve(const Plane& plane);

/// The determinant of the Hessian times `gain`: high at the middle of a blob. Not valid at the
/// outermost pixels.
Plane blobness(const Plane& plane, float gain);

struct Pixel {
  int x = 0;
  int y = 0;
};

/// The pixels, two or more from the edge, that exceed `floor` and their eight neighbours.
std::vector<Pixel> peaks(const Plane& plane, float floor);

/// Detail finer than `radius`, divided by its own local strength plus `noise`: what stays of a
/// picture when its exposure and contrast change.
Plane relief(const Plane& plane, Point radius, float noise);

/// What warp() gives where the source has nothing.
inline constexpr float kOutside = -1e4F;

/// Pixel p of the result is the source at `to_source(p)`, interpolated, or kOutside if that is
/// further than `reach` beyond the source's outermost pixels. A negative reach leaves a margin.
Plane warp(const Plane& source, const Affine& to_source, int width, int height, Point reach);

/// The least-squares problem for a small affine motion, in the order of Affine's members.
struct MotionEquations {
  std::array<std::array<float, 6>, 6> normal{};
  std::array<float, 6> target{};
};

/// Asks what motion, in pixels, takes a point of `fixed` to its place in `moving`. Positions count
/// from the middle, in widths and heights. A pixel that differs by `outlier` weighs a quarter.
MotionEquations motion_equations(const Plane& fixed, const Plane& moving, float outlier);

}  // namespace sig::copies
