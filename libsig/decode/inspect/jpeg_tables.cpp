#include "libsig/decode/inspect/jpeg_tables.hpp"

#include <numeric>
#include <utility>

#include "libsig/decode/jpeg/standard_steps.hpp"

namespace sig::inspection {
namespace {

/// Whether libjpeg has `steps` at some quality.
bool is_standard_table(std::span<const std::uint64_t> steps, std::size_t slot) {
  for (int quality = 1; quality <= 100; ++quality) {
    const auto is_standard = [&](std::uint64_t step, std::uint8_t place) {
      const int standard = standard_step(quality, slot > 0, place);
      return std::cmp_equal(step, standard) || (step == UINT8_MAX && standard > UINT8_MAX);
    };
    if (std::ranges::equal(steps, kZigzag, is_standard)) {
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
