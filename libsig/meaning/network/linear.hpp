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

/// Whichever suits this processor. Both compute the same integers.
ApplyLinear fastest_linear();

extern "C" [[gnu::visibility("default")]] const ApplyLinear akin_onednn_1;

}  // namespace sig
