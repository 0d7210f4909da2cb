#include "libsig/match/copies/signature/keypoint_descriptor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/image/wide_clones.hpp"
#include "libsig/match/copies/signature/dct.hpp"

namespace sig::copies {
namespace {

struct Coefficient {
  int across = 0;
  int down = 0;
};

constexpr int kCodeBits = 32;
constexpr int kSignBits = 48;

// The coefficients behind the bits of `code` and `extra`. Bits 2n and 2n + 1 are each other's
// transposes, or both their own. The lowest coefficients are left out of `code`: being a blob, and
// being in the canonical orientation, all but fixes their signs.
constexpr auto kSignCoefficients = [] {
  constexpr std::array<Coefficient, kSignBits / 2> kEvenBits{{
      {1, 1}, {3, 3}, {2, 1}, {3, 0}, {3, 1}, {3, 2}, {4, 0}, {4, 1},
      {4, 2}, {4, 3}, {5, 0}, {5, 1}, {5, 2}, {5, 3}, {6, 0}, {6, 1},
      {2, 0}, {5, 4}, {6, 2}, {6, 3}, {7, 0}, {7, 1}, {7, 2}, {6, 4},
  }};
  std::array<Coefficient, kSignBits> coefficients{};
  for (int bit = 0; bit < kSignBits; bit += 2) {
    const auto [across, down] = coefficients[bit] = kEvenBits[bit / 2];
    coefficients[bit + 1] =
        across == down ? Coefficient{across + 1, down + 1} : Coefficient{down, across};
  }
  return coefficients;
}();

constexpr std::uint64_t bits_where(auto condition) {
  std::uint64_t bits = 0;
  for (int bit = 0; bit < kSignBits; ++bit) {
    bits |= static_cast<std::uint64_t>(condition(kSignCoefficients[bit])) << bit;
  }
  return bits;
}

constexpr std::uint64_t kOddAcross =
    bits_where([](Coefficient coefficient) { return coefficient.across % 2 == 1; });
constexpr std::uint64_t kOddDown =
    bits_where([](Coefficient coefficient) { return coefficient.down % 2 == 1; });
constexpr std::uint64_t kFirstOfPair =
    bits_where([](Coefficient coefficient) { return coefficient.across > coefficient.down; });

std::uint64_t transposed(std::uint64_t bits) {
  const std::uint64_t unequal = (bits ^ bits >> 1) & kFirstOfPair;
  return bits ^ unequal ^ unequal << 1;
}

// Gradients that differ by less than this share of the patch's strength may swap in a copy.
constexpr float kDoubt = 0.025F;
// Coefficients fall with about this power of their frequency. Undoing that lets any of them be
// stable.
constexpr float kFalloff = 0.75F;

using Coefficients = std::array<std::array<float, kBlock>, kBlock>;

/// Indexed by the frequency down, and then across.
Coefficients transform(const FloatPlane& samples) {
  static const Coefficients by_position = [] {
    Coefficients table{};
    for (int at = 0; at < kCoefficients; ++at) {
      table[at / kBlock][at % kBlock] = kCosines[at % kBlock][at / kBlock];
    }
    return table;
  }();

  Coefficients columns{};
  for (int down = 0; down < kBlock; ++down) {
    for (int y = 0; y < kBlock; ++y) {
      for (int x = 0; x < kBlock; ++x) {
        columns[down][x] += kCosines[down][y] * samples[y][x];
      }
    }
  }
  Coefficients coefficients{};
  for (int down = 0; down < kBlock; ++down) {
    for (int x = 0; x < kBlock; ++x) {
      for (int across = 0; across < kBlock; ++across) {
        coefficients[down][across] += columns[down][x] * by_position[x][across];
      }
    }
  }
  return coefficients;
}

// The blob's own width, in samples.
constexpr float kBlobWidth = 1.0F;

using SignCoefficients = std::array<float, kSignBits>;

SignCoefficients sign_coefficients(const Coefficients& coefficients) {
  static const SignCoefficients emphasis = [] {
    SignCoefficients table{};
    std::ranges::transform(kSignCoefficients, table.begin(), [](Coefficient coefficient) {
      return std::pow(static_cast<float>(coefficient.across * coefficient.across +
                                         coefficient.down * coefficient.down),
                      kFalloff / 2);
    });
    return table;
  }();
  SignCoefficients chosen{};
  for (int bit = 0; bit < kSignBits; ++bit) {
    chosen[bit] =
        coefficients[kSignCoefficients[bit].down][kSignCoefficients[bit].across] * emphasis[bit];
  }
  return chosen;
}

float dot(const SignCoefficients& a, const SignCoefficients& b) {
  std::array<float, kBlock> sums{};
  for (int first = 0; first < kSignBits; first += kBlock) {
    for (int at = 0; at < kBlock; ++at) {
      sums[at] += a[first + at] * b[first + at];
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

/// Takes out the round blob in the middle, which all keypoints have.
void remove_blob(SignCoefficients& coefficients) {
  static const SignCoefficients blob = [] {
    FloatPlane samples(kBlock, kBlock);
    for (int y = 0; y < kBlock; ++y) {
      for (int x = 0; x < kBlock; ++x) {
        const Point apart = Point{x - 3.5F, y - 3.5F} * (1 / kBlobWidth);
        samples[y][x] = std::exp(-apart.dot(apart) / 2);
      }
    }
    return sign_coefficients(transform(samples));
  }();
  static const float energy = dot(blob, blob);
  const float strength = dot(coefficients, blob) / energy;
  for (int bit = 0; bit < kSignBits; ++bit) {
    coefficients[bit] -= strength * blob[bit];
  }
}

std::uint32_t stablest(const std::array<float, kCodeBits>& sizes, int count) {
  std::array<int, kCodeBits> larger{};
  for (const float size : sizes) {
    for (int bit = 0; bit < kCodeBits; ++bit) {
      larger[bit] += static_cast<int>(size > sizes[bit]);
    }
  }
  std::uint32_t stable = 0;
  for (int bit = 0; bit < kCodeBits; ++bit) {
    stable |= static_cast<std::uint32_t>(larger[bit] < count) << bit;
  }
  return stable;
}

}  // namespace

SIG_WIDE_CLONES Keypoint describe_patch(const FloatPlane& samples, int stable_bits) {
  const Coefficients all = transform(samples);
  Point gradient{all[0][1], all[1][0]};
  SignCoefficients coefficients = sign_coefficients(all);
  const float energy = dot(coefficients, coefficients);
  remove_blob(coefficients);

  std::uint64_t signs = 0;
  for (int bit = 0; bit < kSignBits; ++bit) {
    signs |= static_cast<std::uint64_t>(coefficients[bit] > 0) << bit;
  }
  std::array<float, kCodeBits> sizes{};
  for (int bit = 0; bit < kCodeBits; ++bit) {
    sizes[bit] = std::abs(coefficients[bit]);
  }
  Keypoint keypoint{static_cast<std::uint32_t>(signs), stablest(sizes, stable_bits),
                    static_cast<std::uint16_t>(signs >> kCodeBits)};

  // The canonical orientation: the gradient runs between right and down-right.
  keypoint =
      reoriented(keypoint, (gradient.x < 0 ? kFlipX : 0) | (gradient.y < 0 ? kFlipY : 0) |
                               (std::abs(gradient.x) < std::abs(gradient.y) ? kTranspose : 0));
  gradient = as_affine(keypoint.orientation)(gradient);

  const float margin = kDoubt * std::sqrt(energy + gradient.dot(gradient));
  for (Orientation further = 1; further < kOrientations; ++further) {
    const Point other = as_affine(further)(gradient);
    keypoint.other_orientations |=
        static_cast<int>(other.y > -margin && other.x > other.y - 1.4F * margin) << further;
  }
  return keypoint;
}

Keypoint reoriented(Keypoint keypoint, Orientation orientation) {
  std::uint64_t signs = keypoint.code | std::uint64_t{keypoint.extra} << kCodeBits;
  signs ^= (orientation & kFlipX) != 0 ? kOddAcross : 0;
  signs ^= (orientation & kFlipY) != 0 ? kOddDown : 0;
  if ((orientation & kTranspose) != 0) {
    signs = transposed(signs);
    keypoint.stable = transposed(keypoint.stable);
  }
  keypoint.code = signs;
  keypoint.extra = signs >> kCodeBits;
  keypoint.orientation = compose(orientation, keypoint.orientation);
  return keypoint;
}

}  // namespace sig::copies
