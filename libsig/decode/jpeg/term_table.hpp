#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "libsig/decode/jpeg/step_tables.hpp"

namespace sig {

/// What the next kLookupBits bits of a block stand for: an AC symbol whose code lies within them,
/// and perhaps a whole one before that. A symbol with no value stands for a zero, where the block
/// has one anyway.
struct TermPair {
  /// The value of the second, from the bits that the pair starts with.
  std::int16_t second_value(std::uint64_t from) const {
    const std::uint32_t value = from >> (64 - bits) & second_mask;
    return static_cast<std::int16_t>(value -
                                     (second_mask & -std::uint32_t{2 * value < second_mask}));
  }

  std::uint8_t bits = 0;
  /// How far after the last term each of the two lies: one place if there is only the second, and
  /// past any block if not even that one's code fits.
  std::uint8_t first = 0;
  std::uint8_t second = UINT8_MAX;
  /// As Step has it, for both.
  std::uint8_t terms = 0;
  std::int16_t first_value = 0;
  std::uint16_t second_mask = 0;
};

/// A Huffman code of AC terms, with its pairs.
struct TermTable {
  /// Null for one of libjpeg's tables that is missing or wrong. Most files have the standard's two
  /// tables, so a thread keeps the last few that it made.
  static std::shared_ptr<const TermTable> in(JHUFF_TBL* const* tables, int slot);

  std::unique_ptr<HuffmanCode> code;
  std::array<TermPair, 1 << kLookupBits> pairs;
};

}  // namespace sig
