#pragma once

#include <cstdint>

#include "libsig/meaning/network/tokens.hpp"

namespace sig {

enum class Result : std::uint8_t { kReplaces, kIsAdded };

/// Applies `map` to each token of `input`. `output` has the result's shape already.
using ApplyLinear = void (*)(const Linear& map, const QuantizedTokens& input, Result result,
                             Tokens& output);

/// With sums of 16 bits, which quantization.hpp makes exact.
void apply_with_short_sums(const Linear& map, const QuantizedTokens& input, Result result,
                           Tokens& output);

/// With oneDNN, which is in a module of its own as it is slow to load. Null if it does not load.
ApplyLinear load_onednn();

/// Whichever suits this processor. Both give the very same result.
ApplyLinear fastest_linear();

/// The integer sums: for each output, those of every lane of `input`. Valid until the next call.
using MultiplyLevels = std::span<const std::int32_t> (*)(const Linear& map,
                                                         const QuantizedTokens& input);

extern "C" [[gnu::visibility("default")]] const MultiplyLevels akin_onednn_2;

}  // namespace sig
