#pragma once

#include <cstdint>
#include <span>

#include "libsig/decode/jpeg/step_tables.hpp"

namespace sig {

/// A part of a scan that is walked on its own. Positions count bits.
struct Stretch {
  /// A walk stores this many positions more than `most_blocks`, at worst.
  static constexpr std::uint32_t kSpareRoom = 256;

  /// Taken to be the start of a period of blocks.
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  std::uint32_t most_blocks = 0;
  /// Room for the result: where each block starts, and then where the last one ends.
  std::uint32_t* positions = nullptr;

  /// Result: the blocks, in whole periods, that end by `end`.
  std::uint32_t blocks = 0;
  /// Result: the first place where the bits were no code. The walk goes on a bit later.
  std::uint32_t first_fault = UINT32_MAX;

  std::uint32_t reached() const { return positions[blocks]; }
};

/// How far past the end of a stretch a walk may read.
inline constexpr std::size_t kOverrunBytes = 1024;

/// Finds the blocks in each stretch of `data`.
///
/// One walk is slow, because each step waits for the look-up before it. So several stretches are
/// walked side by side, and the processor overlaps their steps.
void find_blocks(const std::uint8_t* data, const StepTables& tables, std::span<Stretch> stretches);

/// How many stretches find_blocks() walks at once: as many as fit the registers of x86-64.
inline constexpr std::uint32_t kLanes = 4;

}  // namespace sig
