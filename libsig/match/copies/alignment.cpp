#include "libsig/match/copies/alignment.hpp"

#include <cmath>

#include "libsig/match/copies/print.hpp"
#include "libsig/match/copies/solve.hpp"

namespace sig::copies {
namespace {

// In pixels of each level, and in grey levels.
constexpr float kReliefRadius = 2;
constexpr float kReliefNoise = 3;
constexpr float kReliefBlur = 0.6F;
// Relief is about 1 in size, so this all but ignores a caption.
constexpr float kOutlier = 1.0F;
constexpr int kMostSteps = 8;
// Steps stop when they move a corner by less than this many pixels.
constexpr float kSettled = 0.06F;

}  // namespace

Unpacked::Unpacked(const CopySketch& sketch, const CopyPrint& print)
    : frame(sketch), grey(decode_print(print)) {
  const Plane half = blur(halve(grey), kReliefBlur, kReliefBlur);
  reliefs = {relief(blur(halve(half), kReliefBlur, kReliefBlur), kReliefRadius, kReliefNoise),
             relief(half, kReliefRadius, kReliefNoise)};
}

Plane seen_from(const Plane& like, const Plane& source, const Affine& to_source) {
  return warp(source,
              to_pixels(source.width(), source.height()) * to_source *
                  to_pixels(like.width(), like.height()).inverse(),
              like.width(), like.height(), Edge::kMark);
}

Affine align(const Unpacked& wide, const Unpacked& close, Affine to_close) {
  for (std::size_t level = 0; level < wide.reliefs.size(); ++level) {
    const Plane& fixed = wide.reliefs[level];
    const float pixel = 1 / static_cast<float>(fixed.width());
    for (int step = 0; step < kMostSteps; ++step) {
      const auto equations =
          motion_equations(fixed, seen_from(fixed, close.reliefs[level], to_close), kOutlier);
      const auto [xx, xy, dx, yx, yy, dy] = solve(equations.normal, equations.target, 0.02F);
      to_close = to_close * Affine{1 + xx * pixel, xy * pixel,     dx * pixel,
                                   yx * pixel,     1 + yy * pixel, dy * pixel};

      const float across = std::abs(dx) + (std::abs(xx) + std::abs(xy)) / 2;
      const float down = std::abs(dy) + (std::abs(yx) + std::abs(yy)) / 2;
      if (std::max(across, down) < kSettled) {
        break;
      }
    }
  }
  return to_close;
}

}  // namespace sig::copies
