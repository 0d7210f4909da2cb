#include "libsig/decode/area_taps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sig {
namespace {

/// The integral of the scene up to a point: all pixels before `whole`, plus a share of the three
/// from `whole - 1` on.
struct Border {
  int whole = 0;
  bool is_between_pixels = true;
  std::array<double, 3> shares{};

  int first_read() const { return is_between_pixels ? whole : whole - 1; }
  int last_read() const { return is_between_pixels ? whole - 1 : whole + 1; }
};

Border border_at(double position) {
  const int whole = static_cast<int>(position);
  const double part = position - whole;

  // Hermite's cubic, with the mean of the two pixels at a border as its slope there.
  const double rise = part * part * (3 - 2 * part);
  const double near_slope = part * (part - 1) * (part - 1) / 2;
  const double far_slope = part * part * (part - 1) / 2;
  return {whole, part == 0, {near_slope, rise + near_slope + far_slope, far_slope}};
}

}  // namespace

AreaTaps::AreaTaps(double extent, std::uint32_t target)
    : source_count_(static_cast<std::uint32_t>(std::ceil(extent))), firsts_(target) {
  const auto inside = [&](int pixel) {
    return static_cast<std::uint32_t>(std::clamp<int>(pixel, 0, source_count_ - 1));
  };

  std::vector<Border> borders(target + 1);
  for (std::uint32_t index = 0; index <= target; ++index) {
    borders[index] = border_at(extent * index / target);
  }

  // When enlarging, a pixel that starts on a border reads from further on than the next one does.
  std::uint32_t earliest = source_count_;
  for (std::uint32_t index = target; index-- > 0;) {
    const Border& start = borders[index];
    const Border& end = borders[index + 1];
    earliest = std::min({earliest, inside(start.first_read()), inside(end.first_read())});
    firsts_[index] = earliest;
    width_ = std::max(width_, inside(std::max(start.last_read(), end.last_read())) + 1 - earliest);
  }
  for (std::uint32_t& first : firsts_) {
    first = std::min(first, source_count_ - width_);
  }

  weights_.resize(std::size_t{target} * width_);
  const double scale = target / extent;
  for (std::uint32_t index = 0; index < target; ++index) {
    const auto add = [&](int pixel, double share) {
      if (share != 0) {
        weights_[index * width_ + inside(pixel) - firsts_[index]] += share * scale;
      }
    };

    const Border& start = borders[index];
    const Border& end = borders[index + 1];
    for (int pixel = start.whole; pixel < end.whole; ++pixel) {
      add(pixel, 1);
    }
    for (int offset = 0; offset < 3; ++offset) {
      add(start.whole - 1 + offset, -start.shares[offset]);
      add(end.whole - 1 + offset, end.shares[offset]);
    }
  }
}

}  // namespace sig
