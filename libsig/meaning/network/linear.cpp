#include "libsig/meaning/network/linear.hpp"

#include <cstring>

#include "libsig/decode/module_folder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/meaning/network/linear.cpp"
#include <hwy/foreach_target.h>

#include "libsig/meaning/network/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

// Each lane holds four bytes, or a pair of 16-bit numbers. products() makes a pair from the first
// two bytes and the last two, add_pairs() lets its sums wrap around, and widened() adds a pair up.
#if HWY_TARGET == HWY_AVX2

/// Keeps the order of the source. The compiler's own runs out of registers, and one that alternates
/// products and sums is a tenth slower.
HWY_INLINE IntegerVector in_order(__m256i lanes) {
  asm volatile("" : "+x"(lanes));
  return {lanes};
}

HWY_INLINE IntegerVector products(IntegerVector weights, IntegerVector levels) {
  return in_order(_mm256_maddubs_epi16(weights.raw, levels.raw));
}

HWY_INLINE IntegerVector add_pairs(IntegerVector a, IntegerVector b) {
  return in_order(_mm256_add_epi16(a.raw, b.raw));
}

HWY_INLINE IntegerVector widened(IntegerVector sums) {
  return {_mm256_madd_epi16(sums.raw, _mm256_set1_epi16(1))};
}

#else
#if HWY_TARGET == HWY_SCALAR

using Pair = std::array<std::int16_t, 2>;

HWY_INLINE IntegerVector products(IntegerVector weights, IntegerVector levels) {
  Pair pair{};
  for (std::size_t place = 0; place < kQuad; ++place) {
    pair[place / 2] += static_cast<std::uint8_t>(weights.raw >> 8 * place) *
                       static_cast<std::int8_t>(levels.raw >> 8 * place);
  }
  return hn::Set(kIntegers, std::bit_cast<std::int32_t>(pair));
}

HWY_INLINE IntegerVector add_pairs(IntegerVector a, IntegerVector b) {
  Pair sums = std::bit_cast<Pair>(a.raw);
  std::ranges::transform(sums, std::bit_cast<Pair>(b.raw), sums.begin(), std::plus());
  return hn::Set(kIntegers, std::bit_cast<std::int32_t>(sums));
}

#else

constexpr hn::Repartition<std::int16_t, Integers> kShorts;

HWY_INLINE IntegerVector products(IntegerVector weights, IntegerVector levels) {
  // A weight is below 128, so it may be read as signed.
  const auto odd = [](auto bytes)
                       HWY_ATTR { return hn::ShiftRight<8>(hn::BitCast(kShorts, bytes)); };
  const auto even = [&](auto bytes)
                        HWY_ATTR { return odd(hn::ShiftLeft<8>(hn::BitCast(kShorts, bytes))); };
  return hn::BitCast(
      kIntegers, hn::Add(hn::Mul(even(weights), even(levels)), hn::Mul(odd(weights), odd(levels))));
}

HWY_INLINE IntegerVector add_pairs(IntegerVector a, IntegerVector b) {
  return hn::BitCast(kIntegers, hn::Add(hn::BitCast(kShorts, a), hn::BitCast(kShorts, b)));
}

#endif

HWY_INLINE IntegerVector widened(IntegerVector sums) {
  return hn::Add(hn::ShiftRight<16>(hn::ShiftLeft<16>(sums)), hn::ShiftRight<16>(sums));
}

#endif

using Tile = IntegerVector[kTileRows][kTileVectors];

/// Adds to `totals` the products of a block of some tokens with that of some rows, `width` apart.
HWY_INLINE void add_block(const std::uint8_t* rows, std::size_t width, const QuantizedBlock& block,
                          std::size_t lane, Tile& totals) {
  Tile sums;
  for (auto& row : sums) {
    for (std::size_t x = 0; x < kTileVectors; ++x) {
      row[x] = hn::Load(kIntegers, &block.starts[lane + x * kStep]);
    }
  }

#if HWY_TARGET == HWY_AVX2
#pragma GCC unroll 16
#endif
  for (std::size_t quad = 0; quad < kBlock / kQuad; ++quad) {
    IntegerVector levels[kTileVectors];
    for (std::size_t x = 0; x < kTileVectors; ++x) {
      levels[x] = hn::Load(kIntegers, &block.quads[quad][lane + x * kStep]);
    }
    for (std::size_t y = 0; y < kTileRows; ++y) {
      std::int32_t weights = 0;
      std::memcpy(&weights, rows + y * width + quad * kQuad, kQuad);
      IntegerVector pairs[kTileVectors];
      for (std::size_t x = 0; x < kTileVectors; ++x) {
        pairs[x] = products(hn::Set(kIntegers, weights), levels[x]);
      }
      for (std::size_t x = 0; x < kTileVectors; ++x) {
        sums[y][x] = add_pairs(sums[y][x], pairs[x]);
      }
    }
  }

  for (std::size_t y = 0; y < kTileRows; ++y) {
    for (std::size_t x = 0; x < kTileVectors; ++x) {
      totals[y][x] = hn::Add(totals[y][x], widened(sums[y][x]));
    }
  }
}

/// Turns the integer sums of one output, for the tokens from `token` on, into its values. Merging
/// magnifies the least difference in rounding, so every way to the sums ends here.
HWY_INLINE void store_sums(const Linear& map, const QuantizedTokens& input, std::size_t row,
                           std::size_t token, IntegerVector sums, Result result, Tokens& output) {
  const std::size_t panel = token / kPanel;
  const std::size_t lane = token % kPanel;
  float* out = &output.panel(panel)[row][lane];
  const Vector scale = hn::Mul(all(map.scales[row]), load(&input.scales[panel][lane]));
  const Vector value = hn::MulAdd(hn::ConvertTo(kFloats, sums), scale, all(map.bias[row]));
  store(result == Result::kIsAdded ? hn::Add(load(out), value) : value, out);
}

}  // namespace

void store_all_sums(const Linear& map, const QuantizedTokens& input,
                    std::span<const std::int32_t> sums, Result result, Tokens& output) {
  const std::size_t tokens = input.panels() * kPanel;
  for (std::size_t first = 0; first < tokens; first += kPanel) {
    for (std::size_t row = 0; row < output.width(); ++row) {
      for (std::size_t token = first; token < first + kPanel; token += kStep) {
        const IntegerVector some = hn::LoadU(kIntegers, &sums[row * tokens + token]);
        store_sums(map, input, row, token, some, result, output);
      }
    }
  }
}

void apply_in_tiles(const Linear& map, const QuantizedTokens& input, Result result,
                    Tokens& output) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t width = input.width();
  const std::size_t tokens = input.panels() * kPanel;
  const std::size_t lines_a_block = (kTileRows * kTileLanes + tokens - 1) / tokens;

  // A few rows of weights stay in the first-level cache while all tokens pass. Meanwhile the next
  // rows are fetched, evenly, as they come from main memory.
  for (std::size_t first = 0; first < output.width(); first += kTileRows) {
    const std::uint8_t* rows = &map.levels[first * width];
    std::size_t fetched = kTileRows * width;

    for (std::size_t token = 0; token < tokens; token += kTileLanes) {
      const std::size_t panel = token / kPanel;
      const std::size_t lane = token % kPanel;

      Tile totals;
      for (auto& row : totals) {
        std::fill_n(row, kTileVectors, hn::Zero(kIntegers));
      }
      const QuantizedBlock* block = input.panel(panel);
      for (std::size_t start = 0; start < width; start += kBlock) {
        for (std::size_t line = 0; line < lines_a_block; ++line) {
          __builtin_prefetch(rows + fetched);
          fetched += kCacheLine;
        }
        add_block(rows + start, width, *block++, lane, totals);
      }

      for (std::size_t y = 0; y < kTileRows; ++y) {
        for (std::size_t x = 0; x < kTileVectors; ++x) {
          store_sums(map, input, first + y, token + x * kStep, totals[y][x], result, output);
        }
      }
    }
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(store_all_sums);
HWY_EXPORT(apply_in_tiles);

void apply_with_short_sums(const Linear& map, const QuantizedTokens& input, Result result,
                           Tokens& output) {
  HWY_DYNAMIC_DISPATCH(apply_in_tiles)(map, input, result, output);
}

ApplyLinear load_onednn() {
  static const auto* multiply =
      static_cast<const MultiplyLevels*>(find_in_module("onednn", "akin_onednn_2"));
  if (multiply == nullptr) {
    return nullptr;
  }
  return [](const Linear& map, const QuantizedTokens& input, Result result, Tokens& output) {
    HWY_DYNAMIC_DISPATCH(store_all_sums)(map, input, (*multiply)(map, input), result, output);
  };
}

ApplyLinear fastest_linear() {
#if HWY_ARCH_X86
  // With AVX2 alone oneDNN widens every product, and on Arm its int8 GEMM is reference code.
  if (__builtin_cpu_supports("avx512vnni") || !__builtin_cpu_supports("avx2")) {
    if (const ApplyLinear onednn = load_onednn()) {
      return onednn;
    }
  }
#endif
  return apply_with_short_sums;
}

}  // namespace sig
#endif
