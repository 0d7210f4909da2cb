#include "libsig/decode/inspect/jpeg_tables.hpp"

#include <numeric>
#include <utility>

#include "libsig/decode/jpeg/standard_steps.hpp"

namespace sig::inspection {
namespace {

/// For each step in a file, its place in a block.
constexpr std::array<std::uint8_t, 64> kZigzag = {
    0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
    41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
    30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

/// Whether libjpeg has `steps` at some quality.
bool is_standard_table(std::span<const std::uint64_t> steps, std::size_t slot) {
  for (int quality = 1; quality <= 100; ++quality) {
    const std::array<int, 64> standard = standard_steps(quality, slot > 0);
    const auto is_standard = [&](std::uint64_t step, std::uint8_t place) {
      return std::cmp_equal(step, standard[place]) ||
             (step == UINT8_MAX && standard[place] > UINT8_MAX);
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
