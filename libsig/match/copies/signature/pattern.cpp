#include "libsig/match/copies/signature/pattern.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/match/copies/planes/cosine.hpp"

namespace sig::copies {
namespace {

struct Term {
  int across = 0;
  int down = 0;
};

constexpr int kCodeBits = 32;
constexpr int kSignBits = 48;

// The terms behind the bits of `code` and `extra`. Bits 2n and 2n + 1 are each other's transposes,
// or both their own. The lowest terms are left out of `code`: being a blob, and being laid the
// standard way, all but fixes their signs.
constexpr auto kSignTerms = [] {
  constexpr std::array<Term, kSignBits / 2> kEvenBits{{
      {1, 1}, {3, 3}, {2, 1}, {3, 0}, {3, 1}, {3, 2}, {4, 0}, {4, 1},
      {4, 2}, {4, 3}, {5, 0}, {5, 1}, {5, 2}, {5, 3}, {6, 0}, {6, 1},
      {2, 0}, {5, 4}, {6, 2}, {6, 3}, {7, 0}, {7, 1}, {7, 2}, {6, 4},
  }};
  std::array<Term, kSignBits> terms{};
  for (int bit = 0; bit < kSignBits; bit += 2) {
    const auto [across, down] = terms[bit] = kEvenBits[bit / 2];
    terms[bit + 1] = across == down ? Term{across + 1, down + 1} : Term{down, across};
  }
  return terms;
}();

constexpr std::uint64_t bits_where(auto condition) {
  std::uint64_t bits = 0;
  for (int bit = 0; bit < kSignBits; ++bit) {
    bits |= static_cast<std::uint64_t>(condition(kSignTerms[bit])) << bit;
  }
  return bits;
}

constexpr std::uint64_t kOddAcross = bits_where([](Term term) { return term.across % 2 == 1; });
constexpr std::uint64_t kOddDown = bits_where([](Term term) { return term.down % 2 == 1; });
constexpr std::uint64_t kFirstOfPair =
    bits_where([](Term term) { return term.across > term.down; });

std::uint64_t transposed(std::uint64_t bits) {
  const std::uint64_t unequal = (bits ^ bits >> 1) & kFirstOfPair;
  return bits ^ unequal ^ unequal << 1;
}

// Slopes that differ by less than this share of the pattern's strength may swap in a copy.
constexpr float kDoubt = 0.025F;
// Terms fall with about this power of their frequency. Undoing that lets any of them be firm.
constexpr float kFalloff = 0.75F;

using Terms = std::array<std::array<float, kBlock>, kBlock>;

/// Indexed by the frequency down, and then across.
Terms transform(const Plane& samples) {
  static const Terms by_position = [] {
    Terms table{};
    for (int at = 0; at < kTerms; ++at) {
      table[at / kBlock][at % kBlock] = kCosines[at % kBlock][at / kBlock];
    }
    return table;
  }();

  Terms columns{};
  for (int down = 0; down < kBlock; ++down) {
    for (int y = 0; y < kBlock; ++y) {
      for (int x = 0; x < kBlock; ++x) {
        columns[down][x] += kCosines[down][y] * samples.row(y)[x];
      }
    }
  }
  Terms terms{};
  for (int down = 0; down < kBlock; ++down) {
    for (int x = 0; x < kBlock; ++x) {
      for (int across = 0; across < kBlock; ++across) {
        terms[down][across] += columns[down][x] * by_position[x][across];
      }
    }
  }
  return terms;
}

// The blob's own width, in samples.
constexpr float kBlobWidth = 1.0F;

using SignTerms = std::array<float, kSignBits>;

SignTerms sign_terms(const Terms& terms) {
  static const SignTerms emphasis = [] {
    SignTerms table{};
    std::ranges::transform(kSignTerms, table.begin(), [](Term term) {
      return std::pow(static_cast<float>(term.across * term.across + term.down * term.down),
                      kFalloff / 2);
    });
    return table;
  }();
  SignTerms chosen{};
  for (int bit = 0; bit < kSignBits; ++bit) {
    chosen[bit] = terms[kSignTerms[bit].down][kSignTerms[bit].across] * emphasis[bit];
  }
  return chosen;
}

float dot(const SignTerms& a, const SignTerms& b) {
  std::array<float, kBlock> sums{};
  for (int first = 0; first < kSignBits; first += kBlock) {
    for (int at = 0; at < kBlock; ++at) {
      sums[at] += a[first + at] * b[first + at];
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

/// Takes out the round blob in the middle, which all spots have.
void remove_blob(SignTerms& terms) {
  static const SignTerms blob = [] {
    Plane samples(kBlock, kBlock);
    for (int y = 0; y < kBlock; ++y) {
      for (int x = 0; x < kBlock; ++x) {
        const Point apart = Point{x - 3.5F, y - 3.5F} * (1 / kBlobWidth);
        samples.row(y)[x] = std::exp(-apart.dot(apart) / 2);
      }
    }
    return sign_terms(transform(samples));
  }();
  static const float energy = dot(blob, blob);
  const float strength = dot(terms, blob) / energy;
  for (int bit = 0; bit < kSignBits; ++bit) {
    terms[bit] -= strength * blob[bit];
  }
}

std::uint32_t firmest(const std::array<float, kCodeBits>& sizes, int count) {
  std::array<int, kCodeBits> larger{};
  for (const float size : sizes) {
    for (int bit = 0; bit < kCodeBits; ++bit) {
      larger[bit] += static_cast<int>(size > sizes[bit]);
    }
  }
  std::uint32_t firm = 0;
  for (int bit = 0; bit < kCodeBits; ++bit) {
    firm |= static_cast<std::uint32_t>(larger[bit] < count) << bit;
  }
  return firm;
}

}  // namespace

Spot describe(const Plane& samples, int firm_bits) {
  const Terms all = transform(samples);
  Point slope{all[0][1], all[1][0]};
  SignTerms terms = sign_terms(all);
  const float energy = dot(terms, terms);
  remove_blob(terms);

  std::uint64_t signs = 0;
  for (int bit = 0; bit < kSignBits; ++bit) {
    signs |= static_cast<std::uint64_t>(terms[bit] > 0) << bit;
  }
  std::array<float, kCodeBits> sizes{};
  for (int bit = 0; bit < kCodeBits; ++bit) {
    sizes[bit] = std::abs(terms[bit]);
  }
  Spot spot{static_cast<std::uint32_t>(signs), firmest(sizes, firm_bits),
            static_cast<std::uint16_t>(signs >> kCodeBits)};

  // The standard way: the slope runs between right and down-right.
  spot = relaid(spot, (slope.x < 0 ? kFlipX : 0) | (slope.y < 0 ? kFlipY : 0) |
                          (std::abs(slope.x) < std::abs(slope.y) ? kTranspose : 0));
  slope = as_affine(spot.orientation)(slope);

  const float margin = kDoubt * std::sqrt(energy + slope.dot(slope));
  for (Orientation further = 1; further < kOrientations; ++further) {
    const Point other = as_affine(further)(slope);
    spot.doubts |= static_cast<int>(other.y > -margin && other.x > other.y - 1.4F * margin)
                   << further;
  }
  return spot;
}

Spot relaid(Spot spot, Orientation orientation) {
  std::uint64_t signs = spot.code | std::uint64_t{spot.extra} << kCodeBits;
  signs ^= (orientation & kFlipX) != 0 ? kOddAcross : 0;
  signs ^= (orientation & kFlipY) != 0 ? kOddDown : 0;
  if ((orientation & kTranspose) != 0) {
    signs = transposed(signs);
    spot.firm = transposed(spot.firm);
  }
  spot.code = signs;
  spot.extra = signs >> kCodeBits;
  spot.orientation = compose(orientation, spot.orientation);
  return spot;
}

}  // namespace sig::copies
