#include "libsig/match/copies/derivation/resampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

namespace sig::derivation {
namespace {

// Kernels are tabulated at this many points a pixel.
constexpr int kFineness = 256;
constexpr int kWidestRadius = 3;

float triangle(float x) {
  return std::max(0.0F, 1 - x);
}

float cubic(float slope, float x) {
  return x < 1 ? ((slope + 2) * x - slope - 3) * x * x + 1
               : (x < 2 ? slope * (((x - 5) * x + 8) * x - 4) : 0);
}

float lanczos(float x) {
  const float angle = std::max(std::numbers::pi_v<float> * x, 1e-4F);
  return x < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
}

float spline(float x) {
  return (std::pow(std::max(0.0F, 2 - x), 3.0F) - 4 * std::pow(triangle(x), 3.0F)) / 6;
}

/// A kernel that is a smooth curve.
class Curve {
 public:
  explicit Curve(float (*shape)(float)) {
    for (std::size_t at = 0; at < table_.size(); ++at) {
      table_[at] = shape((static_cast<float>(at) + 0.5F) / kFineness);
    }
  }

  float operator()(double x) const {
    return table_[std::min<int>(static_cast<int>(std::abs(x) * kFineness), table_.size() - 1)];
  }

 private:
  std::array<float, kWidestRadius * kFineness + 1> table_{};
};

const Curve kTriangle(triangle);
const Curve kCubic([](float x) { return cubic(-0.5F, x); });
const Curve kSharpCubic([](float x) { return cubic(-0.75F, x); });
const Curve kLanczos(lanczos);
const Curve kSpline(spline);

/// Where a line of the result lies among the source's, of which the first spans 0 to 1.
struct Sample {
  double centre = 0;
  /// The same, by adding up the steps.
  double summed_centre = 0;
  /// The source lines that it spans, or 1 if fewer.
  double width = 1;
};

struct Kernel {
  /// In the source's lines if it does not smooth, and otherwise in the result's. One that does not
  /// aliases, as OpenCV's and browsers' do.
  float radius;
  bool smooths;
  /// Not normalised.
  float (*weight)(int line, const Sample& sample);
};

template <const Curve& kCurve, bool kSmooths>
float weigh(int line, const Sample& sample) {
  return kCurve((line + 0.5 - sample.centre) * (kSmooths ? 1 / sample.width : 1));
}

// The next two break ties as Pillow does, down to its arithmetic: a tie can move a whole line.

float nearest(int line, const Sample& sample) {
  return line == static_cast<int>(sample.summed_centre) ? 1 : 0;
}

float box(int line, const Sample& sample) {
  const double distance = (line - sample.centre + 0.5) * (1 / sample.width);
  const auto bound = [&](double side) {
    return std::floor(sample.centre + side * sample.width + 0.5);
  };
  return distance > -0.5 && distance <= 0.5 && line >= bound(-0.5) && line < bound(0.5) ? 1 : 0;
}

float area(int line, const Sample& sample) {
  return static_cast<float>(
      std::clamp((sample.width + 1) / 2 - std::abs(line + 0.5 - sample.centre), 0.0, 1.0));
}

/// As phones do: the JPEG decoder halves the picture as often as fits, and the rest is
/// interpolated.
float halved_triangle(int line, const Sample& sample) {
  const auto lines = static_cast<int>(std::bit_floor(static_cast<unsigned>(sample.width)));
  return kTriangle(std::floor(1.0 * line / lines) + 0.5 - sample.centre / lines);
}

/// Mixtures of these come close to the rest, such as Hamming's, Mitchell's, or two in a row.
constexpr std::array<Kernel, kKernels> kAll = {{{1, false, nearest},
                                                {1, false, weigh<kTriangle, false>},
                                                {2, false, weigh<kSharpCubic, false>},
                                                {1, true, box},
                                                {1, true, weigh<kTriangle, true>},
                                                {2, true, weigh<kCubic, true>},
                                                {3, true, weigh<kLanczos, true>},
                                                {2, true, weigh<kSpline, true>},
                                                {1, true, area},
                                                {1.5F, true, halved_triangle}}};

}  // namespace

Window Resampler::window(int axis, int first, int count) const {
  const int length = static_cast<int>(axis == 0 ? to.width : to.height);
  const int source_length = static_cast<int>(axis == 0 ? from.width : from.height);
  const double ratio = static_cast<double>(source_length) / length;
  const double width = std::max(ratio, 1.0);
  const auto radius_of = [&](const Kernel& kernel) {
    return kernel.radius * (kernel.smooths ? width : 1);
  };
  double radius = 0;
  for (int kernel = 0; kernel < kKernels; ++kernel) {
    radius = std::max(radius, shares[kernel] > 0 ? radius_of(kAll[kernel]) : 0);
  }

  const int taps = static_cast<int>(std::ceil(2 * radius));
  LineFilter result{taps, 1, std::vector<int>(count), std::vector<float>(count * taps)};
  std::vector<float> weights(taps);
  double summed = ratio / 2;
  for (int line = 0, steps = 0; line < count; ++line) {
    const int place = std::clamp(first + line, 0, length - 1);
    for (; steps < place && shares.front() > 0; ++steps) {
      summed += ratio;
    }
    const double shift =
        ratio * std::lerp(shifts[axis][0], shifts[axis][1], (place + 0.5) / length);
    const auto inside = [&](double centre) {
      return std::clamp(centre + shift, 0.0, source_length - 0.01);
    };
    const Sample sample{inside((place + 0.5) * ratio), inside(summed), width};
    const int start = result.first[line] =
        static_cast<int>(std::floor(sample.centre - radius + 0.5));

    for (int kernel = 0; kernel < kKernels; ++kernel) {
      if (shares[kernel] == 0) {
        continue;
      }
      const double reach = radius_of(kAll[kernel]);
      const int begin = std::max({0, start, static_cast<int>(sample.centre - reach)});
      const int end =
          std::min({source_length, start + taps, static_cast<int>(sample.centre + reach) + 1});
      float total = 0;
      for (int at = begin; at < end; ++at) {
        total += weights[at - start] = kAll[kernel].weight(at, sample);
      }
      for (int at = begin; at < end && total > 0; ++at) {
        result.weights[line * taps + at - start] += weights[at - start] * (shares[kernel] / total);
      }
    }
  }

  const int begin = result.first.front();
  const int end = result.first.back() + taps;
  std::ranges::for_each(result.first, [&](int& line) { line -= begin; });
  return {std::move(result), begin, end - begin};
}

}  // namespace sig::derivation
