#include "libsig/decode/jpeg/block_finder.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/decode/jpeg/block_finder.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::uint32_t kStepsARound = 3;
static_assert((kStepsARound - 1) * kMostStepBits + kLookupBits <= 57);

/// Lanes run this many rounds at most between looks at whether they are done.
constexpr std::uint32_t kMostRounds = 64;

/// A code of 16 bits and a value of 15, at every step.
constexpr std::uint32_t kMostRoundBits = kStepsARound * 31;
/// Lanes are looked at about when the first should be done, but not much more often.
constexpr std::uint32_t kUsualRoundBits = 32;
constexpr std::uint32_t kLeastRounds = 4;

constexpr std::size_t kMostNotes = kMostRounds * kStepsARound;
constexpr std::size_t kNotesAWord = 64;

static_assert(kMostRounds * kMostRoundBits / 8 + sizeof(std::uint64_t) <= kOverrunBytes);
static_assert(kMostNotes % kNotesAWord == 0 && kMostNotes < Stretch::kSpareRoom);

/// A walk in progress.
struct Lane {
  std::uint32_t position = 0;
  const WalkState* state = nullptr;
  Stretch* stretch = nullptr;

  /// The position after each step, with WalkState::mark. Noting every step, and sifting later,
  /// needs no branch and no store whose address depends on a step. Processors that are hardened
  /// against speculation make all later loads wait for such a store.
  std::array<std::uint32_t, kMostNotes> notes{};

  void start(Stretch& next, const StepTables& tables) {
    next.positions[0] = next.start;
    next.blocks = 0;
    next.first_fault = UINT32_MAX;
    position = next.start;
    state = tables.start();
    stretch = &next;
  }

  bool is_done() const { return position >= stretch->end || stretch->blocks >= stretch->most_blocks; }
};

/// For a symbol that the tables do not hold.
[[gnu::noinline, gnu::cold]] Step long_step(const std::uint8_t* data, std::uint32_t position, const WalkState& state, Stretch& stretch) {
  const Step step = state.code->step(bits_at(data, position));
  if (step.bits != 0) {
    return step;
  }
  stretch.first_fault = std::min(stretch.first_fault, position);
  return {.bits = 1, .terms = 0};
}

HWY_INLINE void run_round(const std::uint8_t* data, Lane& lane, std::size_t round) {
  std::uint32_t position = lane.position;
  const WalkState* state = lane.state;
  std::uint64_t bits = bits_at(data, position);

  for (std::size_t index = 0; index < kStepsARound; ++index) {
    const Step& known = state->steps[bits >> (64 - kLookupBits)];
    std::uint32_t length = known.bits;
    std::size_t terms = known.terms;
    bits <<= length;
    if (length == 0) [[unlikely]] {
      const Step step = long_step(data, position, *state, *lane.stretch);
      length = step.bits;
      terms = step.terms;
      bits = bits_at(data, position + length);
    }

    position += length;
    state = state->next + terms;
    lane.notes[round * kStepsARound + index] = position | state->mark;
  }

  lane.position = position;
  lane.state = state;
}

/// A bit for each of kNotesAWord notes: whether it is marked.
HWY_INLINE std::uint64_t marks_in(const std::uint32_t* notes) {
  const hn::CappedTag<std::uint32_t, 8> words;
  const auto mark = hn::Set(words, WalkState::kBlockStart);
  std::uint64_t marks = 0;
  for (std::size_t index = 0; index < kNotesAWord; index += hn::Lanes(words)) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(words, hn::TestBit(hn::LoadU(words, notes + index), mark), bits.data());
    marks |= std::uint64_t{bits[0]} << index;
  }
  return marks;
}

/// Moves the ends of blocks from the first `count` notes to the stretch.
void sift_notes(Lane& lane, std::size_t count) {
  Stretch& stretch = *lane.stretch;
  std::uint32_t* output = stretch.positions + 1 + stretch.blocks;
  for (std::size_t first = 0; first < count; first += kNotesAWord) {
    const std::uint64_t wanted = UINT64_MAX >> (kNotesAWord - std::min(count - first, kNotesAWord));
    for (auto marks = marks_in(&lane.notes[first]) & wanted; marks != 0; marks &= marks - 1) {
      *output++ = lane.notes[first + std::countr_zero(marks)] - WalkState::kBlockStart;
    }
  }
  stretch.blocks = output - stretch.positions - 1;
}

void drop_overrun(Stretch& stretch, std::uint32_t period) {
  while (stretch.reached() > stretch.end && stretch.blocks > 0) {
    --stretch.blocks;
  }
  stretch.blocks -= stretch.blocks % period;
}

}  // namespace

void find_blocks(const std::uint8_t* data, const StepTables& tables, std::span<Stretch> stretches) {
  std::array<Lane, kLanes> lanes;
  auto waiting = stretches.begin();
  std::size_t busy = 0;
  while (busy < lanes.size() && waiting != stretches.end()) {
    lanes[busy++].start(*waiting++, tables);
  }

  while (busy > 0) {
    std::uint32_t rounds = kMostRounds;
    for (const Lane& lane : std::span(lanes).first(busy)) {
      rounds = std::min(rounds, (lane.stretch->end - lane.position) / kUsualRoundBits + kLeastRounds);
    }

    for (std::size_t round = 0; round < rounds; ++round) {
      for (Lane& lane : std::span(lanes).first(busy)) {
        run_round(data, lane, round);
      }
    }

    for (std::size_t index = busy; index-- > 0;) {
      Lane& lane = lanes[index];
      sift_notes(lane, rounds * kStepsARound);
      if (!lane.is_done()) {
        continue;
      }
      drop_overrun(*lane.stretch, tables.period());
      if (waiting != stretches.end()) {
        lane.start(*waiting++, tables);
      } else {
        lane = lanes[--busy];
      }
    }
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(find_blocks);

void find_blocks(const std::uint8_t* data, const StepTables& tables, std::span<Stretch> stretches) {
  HWY_DYNAMIC_DISPATCH(find_blocks)(data, tables, stretches);
}

}  // namespace sig
#endif
