// All use of oneDNN. Its GEMM call is the same in versions 2 and 3, and reads plain rows of
// weights, so the pack depends on neither its version nor the processor.

#include <omp.h>

#include <oneapi/dnnl/dnnl.hpp>

#include "libsig/meaning/network/linear.hpp"

namespace sig {
namespace {

/// The levels of each lane's token, one token after another.
void unpack(const QuantizedTokens& input, std::vector<std::int32_t>& rows) {
  const std::size_t quads = input.width() / kQuad;
  rows.resize(input.panels() * kPanel * quads);
  std::int32_t* out = rows.data();
  for (std::size_t token = 0; token < input.panels() * kPanel; ++token) {
    for (const auto& block : std::span(input.panel(token / kPanel), input.width() / kBlock)) {
      for (const auto& quad : block.quads) {
        *out++ = quad[token % kPanel];
      }
    }
  }
}

std::span<const std::int32_t> multiply(const Linear& map, const QuantizedTokens& input) {
  // Kept, since fresh pages would cost more than the rest of this function.
  thread_local std::vector<std::int32_t> levels;
  thread_local std::vector<std::int32_t> sums;

  const auto width = static_cast<dnnl_dim_t>(input.width());
  const auto outputs = static_cast<dnnl_dim_t>(map.scales.size());
  const auto tokens = static_cast<dnnl_dim_t>(input.panels() * kPanel);
  unpack(input, levels);
  sums.resize(std::max<std::size_t>(sums.size(), outputs * tokens));

  omp_set_num_threads(1);
  const std::int32_t no_offset = 0;
  dnnl::error::wrap_c_api(
      dnnl_gemm_u8s8s32('N', 'T', 'F', outputs, tokens, width, 1, map.levels.data(), width,
                        kWeightOffset, reinterpret_cast<const std::int8_t*>(levels.data()), width,
                        0, 0, sums.data(), tokens, &no_offset),
      "oneDNN cannot multiply");
  return std::span(sums).first(outputs * tokens);
}

}  // namespace

const MultiplyLevels akin_onednn_2 = multiply;

}  // namespace sig
