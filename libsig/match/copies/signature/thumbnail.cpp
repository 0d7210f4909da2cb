#include "libsig/match/copies/signature/thumbnail.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/image/resize.hpp"
#include "libsig/image/wide_clones.hpp"
#include "libsig/match/copies/signature/dct.hpp"

namespace sig::copies {
namespace {

constexpr int kBlocksASide = CopyThumbnail::kBlocksASide;
constexpr int kBlocks = CopyThumbnail::kBlocks;
constexpr int kBitsABlock = 8 * std::tuple_size_v<decltype(CopyThumbnail::coefficients)>;
constexpr int kMaxBits = 6;
// How many standard deviations a coefficient of so many bits can reach.
constexpr std::array<float, kMaxBits + 1> kReach{0, 3.0F, 3.2F, 4.2F, 5.0F, 6.0F, 7.0F};
// A byte holds a strength in eighths of a doubling, with this for one.
constexpr int kStepsADoubling = 8;
constexpr int kUnitStrength = 96;

/// One coefficient of every block.
using Band = std::array<float, kBlocks>;

std::uint8_t pack_strength(float mean_square) {
  const float steps = std::log2(mean_square + 1e-9F) * kStepsADoubling / 2 + kUnitStrength + 0.5F;
  return static_cast<std::uint8_t>(std::clamp(steps, 0.0F, 255.0F));
}

float unpack_strength(std::uint8_t packed) {
  static const auto table = [] {
    std::array<float, 256> strengths{};
    for (int steps = 0; steps < 256; ++steps) {
      strengths[steps] = std::exp2(static_cast<float>(steps - kUnitStrength) / kStepsADoubling);
    }
    return strengths;
  }();
  return table[packed];
}

/// Gives each coefficient a bit for every doubling by which it stands out, as the copy check sees
/// it: that looks at gradients, after a slight blur. So a page spends its bits on its lines of
/// text.
std::array<int, kCoefficients> share_bits(const std::array<std::uint8_t, kCoefficients>& spreads) {
  static constexpr std::array<int, 15> kEmphasis{0,  0,  2,  4,   4,   4,   3,  1,
                                                 -2, -5, -9, -13, -18, -24, -30};
  std::array<int, kCoefficients> claims{};
  for (int coefficient = 1; coefficient < kCoefficients; ++coefficient) {
    const int across = coefficient % kBlock;
    const int down = coefficient / kBlock;
    claims[coefficient] =
        spreads[coefficient] + kEmphasis[std::max(across, down) + std::min(across, down) / 2];
  }
  claims[0] = -1000;

  std::array<int, kCoefficients> bits{};
  const auto share_above = [&](int level) {
    for (int coefficient = 0; coefficient < kCoefficients; ++coefficient) {
      bits[coefficient] = std::clamp((claims[coefficient] - level) / kStepsADoubling, 0, kMaxBits);
    }
    return std::accumulate(bits.begin(), bits.end(), 0);
  };
  int level = 384;
  for (int step = 256; step > 0; step /= 2) {
    level -= share_above(level - step) <= kBitsABlock ? step : 0;
  }
  share_above(level);
  return bits;
}

/// Between lines of pixels and lines of coefficients, the latter sorted by frequency and then by
/// block.
LineFilter block_transform(bool forward) {
  LineFilter transform{kBlock, forward ? 1 : kBlocksASide, {}, {}};
  for (int line = 0; line < CopyThumbnail::kSide; ++line) {
    transform.first.push_back(forward ? line % kBlocksASide * kBlock : line / kBlock);
    for (int tap = 0; tap < kBlock; ++tap) {
      transform.weights.push_back(forward ? kCosines[line / kBlocksASide][tap]
                                          : kCosines[tap][line % kBlock]);
    }
  }
  return transform;
}

/// Where a row of blocks has `coefficient` in a transformed plane.
int band_offset(int coefficient, int block_row) {
  return (coefficient / kBlock * kBlocksASide + block_row) * CopyThumbnail::kSide +
         coefficient % kBlock * kBlocksASide;
}

float mean_square(const Band& band) {
  std::array<float, kBlocksASide> sums{};
  for (int first = 0; first < kBlocks; first += kBlocksASide) {
    for (int at = 0; at < kBlocksASide; ++at) {
      sums[at] += band[first + at] * band[first + at];
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F) / kBlocks;
}

}  // namespace

SIG_WIDE_CLONES CopyThumbnail encode_thumbnail(const FloatPlane& grey, const Box& box) {
  static const LineFilter forward = block_transform(true);
  const FloatPlane small = filter(grey, triangle_filter(box.left, box.right, CopyThumbnail::kSide),
                                  triangle_filter(box.top, box.bottom, CopyThumbnail::kSide));
  const FloatPlane transformed = filter(small, forward, forward);

  CopyThumbnail thumbnail;
  std::array<Band, kCoefficients> bands;
  for (int coefficient = 0; coefficient < kCoefficients; ++coefficient) {
    for (int row = 0; row < kBlocksASide; ++row) {
      std::copy_n(transformed[0] + band_offset(coefficient, row), kBlocksASide,
                  &bands[coefficient][row * kBlocksASide]);
    }
    thumbnail.spreads[coefficient] = pack_strength(mean_square(bands[coefficient]));
  }
  const std::array<int, kCoefficients> bits = share_bits(thumbnail.spreads);

  Band energies{};
  for (int coefficient = 1; coefficient < kCoefficients; ++coefficient) {
    const float spread = unpack_strength(thumbnail.spreads[coefficient]);
    const float weight = static_cast<float>(bits[coefficient]) / (kBitsABlock * spread * spread);
    for (int block = 0; block < kBlocks && weight > 0; ++block) {
      energies[block] += weight * bands[coefficient][block] * bands[coefficient][block];
    }
  }
  Band shrink{};
  for (int block = 0; block < kBlocks; ++block) {
    thumbnail.means[block] =
        static_cast<std::uint8_t>(std::min(bands[0][block] / kBlock + 0.5F, 255.0F));
    thumbnail.gains[block] = pack_strength(energies[block]);
    shrink[block] = 1 / unpack_strength(thumbnail.gains[block]);
  }

  // Levels are spaced by a square law: most coefficients are small, but an edge makes a few very
  // large.
  for (int coefficient = 1, position = 0; coefficient < kCoefficients;
       position += bits[coefficient++]) {
    if (bits[coefficient] == 0) {
      continue;
    }
    const auto half = static_cast<float>(1 << (bits[coefficient] - 1));
    const float scale =
        1 / (unpack_strength(thumbnail.spreads[coefficient]) * kReach[bits[coefficient]]);
    std::array<std::uint16_t, kBlocks> levels{};
    for (int block = 0; block < kBlocks; ++block) {
      const float value = bands[coefficient][block] * shrink[block] * scale;
      const float root = std::copysign(std::sqrt(std::abs(value)), value);
      const int level = static_cast<int>(half + half * root);
      levels[block] = std::clamp(level, 0, (1 << bits[coefficient]) - 1) << position % 8;
    }
    for (int byte = position / 8; byte * 8 < position + bits[coefficient]; ++byte) {
      const int shift = 8 * (byte - position / 8);
      for (int block = 0; block < kBlocks; ++block) {
        thumbnail.coefficients[byte][block] |= levels[block] >> shift;
      }
    }
  }
  return thumbnail;
}

FloatPlane decode_thumbnail(const CopyThumbnail& thumbnail) {
  static const LineFilter backward = block_transform(false);
  const std::array<int, kCoefficients> bits = share_bits(thumbnail.spreads);
  Band gains{};
  std::ranges::transform(thumbnail.gains, gains.begin(), unpack_strength);

  FloatPlane transformed(CopyThumbnail::kSide, CopyThumbnail::kSide);
  for (int coefficient = 0, position = 0; coefficient < kCoefficients;
       position += bits[coefficient++]) {
    Band band{};
    if (coefficient == 0) {
      std::ranges::transform(thumbnail.means, band.begin(),
                             [](float mean) { return mean * kBlock; });
    } else if (bits[coefficient] > 0) {
      const auto half = static_cast<float>(1 << (bits[coefficient] - 1));
      const float scale = unpack_strength(thumbnail.spreads[coefficient]) *
                          kReach[bits[coefficient]] / (half * half);
      const auto& low = thumbnail.coefficients[position / 8];
      const auto& high = thumbnail.coefficients[(position + bits[coefficient] - 1) / 8];
      for (int block = 0; block < kBlocks; ++block) {
        const int level =
            (low[block] | high[block] << 8) >> position % 8 & ((1 << bits[coefficient]) - 1);
        const float root = static_cast<float>(level) + 0.5F - half;
        band[block] = root * std::abs(root) * scale * gains[block];
      }
    }
    for (int row = 0; row < kBlocksASide; ++row) {
      std::copy_n(&band[row * kBlocksASide], kBlocksASide,
                  transformed[0] + band_offset(coefficient, row));
    }
  }

  // Ringing passes black and white by less than this. Only damage goes further.
  constexpr float kOvershoot = 100;
  FloatPlane grey = filter(transformed, backward, backward);
  std::for_each_n(grey[0], grey.extent(),
                  [](float& level) { level = std::clamp(level, -kOvershoot, 255 + kOvershoot); });
  return grey;
}

}  // namespace sig::copies
