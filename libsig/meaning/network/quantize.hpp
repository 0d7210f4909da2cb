#pragma once

#include "libsig/meaning/network/tokens.hpp"

// Makes the input of a linear map. The step that comes before the map is done on the way.

namespace sig {

void quantize(const Tokens& tokens, QuantizedTokens& quantized);
void quantize_normalized(const Tokens& tokens, const LayerNorm& norm, QuantizedTokens& quantized);
void quantize_gelu(const Tokens& tokens, QuantizedTokens& quantized);

}  // namespace sig
