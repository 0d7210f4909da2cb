#include "libsig/image/line_filter.hpp"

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

LineFilter area_filter(double extent, int count) {
  const int source_count = static_cast<int>(std::ceil(extent));
  const auto inside = [&](int pixel) { return std::clamp(pixel, 0, source_count - 1); };
  LineFilter filter{1, 1, std::vector<int>(count), {}};

  std::vector<Border> borders(count + 1);
  for (int index = 0; index <= count; ++index) {
    borders[index] = border_at(extent * index / count);
  }

  // When enlarging, a pixel that starts on a border reads from further on than the next one does.
  int earliest = source_count;
  for (int index = count; index-- > 0;) {
    const Border& start = borders[index];
    const Border& end = borders[index + 1];
    earliest = std::min({earliest, inside(start.first_read()), inside(end.first_read())});
    filter.first[index] = earliest;
    filter.taps =
        std::max(filter.taps, inside(std::max(start.last_read(), end.last_read())) + 1 - earliest);
  }
  for (int& first : filter.first) {
    first = std::min(first, source_count - filter.taps);
  }

  filter.weights.resize(filter.first.size() * filter.taps);
  const double scale = count / extent;
  for (int index = 0; index < count; ++index) {
    const auto add = [&](int pixel, double share) {
      if (share != 0) {
        filter.weights[index * filter.taps + inside(pixel) - filter.first[index]] += share * scale;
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
  return filter;
}

LineFilter triangle_filter(int begin, int end, int count) {
  const float scale = static_cast<float>(end - begin) / static_cast<float>(count);
  const float radius = std::max(scale, 1.0F);
  LineFilter filter{static_cast<int>(std::ceil(2 * radius)), 1, std::vector<int>(count), {}};
  filter.weights.resize(count * filter.taps);

  for (int line = 0; line < count; ++line) {
    const float centre = begin + (line + 0.5F) * scale - 0.5F;
    const int first = filter.first[line] = static_cast<int>(centre - radius + 2) - 1;
    float* weights = &filter.weights[line * filter.taps];
    float total = 0;
    for (int tap = 0; tap < filter.taps; ++tap) {
      const bool inside = first + tap >= begin && first + tap < end;
      weights[tap] = inside ? std::max(0.0F, radius - std::abs(first + tap - centre)) : 0;
      total += weights[tap];
    }
    for (int tap = 0; tap < filter.taps; ++tap) {
      weights[tap] *= 1 / total;
    }
  }
  return filter;
}

}  // namespace sig
