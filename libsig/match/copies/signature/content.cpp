#include "libsig/match/copies/signature/content.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sig::copies {
namespace {

// How far compression moves the pixels of a plain border, in grey levels.
constexpr float kBorderNoise = 6;
// A border ends in a step at least this high. A clear sky fades out instead, and stays.
constexpr float kBorderStep = 20;
constexpr int kStepWidth = 3;
// Less would be too few pixels to tell a picture by.
constexpr int kLeastContent = 32;
// Plain background is level in the first share of a picture, as behind a slide, or has one grey
// level in the second, as between the lines of a terminal.
constexpr float kLevelShare = 0.42F;
constexpr float kBackgroundShare = 0.15F;
constexpr float kLevelStep = 0.5F;
// Longer panoramas are squeezed to this, to leave room for keypoints.
constexpr float kMaxAspect = 6;

/// Lines of pixels, counted inwards from one side.
struct Side {
  const float* corner = nullptr;
  int inwards = 0;
  int along = 0;
  int length = 0;
  int depth = 0;

  /// How many pixels of a line are more than `limit` from `level`.
  int strays(int line, float level, float limit) const {
    int count = 0;
    for (int at = 0; at < length; ++at) {
      count += static_cast<int>(std::abs(corner[line * inwards + at * along] - level) > limit);
    }
    return count;
  }

  /// How many lines are border. Sets `framed` if they end in a straight edge.
  int border(bool& framed) const {
    const float level = corner[length / 2 * along];
    int plain = 0;
    while (plain < depth && strays(plain, level, kBorderNoise) == 0) {
      ++plain;
    }
    for (int line = plain; plain > 0 && line < std::min(depth, plain + kStepWidth); ++line) {
      if (const int count = strays(line, level, kBorderStep); count > 0) {
        // The first line inside a frame is partly frame. That of a drawing is worth keeping.
        const bool straight = count > length / 2;
        framed |= straight;
        return straight ? line + 1 : plain;
      }
    }
    return 0;
  }
};

/// Moves `begin` and `end` inwards, but leaves kLeastContent around what lies between the borders.
void trim(std::uint8_t& begin, std::uint8_t& end, int before, int after) {
  const int length = std::max(kLeastContent, end - begin - before - after);
  begin = std::clamp<int>((begin + before + end - after - length) / 2, begin, end - length);
  end = begin + length;
}

}  // namespace

Box find_content(const FloatPlane& grey) {
  const int stride = grey.stride();
  Box box;
  trim(box.top, box.bottom, Side{grey[0], stride, 1, kSide, kSide}.border(box.framed),
       Side{grey[kSide - 1], -stride, 1, kSide, kSide}.border(box.framed));

  const int height = box.bottom - box.top;
  trim(box.left, box.right, Side{grey[box.top], 1, stride, height, kSide}.border(box.framed),
       Side{grey[box.top] + kSide - 1, -1, stride, height, kSide}.border(box.framed));
  return box;
}

bool has_plain_background(const FloatPlane& grey, const Box& box) {
  constexpr int kSampleEvery = 3;
  const Box part = box.framed ? box : Box{};
  std::array<int, 256> counts{};
  int level = 0;
  int all = 0;
  for (int y = part.top; y + 1 < part.bottom; y += kSampleEvery) {
    for (int x = part.left; x + 1 < part.right; x += kSampleEvery) {
      const float* at = grey[y] + x;
      level += static_cast<int>(std::abs(at[1] - *at) < kLevelStep &&
                                std::abs(at[grey.stride()] - *at) < 3 * kLevelStep);
      ++counts[static_cast<std::uint8_t>(*at)];
      ++all;
    }
  }
  const auto commonest = std::max_element(counts.begin(), counts.end());
  return static_cast<float>(level) > kLevelShare * static_cast<float>(all) ||
         static_cast<float>(*commonest) > kBackgroundShare * static_cast<float>(all);
}

Frame::Frame(const CopySketch& sketch) {
  const auto [left, top, right, bottom] = sketch.content;
  const Point span{static_cast<float>(std::max(right - left, 1)) / kSide,
                   static_cast<float>(std::max(bottom - top, 1)) / kSide};
  const Point corner{static_cast<float>(left) / kSide, static_cast<float>(top) / kSide};
  to_file = Affine::scaling(span, corner + (span - Point{1, 1}) * 0.5F);

  pixels = {span.x * static_cast<float>(std::max(sketch.size.width, 1U)),
            span.y * static_cast<float>(std::max(sketch.size.height, 1U))};
  samples = {std::min(pixels.x, span.x * kSide), std::min(pixels.y, span.y * kSide)};
  const float stretch = std::sqrt(std::clamp(pixels.x / pixels.y, 1 / kMaxAspect, kMaxAspect));
  shape = {stretch, 1 / stretch};
}

}  // namespace sig::copies
