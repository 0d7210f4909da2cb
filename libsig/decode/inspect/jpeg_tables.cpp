#include "libsig/decode/inspect/jpeg_tables.hpp"

#include <numeric>

namespace sig::inspection {
namespace {

/// The examples of the standard's Annex K for brightness and colour, in zigzag order. What is left
/// out of the second is 99.
constexpr std::array<std::array<std::uint8_t, 64>, 2> kExampleTables = {{
    {16, 11, 12,  14,  12,  10, 16, 14,  13,  14,  18,  17,  16, 19,  24,  40,
     26, 24, 22,  22,  24,  49, 35, 37,  29,  40,  58,  51,  61, 60,  57,  51,
     56, 55, 64,  72,  92,  78, 64, 68,  87,  69,  55,  56,  80, 109, 81,  87,
     95, 98, 103, 104, 103, 62, 77, 113, 121, 112, 100, 120, 92, 101, 103, 99},
    {17, 18, 18, 24, 21, 24, 47, 26, 26, 47, 99, 66, 56, 66},
}};

/// Whether libjpeg scales that example to `steps` at some quality.
bool is_standard_table(std::span<const std::uint64_t> steps, std::size_t slot) {
  for (int quality = 1; quality <= 100; ++quality) {
    const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    const auto is_scaled = [&](std::uint64_t step, int example) {
      const std::uint64_t scaled =
          std::max(((example == 0 ? 99 : example) * percent + 50) / 100, 1);
      return step == scaled || (step == UINT8_MAX && scaled > UINT8_MAX);
    };
    if (std::ranges::equal(steps, kExampleTables[std::min<std::size_t>(slot, 1)], is_scaled)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void JpegTables::read_quantizers(Fields tables) {
  while (!tables.rest.empty()) {
    const std::uint64_t header = tables.number(1);
    std::array<std::uint64_t, 64> steps{};
    std::ranges::generate(steps, [&] { return tables.number(header >> 4 == 0 ? 1 : 2); });
    // After one that is not, no more need be tried.
    const bool may_be = standard_tables_ == tables_++;
    standard_tables_ += may_be && is_standard_table(steps, header & 15) ? 1 : 0;
  }
}

/// A code of all zeros stands for the first symbol.
void JpegTables::read_codes(Fields tables) {
  while (!tables.rest.empty()) {
    const std::uint64_t header = tables.number(1);
    const std::span<const std::uint8_t> counts = unsigned_bytes(tables.take(16));
    const std::string_view symbols = tables.take(std::accumulate(counts.begin(), counts.end(), 0));
    if (header >> 4 == 1) {
      zeros_are_terms_[header & 15] = !symbols.empty() && (symbols.front() & 15) != 0;
    }
  }
}

bool JpegTables::rules_out_zeros(Fields header) const {
  bool has_such_code = false;
  for (std::uint64_t components = header.number(1); components > 0; --components) {
    has_such_code |= zeros_are_terms_[header.number(2) & 15];
  }
  const std::uint64_t last_term = header.number(2) & 0xFF;
  const bool is_refinement = header.number(1) >> 4 != 0;
  return has_such_code && last_term > 0 && !is_refinement;
}

}  // namespace sig::inspection
