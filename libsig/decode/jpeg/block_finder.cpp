#include "libsig/decode/jpeg/block_finder.hpp"

#include <algorithm>
#include <array>

namespace sig {
namespace {

constexpr int kStepsALoad = 3;
static_assert((kStepsALoad - 1) * kMostStepBits + kLookupBits <= 57);
static_assert(kStepsALoad < Stretch::kSpareRoom);

/// A walk in progress.
struct Lane {
  std::uint32_t position = 0;
  std::uint32_t end = 0;
  const WalkState* state = nullptr;
  /// Where the end of the current block goes.
  std::uint32_t* output = nullptr;
  const std::uint32_t* output_end = nullptr;
  Stretch* stretch = nullptr;
};

Lane start_lane(Stretch& stretch, const StepTables& tables) {
  stretch.positions[0] = stretch.start;
  stretch.first_fault = UINT32_MAX;
  return {stretch.start,
          stretch.end,
          tables.start(),
          stretch.positions + 1,
          stretch.positions + 1 + stretch.most_blocks,
          &stretch};
}

void finish_lane(const Lane& lane, const StepTables& tables) {
  Stretch& stretch = *lane.stretch;
  stretch.blocks = lane.output - stretch.positions - 1;
  while (stretch.blocks > 0 && stretch.reached() > stretch.end) {
    --stretch.blocks;
  }
  stretch.blocks -= stretch.blocks % tables.period();
}

/// For a symbol that the tables do not hold.
[[gnu::noinline]] void take_long_step(const std::uint8_t* data, Lane& lane) {
  const Step step = lane.state->code->step(bits_at(data, lane.position));
  if (step.bits == 0) {
    lane.stretch->first_fault = std::min(lane.stretch->first_fault, lane.position);
    ++lane.position;
    return;
  }

  lane.position += step.bits;
  lane.state = lane.state->next + step.terms;
  *lane.output = lane.position;
  lane.output += lane.state->starts_block;
}

/// Returns whether the lane has more to do.
inline bool take_steps(const std::uint8_t* data, Lane& lane) {
  std::uint32_t position = lane.position;
  const WalkState* state = lane.state;
  std::uint32_t* output = lane.output;
  std::uint64_t bits = bits_at(data, position);

  bool is_long = false;
  for (int count = 0; count < kStepsALoad; ++count) {
    const Step step = state->steps[bits >> (64 - kLookupBits)];
    if (step.bits == 0) [[unlikely]] {
      is_long = true;
      break;
    }
    bits <<= step.bits;
    position += step.bits;
    state = state->next + step.terms;

    // Always stored, but kept only at the end of a block, which no processor could predict.
    *output = position;
    output += state->starts_block;
  }

  lane.position = position;
  lane.state = state;
  lane.output = output;
  if (is_long) {
    take_long_step(data, lane);
  }
  return lane.position < lane.end && lane.output < lane.output_end;
}

}  // namespace

void find_blocks(const std::uint8_t* data, const StepTables& tables, std::span<Stretch> stretches) {
  std::array<Lane, kLanes> lanes;
  auto waiting = stretches.begin();
  auto busy_end = lanes.begin();
  while (busy_end != lanes.end() && waiting != stretches.end()) {
    *busy_end++ = start_lane(*waiting++, tables);
  }

  while (busy_end != lanes.begin()) {
    for (auto lane = lanes.begin(); lane < busy_end; ++lane) {
      if (!take_steps(data, *lane)) [[unlikely]] {
        finish_lane(*lane, tables);
        *lane = waiting != stretches.end() ? start_lane(*waiting++, tables) : *--busy_end;
      }
    }
  }
}

}  // namespace sig
