#include "libsig/match/copies/signature/copy_signature.hpp"

#include <algorithm>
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
  sketch.png = static_cast<std::uint8_t>(decoded.format == Format::kPng);
  sketch.keypoints = copies::find_keypoints(grey, box, copies::Frame(sketch).shape);

  signature.keys = keys_of(sketch);
  signature.thumbnail = copies::encode_thumbnail(grey, box);
  signature.thumbnail.colors = encode_colors(square, box);
  return signature;
}

std::uint64_t copy_signature_version() {
  return 3;
}

}  // namespace sig
