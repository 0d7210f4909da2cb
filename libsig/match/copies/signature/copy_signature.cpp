#include "libsig/match/copies/signature/copy_signature.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <type_traits>

#include "libsig/image/color.hpp"
#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/keypoints.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"

namespace sig {
namespace {

static_assert(std::has_unique_object_representations_v<CopySignature>);
static_assert(sizeof(CopySignature) <= 3100);

// What the first keypoint's spare byte holds for a transparent picture.
constexpr std::uint8_t kOnWhite = 1;
constexpr std::uint8_t kOnBlack = 2;

std::uint8_t colorfulness(const Picture& square, const copies::Box& box) {
  constexpr int kSampleEvery = 4;
  int total = 0;
  int count = 0;
  for (int y = box.top; y < box.bottom; y += kSampleEvery) {
    for (int x = box.left; x < box.right; x += kSampleEvery) {
      const std::uint8_t* pixel = &square.rgb[3 * (y * kSide + x)];
      total += std::abs(pixel[0] - pixel[1]) + std::abs(pixel[2] - pixel[1]);
      ++count;
    }
  }
  return std::min(255, 2 * total / count);
}

decltype(CopyThumbnail::colors) encode_colors(const Picture& square, const copies::Box& box) {
  constexpr int kCells = CopyThumbnail::kColorsASide;
  constexpr int kSampleEvery = 2;
  const auto corner = [&](int x, int y) {
    return Pixel{box.left + (box.right - box.left) * x / kCells,
                 box.top + (box.bottom - box.top) * y / kCells};
  };
  decltype(CopyThumbnail::colors) colors{};
  for (int y = 0; y < kCells; ++y) {
    for (int x = 0; x < kCells; ++x) {
      colors[y * kCells + x] =
          mean_chroma(square, corner(x, y), corner(x + 1, y + 1), kSampleEvery);
    }
  }
  return colors;
}

/// `grey` is that of `square` on its own ground.
FloatPlane grey_on(std::uint8_t ground, const Picture& square, FloatPlane grey) {
  const float change = static_cast<float>(ground - square.ground) / UINT8_MAX;
  std::ranges::transform(grey.samples(), square.alpha, grey[0], [&](float level, int alpha) {
    return level + change * static_cast<float>(UINT8_MAX - alpha);
  });
  return grey;
}

/// The ground changes all keypoints near an outline. So a transparent picture also gets the
/// keypoint that stands for the whole on other grounds, by which its flattened copies and it find
/// each other.
void add_other_grounds(CopySketch& sketch, const Picture& square, const FloatPlane& own_grey) {
  // Any ground is near enough to one of these.
  constexpr std::array<std::uint8_t, 6> kGrounds{0, 255, 102, 153, 51, 204};
  auto& keypoints = sketch.keypoints[0];
  auto wholes_end = keypoints.begin() + 1;
  for (const std::uint8_t ground : kGrounds) {
    if (ground == square.ground) {
      continue;
    }
    const FloatPlane grey = grey_on(ground, square, own_grey);
    const copies::Box box = copies::find_content(grey);
    const CopySketch framing{.size = sketch.size,
                             .content = {box.left, box.top, box.right, box.bottom}};
    const Keypoint whole = copies::whole_keypoint(grey, box, copies::Frame(framing).shape);

    const auto is_like = [&](const Keypoint& held) {
      return std::popcount(held.code ^ whole.code) <= 1;
    };
    if (whole.stable != 0 && std::none_of(keypoints.begin(), wholes_end, is_like)) {
      std::shift_right(wholes_end, keypoints.end(), 1);
      *wholes_end++ = whole;
    }
  }
}

CopyKeys keys_of(const CopySketch& sketch) {
  CopyKeys keys{};
  for (std::size_t word = 0; word < kCopyKeyWords; ++word) {
    const auto& keypoints = sketch.keypoints[word / sizeof(Keypoint::code)];
    for (std::size_t slot = 0; slot < kKeyedKeypoints; ++slot) {
      const std::uint64_t byte = keypoints[slot].code >> 8 * (word % sizeof(Keypoint::code)) & 0xFF;
      keys[word] |= byte << 8 * slot;
    }
  }
  return keys;
}

}  // namespace

std::optional<std::uint8_t> ground_of(const CopySketch& sketch) {
  const std::uint8_t mark = sketch.keypoints[0][0].spare;
  if (mark != kOnWhite && mark != kOnBlack) {
    return std::nullopt;
  }
  return mark == kOnWhite ? kWhite : kBlack;
}

CopySignature copy_signature(const Decoded& decoded, const Picture& square) {
  const FloatPlane grey = luma(square, 0, kSide);
  const copies::Box box = copies::find_content(grey);

  CopySignature signature;
  CopySketch& sketch = signature.sketch;
  sketch.size = decoded.full_size;
  sketch.content = {box.left, box.top, box.right, box.bottom};
  sketch.colorfulness = colorfulness(square, box);
  sketch.framed = static_cast<std::uint8_t>(box.framed);
  sketch.plain = static_cast<std::uint8_t>(copies::has_plain_background(grey, box));
  sketch.png = static_cast<std::uint8_t>(decoded.format == Format::kPng || !square.alpha.empty());
  sketch.keypoints = copies::find_keypoints(grey, box, copies::Frame(sketch).shape);
  if (!square.alpha.empty()) {
    add_other_grounds(sketch, square, grey);
    sketch.keypoints[0][0].spare = square.ground == kWhite ? kOnWhite : kOnBlack;
  }

  signature.keys = keys_of(sketch);
  signature.thumbnail = copies::encode_thumbnail(grey, box);
  signature.thumbnail.colors = encode_colors(square, box);
  return signature;
}

std::uint64_t copy_signature_version() {
  return 3;
}

}  // namespace sig
