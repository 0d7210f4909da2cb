#include "libsig/decode/jpeg/block_finder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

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

  bool is_done() const {
    return position >= stretch->end || stretch->blocks >= stretch->most_blocks;
  }
};

/// For a symbol that the tables do not hold.
[[gnu::noinline, gnu::cold]] Step long_step(const std::uint8_t* data, std::uint32_t position,
                                            const WalkState& state, Stretch& stretch) {
  const Step step = state.code->step(bits_at(data, position));
  if (step.bits != 0) {
    return step;
  }
  stretch.first_fault = std::min(stretch.first_fault, position);
  return {.bits = 1, .terms = 0};
}

/// The part of a lane that stays in registers.
struct Walker {
  std::uint32_t position;
  const WalkState* state;
  std::uint64_t bits;
};

HWY_INLINE void take_step(const std::uint8_t* data, Walker& walker, Lane& lane, std::size_t note) {
  const Step& known = walker.state->steps[walker.bits >> (64 - kLookupBits)];
  std::uint32_t length = known.bits;
  std::size_t terms = known.terms;
  walker.bits <<= length;
  if (length == 0) [[unlikely]] {
    const Step step = long_step(data, walker.position, *walker.state, *lane.stretch);
    length = step.bits;
    terms = step.terms;
    walker.bits = bits_at(data, walker.position + length);
  }

  walker.position += length;
  walker.state = walker.state->next + terms;
  lane.notes[note] = walker.position | walker.state->mark;
}

/// The lanes take turns step by step, so that a step's look-up is done when its turn comes again.
template <std::size_t... kLane>
HWY_NOINLINE void run_rounds(const std::uint8_t* data, Lane* lanes, std::size_t rounds,
                             std::index_sequence<kLane...> /*lanes*/) {
  std::array walkers = {Walker{lanes[kLane].position, lanes[kLane].state, 0}...};
  for (std::size_t note = 0; note < rounds * kStepsARound; note += kStepsARound) {
    ((walkers[kLane].bits = bits_at(data, walkers[kLane].position)), ...);
    (take_step(data, walkers[kLane], lanes[kLane], note), ...);
    (take_step(data, walkers[kLane], lanes[kLane], note + 1), ...);
    (take_step(data, walkers[kLane], lanes[kLane], note + 2), ...);
  }
  ((lanes[kLane].position = walkers[kLane].position), ...);
  ((lanes[kLane].state = walkers[kLane].state), ...);
}

template <std::size_t kCount = kLanes>
void run_busy_lanes(const std::uint8_t* data, std::span<Lane> busy, std::size_t rounds) {
  if (busy.size() == kCount) {
    run_rounds(data, busy.data(), rounds, std::make_index_sequence<kCount>());
  } else if constexpr (kCount > 1) {
    run_busy_lanes<kCount - 1>(data, busy, rounds);
  }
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
      rounds =
          std::min(rounds, (lane.stretch->end - lane.position) / kUsualRoundBits + kLeastRounds);
    }

    run_busy_lanes(data, std::span(lanes).first(busy), rounds);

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
