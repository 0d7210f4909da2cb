#include "libsig/meaning/network/quantize.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/meaning/network/quantize.cpp"
#include <hwy/foreach_target.h>

#include "libsig/meaning/network/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

// As many vectors as a pass of the Hadamard transform keeps in registers.
constexpr std::size_t kRadix = 8;

/// One feature of as many tokens as a vector holds.
struct alignas(sizeof(float) * kStep) Lanes : std::array<float, kStep> {};

/// The Hadamard transform of `value(0)` to `value(kCount - 1)`, stored `stride` apart.
template <std::size_t kCount, typename Value>
HWY_INLINE void butterflies(const Value& value, Lanes* out, std::size_t stride) {
  Vector values[kCount];
#pragma GCC unroll 8
  for (std::size_t at = 0; at < kCount; ++at) {
    values[at] = value(at);
  }
#pragma GCC unroll 3
  for (std::size_t span = 1; span < kCount; span *= 2) {
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kCount; ++at) {
      if ((at & span) == 0) {
        const Vector sum = hn::Add(values[at], values[at + span]);
        values[at + span] = hn::Sub(values[at], values[at + span]);
        values[at] = sum;
      }
    }
  }
#pragma GCC unroll 8
  for (std::size_t at = 0; at < kCount; ++at) {
    store(values[at], out[at * stride].data());
  }
}

template <std::size_t kCount>
HWY_INLINE void butterfly_pass(Lanes* piece, std::size_t size, std::size_t stride) {
  for (std::size_t start = 0; start < size; start += kCount * stride) {
    for (Lanes* first = piece + start; first < piece + start + stride; ++first) {
      const auto value = [&](std::size_t at) HWY_ATTR { return load(first[at * stride].data()); };
      butterflies<kCount>(value, first, stride);
    }
  }
}

/// Does for a piece of a row what rotate() does, in three passes.
HWY_INLINE void rotate_piece(Lanes* piece, std::size_t size) {
  static_assert(kBlock == kRadix * kRadix && kMaxRotation == kBlock * kRadix);

  for (std::size_t start = 0; start < size; start += kRadix) {
    const auto with_sign = [&](std::size_t at) HWY_ATTR {
      return hn::Mul(load(piece[start + at].data()), all(kRotationSigns[start + at]));
    };
    butterflies<kRadix>(with_sign, piece + start, 1);
  }
  butterfly_pass<kRadix>(piece, size, kRadix);
  if (size == 8 * kBlock) {
    butterfly_pass<8>(piece, size, kBlock);
  } else if (size == 4 * kBlock) {
    butterfly_pass<4>(piece, size, kBlock);
  } else if (size == 2 * kBlock) {
    butterfly_pass<2>(piece, size, kBlock);
  }
}

/// Raises `peak` and `group_energy` to those of a block.
HWY_INLINE void measure_block(const Lanes* block, Vector& peak, Vector& group_energy) {
  Vector energies[kQuad] = {all(0), all(0), all(0), all(0)};
  for (const Lanes* quad = block; quad < block + kBlock; quad += kQuad) {
    Vector quad_peak = all(0);
    for (std::size_t place = 0; place < kQuad; ++place) {
      const Vector value = load(quad[place].data());
      energies[place] = hn::MulAdd(value, value, energies[place]);
      quad_peak = hn::Max(quad_peak, hn::Abs(value));
    }
    peak = hn::Max(peak, quad_peak);
  }
  group_energy = hn::Max(group_energy, hn::Add(energies[0], energies[1]));
  group_energy = hn::Max(group_energy, hn::Add(energies[2], energies[3]));
}

HWY_INLINE void round_block(const Lanes* values, Vector factor, QuantizedBlock& block,
                            std::size_t lane) {
  const hn::RebindToUnsigned<Floats> bits;
  // Adding this leaves the nearest integer in a float's lowest 16 bits, in two's complement.
  const Vector rounder = all(3 << 22);
  const auto low_byte = hn::Set(bits, UINT8_MAX);

  hn::Vec<decltype(bits)> sums[2] = {hn::Zero(bits), hn::Zero(bits)};
  for (auto& quad : block.quads) {
    const auto level = [&](std::size_t place) HWY_ATTR {
      const auto rounded =
          hn::BitCast(bits, hn::MulAdd(load(values[place].data()), factor, rounder));
      sums[place / 2] = hn::Sub(sums[place / 2], rounded);
      return hn::And(rounded, low_byte);
    };
    const auto low = hn::Or(level(0), hn::ShiftLeft<8>(level(1)));
    const auto high = hn::Or(hn::ShiftLeft<16>(level(2)), hn::ShiftLeft<24>(level(3)));
    hn::Store(hn::BitCast(kIntegers, hn::Or(low, high)), kIntegers, &quad[lane]);
    values += kQuad;
  }

  constexpr int kOffsetShift = std::countr_zero(unsigned{kWeightOffset});
  const auto first = hn::And(hn::ShiftLeft<kOffsetShift>(sums[0]), hn::Set(bits, UINT16_MAX));
  const auto second = hn::ShiftLeft<kOffsetShift + 16>(sums[1]);
  hn::Store(hn::BitCast(kIntegers, hn::Or(first, second)), kIntegers, &block.starts[lane]);
}

/// `prepare(lines, lane)` returns a function that gives each feature of those lanes of a panel.
template <typename Prepare>
HWY_INLINE void quantize_with(const Tokens& tokens, const Prepare& prepare, QuantizedTokens& out) {
  const std::size_t width = tokens.width();
  const std::size_t size = rotation_size(width);
  out.reshape(tokens.count(), width);
  out.scales.resize(tokens.panels());
  std::vector<Lanes> row(width);

  for (std::size_t token = 0; token < tokens.panels() * kPanel; token += kStep) {
    const std::size_t panel = token / kPanel;
    const std::size_t lane = token % kPanel;
    const auto feature = prepare(tokens.panel(panel), lane);

    Vector peak = all(0);
    Vector group_energy = all(0);
    for (std::size_t start = 0; start < width; start += size) {
      Lanes* piece = &row[start];
      for (std::size_t at = 0; at < size; ++at) {
        store(feature(start + at), piece[at].data());
      }
      rotate_piece(piece, size);
      for (std::size_t at = 0; at < size; at += kBlock) {
        measure_block(piece + at, peak, group_energy);
      }
    }

    Lanes peaks;
    Lanes energies;
    store(peak, peaks.data());
    store(group_energy, energies.data());
    float* scales = &out.scales[panel][lane];
    for (std::size_t at = 0; at < kStep; ++at) {
      scales[at] = kTokenLimits.scale_for(peaks[at], energies[at]);
    }

    const Vector factor = hn::Div(all(1), load(scales));
    for (std::size_t block = 0; block < width / kBlock; ++block) {
      round_block(&row[block * kBlock], factor, out.panel(panel)[block], lane);
    }
  }
}

/// The mean of `value(0)` to `value(count - 1)`, in several sums that do not wait for each other.
template <typename Value>
HWY_INLINE Vector mean_of(std::size_t count, const Value& value) {
  Vector sums[4] = {all(0), all(0), all(0), all(0)};
  for (std::size_t start = 0; start < count; start += std::size(sums)) {
    for (std::size_t at = 0; at < std::size(sums); ++at) {
      sums[at] = hn::Add(sums[at], value(start + at));
    }
  }
  return hn::Div(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])), all(count));
}

}  // namespace

void quantize_plain(const Tokens& tokens, QuantizedTokens& out) {
  const auto prepare = [](const Line* lines, std::size_t lane) HWY_ATTR {
    return [=](std::size_t at) HWY_ATTR { return load(&lines[at][lane]); };
  };
  quantize_with(tokens, prepare, out);
}

void quantize_after_norm(const Tokens& tokens, const LayerNorm& norm, QuantizedTokens& out) {
  constexpr float kEpsilon = 1e-6F;
  const float* gain = norm.gain.data();
  const float* bias = norm.bias.data();

  const auto prepare = [&](const Line* lines, std::size_t lane) HWY_ATTR {
    const auto value = [=](std::size_t at) HWY_ATTR { return load(&lines[at][lane]); };
    const Vector mean = mean_of(tokens.width(), value);
    const Vector variance = mean_of(tokens.width(), [&](std::size_t at) HWY_ATTR {
      const Vector deviation = hn::Sub(value(at), mean);
      return hn::Mul(deviation, deviation);
    });
    const Vector factor = hn::Div(all(1), hn::Sqrt(hn::Add(variance, all(kEpsilon))));

    return [=](std::size_t at) HWY_ATTR {
      return hn::MulAdd(hn::Mul(hn::Sub(value(at), mean), factor), all(gain[at]), all(bias[at]));
    };
  };
  quantize_with(tokens, prepare, out);
}

void quantize_after_gelu(const Tokens& tokens, QuantizedTokens& out) {
  // GELU by tanh is x / (1 + exp(-2 sqrt(2 / pi) (x + 0.044715 x^3))).
  using std::numbers::inv_sqrtpi, std::numbers::log2e, std::numbers::sqrt2;
  constexpr float kLinear = -2 * sqrt2 * inv_sqrtpi * log2e;
  constexpr float kCubic = 0.044715F * kLinear;

  const auto prepare = [](const Line* lines, std::size_t lane) HWY_ATTR {
    return [=](std::size_t at) HWY_ATTR {
      const Vector x = load(&lines[at][lane]);
      const Vector exponent = hn::Mul(x, hn::MulAdd(hn::Mul(x, x), all(kCubic), all(kLinear)));
      return hn::Div(x, hn::Add(all(1), power_of_two(exponent)));
    };
  };
  quantize_with(tokens, prepare, out);
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(quantize_plain);
HWY_EXPORT(quantize_after_norm);
HWY_EXPORT(quantize_after_gelu);

void quantize(const Tokens& tokens, QuantizedTokens& quantized) {
  HWY_DYNAMIC_DISPATCH(quantize_plain)(tokens, quantized);
}

void quantize_normalized(const Tokens& tokens, const LayerNorm& norm, QuantizedTokens& quantized) {
  HWY_DYNAMIC_DISPATCH(quantize_after_norm)(tokens, norm, quantized);
}

void quantize_gelu(const Tokens& tokens, QuantizedTokens& quantized) {
  HWY_DYNAMIC_DISPATCH(quantize_after_gelu)(tokens, quantized);
}

}  // namespace sig
#endif
