#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "libsig/decode/jpeg/reader.hpp"

// A JPEG scan is blocks, each a DC symbol and then AC symbols until 64 terms are accounted for.
// Finding where blocks start needs only each symbol's length and how many terms it covers. These
// tables give both for several symbols at a look-up, and say which table to use next, so that
// walking a scan takes no branch.

namespace sig {

/// Wider tables cover more symbols at a look-up, and lose as much by outgrowing the cache.
inline constexpr int kLookupBits = 11;

/// What three steps may take each, of the 57 bits that one load is sure to bring.
inline constexpr int kMostStepBits = 22;

/// At least the next 57 bits from `position`, in the top of the result.
inline std::uint64_t bits_at(const std::uint8_t* data, std::uint32_t position) {
  std::uint64_t word = 0;
  std::memcpy(&word, data + position / 8, sizeof word);
  if constexpr (std::endian::native == std::endian::little) {
    word = __builtin_bswap64(word);
  }
  return word << (position % 8);
}

/// The term that the top `size` bits stand for, modulo 2 to the 32. A value that starts with 0
/// stands for the negative of its complement.
inline std::uint32_t term_in(std::uint64_t bits, unsigned size) {
  const std::uint64_t negative = (bits >> 63) - 1;
  const std::uint64_t magnitude = (bits ^ negative) >> 1 >> (63 - size);
  return (magnitude ^ negative) - negative;
}

struct Step {
  /// Codes and values together. 0 in a table means: ask HuffmanCode::step().
  std::uint8_t bits = 0;
  /// Terms covered. The end of a block covers 64.
  std::uint8_t terms = 0;
};

using StepTable = std::array<Step, 1 << kLookupBits>;

class HuffmanCode {
 public:
  enum class Kind : std::uint8_t {
    kAc,
    kDc,
    /// In a progressive file's first scan, where a block is nothing else.
    kDcAlone,
  };

  struct Symbol {
    /// 0 when the bits start with no code.
    std::uint8_t length = 0;
    std::uint8_t value = 0;
  };

  /// Null for a table that libjpeg would refuse.
  static std::unique_ptr<HuffmanCode> make(const JHUFF_TBL& table, Kind kind);
  /// The same for one of libjpeg's tables, which may be missing.
  static std::unique_ptr<HuffmanCode> in(JHUFF_TBL* const* tables, int slot, Kind kind);

  /// The symbol at the top of `bits`.
  Symbol symbol(std::uint64_t bits) const {
    const Symbol known = short_symbols_[bits >> (64 - kLookupBits)];
    return known.length != 0 ? known : long_symbol(bits);
  }

  /// The step over that symbol. Has no bits when there is none.
  Step step(std::uint64_t bits) const { return step_over(symbol(bits)); }
  Step step_over(Symbol symbol) const;

  /// Steps over one symbol at a time.
  StepTable single_steps() const;

 private:
  static constexpr int kLongestCode = 16;

  Symbol long_symbol(std::uint64_t bits) const;

  Kind kind_ = Kind::kAc;
  std::array<Symbol, 1 << kLookupBits> short_symbols_{};
  /// By length: one more than the last code, and what takes a code to its place in `values_`.
  std::array<std::int32_t, kLongestCode + 1> code_limits_{};
  std::array<std::int32_t, kLongestCode + 1> value_offsets_{};
  std::array<std::uint8_t, 256> values_{};
};

/// A place in the walk: which block of the repeating unit, and how many of its terms are behind.
struct WalkState {
  static constexpr std::uint32_t kBlockStart = 1U << 31;

  const Step* steps = nullptr;
  /// Indexed by Step::terms.
  const WalkState* next = nullptr;
  const HuffmanCode* code = nullptr;
  /// kBlockStart if the step that led here ended a block, else 0.
  std::uint32_t mark = 0;
};

/// The states and tables for one scan.
class StepTables {
 public:
  /// For the scan whose header libjpeg has just read; `components` has, for each block of an MCU,
  /// its index in cur_comp_info. Null if a Huffman table is missing or wrong.
  static std::unique_ptr<StepTables> make(const jpeg_decompress_struct& info,
                                          std::span<const int> components);

  /// After how many blocks the sequence of tables repeats. Divides the blocks of an MCU.
  std::uint32_t period() const { return dc_codes_.size(); }

  /// The state at the start of every period.
  const WalkState* start() const { return &states_.back(); }

  /// One for each block of a period.
  std::span<const HuffmanCode* const> dc_codes() const { return dc_codes_; }

 private:
  /// For the blocks that use one pair of Huffman tables.
  struct Pair {
    int dc_slot = 0;
    int ac_slot = 0;
    std::unique_ptr<HuffmanCode> dc;
    std::unique_ptr<HuffmanCode> ac;
    StepTable first_steps;
    StepTable middle_steps;
    StepTable last_steps;
  };

  const Pair* pair_for(const jpeg_decompress_struct& info, const jpeg_component_info& component);
  void link_states(std::span<const Pair* const> blocks);

  std::vector<std::unique_ptr<Pair>> pairs_;
  std::vector<const HuffmanCode*> dc_codes_;
  std::vector<WalkState> states_;
};

}  // namespace sig
