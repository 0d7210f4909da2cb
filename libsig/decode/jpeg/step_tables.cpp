#include "libsig/decode/jpeg/step_tables.hpp"

#include <algorithm>

namespace sig {
namespace {

constexpr int kBlockTerms = DCTSIZE2;

/// A block that has all its terms has no end symbol, so a step that joins symbols could run on
/// into the next block. So the symbols before a step's last cover at most this many terms, and
/// that close to the end of a block, steps are single.
constexpr int kMostJoinedTerms = 8;

/// The furthest that a step can reach: the end symbol, met at the last term.
constexpr int kStatesABlock = 2 * kBlockTerms;

/// Extends each of `firsts` by the AC symbols that follow it within the bits of its index.
StepTable join_steps(const StepTable& firsts, const StepTable& ac_steps, const HuffmanCode& ac) {
  StepTable joined = firsts;
  for (std::size_t index = 0; index < joined.size(); ++index) {
    Step& step = joined[index];
    while (step.bits != 0 && step.bits < kLookupBits && step.terms <= kMostJoinedTerms) {
      const std::size_t rest = (index << step.bits) % joined.size();
      const Step next = ac_steps[rest];
      if (next.bits == 0 || step.bits + next.bits > kMostStepBits ||
          step.bits + ac.symbol(rest << (64 - kLookupBits)).length > kLookupBits) {
        break;
      }
      step.bits += next.bits;
      step.terms = std::min(step.terms + next.terms, kBlockTerms);
    }
  }
  return joined;
}

}  // namespace

std::unique_ptr<HuffmanCode> HuffmanCode::in(JHUFF_TBL* const* tables, int slot, Kind kind) {
  const bool is_present = slot >= 0 && slot < NUM_HUFF_TBLS && tables[slot] != nullptr;
  return is_present ? make(*tables[slot], kind) : nullptr;
}

std::unique_ptr<HuffmanCode> HuffmanCode::make(const JHUFF_TBL& table, Kind kind) {
  auto result = std::make_unique<HuffmanCode>();
  result->kind_ = kind;
  std::ranges::copy(table.huffval, result->values_.begin());

  int code = 0;
  int index = 0;
  for (int length = 1; length <= kLongestCode; ++length, code *= 2) {
    // No code is all ones, which is what lets ones pad the end of an interval.
    const int count = table.bits[length];
    if (code + count >= 1 << length || index + count > std::ssize(result->values_)) {
      return nullptr;
    }
    result->value_offsets_[length] = index - code;
    result->code_limits_[length] = code + count;

    for (const int end = index + count; index < end; ++index, ++code) {
      const Symbol symbol{static_cast<std::uint8_t>(length), table.huffval[index]};
      if (kind != Kind::kAc && symbol.value > 15) {
        return nullptr;
      }
      if (const int spare = kLookupBits - length; spare >= 0) {
        std::fill_n(&result->short_symbols_[code << spare], 1 << spare, symbol);
      }
    }
  }
  return result;
}

HuffmanCode::Symbol HuffmanCode::long_symbol(std::uint64_t bits) const {
  for (std::uint8_t length = kLookupBits + 1; length <= kLongestCode; ++length) {
    const auto code = static_cast<std::int32_t>(bits >> (64 - length));
    if (code < code_limits_[length]) {
      return {length, values_[code + value_offsets_[length]]};
    }
  }
  return {};
}

Step HuffmanCode::step_over(Symbol symbol) const {
  if (symbol.length == 0) {
    return {};
  }

  // An AC symbol is a run of zeros and the size of the term after them. With no size, it is
  // sixteen zeros or else the end of the block.
  const int zeros = symbol.value / 16;
  const int size = symbol.value % 16;
  const bool ends_block =
      kind_ == Kind::kDcAlone || (kind_ == Kind::kAc && size == 0 && zeros != 15);
  return {static_cast<std::uint8_t>(symbol.length + size),
          static_cast<std::uint8_t>(ends_block ? kBlockTerms : zeros + 1)};
}

StepTable HuffmanCode::single_steps() const {
  StepTable steps;
  std::ranges::transform(short_symbols_, steps.begin(), [this](Symbol symbol) {
    const Step step = step_over(symbol);
    return step.bits <= kMostStepBits ? step : Step{};
  });
  return steps;
}

std::unique_ptr<StepTables> StepTables::make(const jpeg_decompress_struct& info,
                                             std::span<const int> components) {
  auto tables = std::make_unique<StepTables>();
  std::vector<const Pair*> blocks;
  for (const int component : components) {
    blocks.push_back(tables->pair_for(info, *info.cur_comp_info[component]));
    if (blocks.back() == nullptr) {
      return nullptr;
    }
  }

  // Where blocks share tables, a walk cannot tell them apart, and has no need to.
  std::size_t period = 1;
  while (blocks.size() % period != 0 ||
         !std::equal(blocks.begin() + period, blocks.end(), blocks.begin())) {
    ++period;
  }
  tables->link_states(std::span(blocks).first(period));
  return tables;
}

const StepTables::Pair* StepTables::pair_for(const jpeg_decompress_struct& info,
                                             const jpeg_component_info& component) {
  for (const auto& known : pairs_) {
    if (known->dc_slot == component.dc_tbl_no && known->ac_slot == component.ac_tbl_no) {
      return known.get();
    }
  }

  using enum HuffmanCode::Kind;
  const bool has_ac = info.progressive_mode == 0;
  Pair& pair = *pairs_.emplace_back(std::make_unique<Pair>());
  pair.dc_slot = component.dc_tbl_no;
  pair.ac_slot = component.ac_tbl_no;
  pair.dc = HuffmanCode::in(info.dc_huff_tbl_ptrs, pair.dc_slot, has_ac ? kDc : kDcAlone);
  pair.ac = has_ac ? HuffmanCode::in(info.ac_huff_tbl_ptrs, pair.ac_slot, kAc) : nullptr;
  if (!pair.dc || (has_ac && !pair.ac)) {
    return nullptr;
  }

  pair.first_steps = pair.dc->single_steps();
  if (has_ac) {
    pair.last_steps = pair.ac->single_steps();
    pair.middle_steps = join_steps(pair.last_steps, pair.last_steps, *pair.ac);
    pair.first_steps = join_steps(pair.first_steps, pair.last_steps, *pair.ac);
  }
  return &pair;
}

void StepTables::link_states(std::span<const Pair* const> blocks) {
  states_.resize(blocks.size() * kStatesABlock);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const Pair& pair = *blocks[block];
    dc_codes_.push_back(pair.dc.get());

    WalkState* row = &states_[block * kStatesABlock];
    row[0] = {pair.first_steps.data(), row, pair.dc.get(), 0};
    for (int terms = 1; terms < kBlockTerms; ++terms) {
      const bool may_join = terms + kMostJoinedTerms < kBlockTerms;
      row[terms] = {(may_join ? pair.middle_steps : pair.last_steps).data(), row + terms,
                    pair.ac.get(), 0};
    }

    // Every step past the last term of the block before leads to the start of this one.
    const std::size_t before = (block + blocks.size() - 1) % blocks.size();
    std::fill_n(&states_[before * kStatesABlock + kBlockTerms], kStatesABlock - kBlockTerms,
                WalkState{pair.first_steps.data(), row, pair.dc.get(), WalkState::kBlockStart});
  }
}

}  // namespace sig
