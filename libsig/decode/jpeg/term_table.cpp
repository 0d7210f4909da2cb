#include "libsig/decode/jpeg/term_table.hpp"

#include <algorithm>
#include <deque>

namespace sig {
namespace {

constexpr std::size_t kTablesKept = 4;

/// The symbol at the top of `bits` alone, if its code is no longer than `longest`.
TermPair lone_term(const HuffmanCode& code, std::uint64_t bits, int longest) {
  const HuffmanCode::Symbol symbol = code.symbol(bits);
  if (symbol.length == 0 || symbol.length > longest) {
    return {};
  }
  const Step step = code.step_over(symbol);
  const std::uint8_t place = step.terms == DCTSIZE2 ? 1 : step.terms;
  return {step.bits,  place, place,
          step.terms, 0,     static_cast<std::uint16_t>((1 << symbol.value % 16) - 1)};
}

TermPair pair_at(const HuffmanCode& code, std::uint64_t bits) {
  const TermPair first = lone_term(code, bits, kLookupBits);
  TermPair pair = lone_term(code, bits << first.bits, kLookupBits - first.bits);
  if (first.bits == 0 || first.terms == DCTSIZE2 || pair.bits == 0) {
    return first;
  }
  pair.bits += first.bits;
  pair.first = first.first;
  pair.second += first.terms;
  pair.terms += first.terms;
  pair.first_value = first.second_value(bits);
  return pair;
}

}  // namespace

std::shared_ptr<const TermTable> TermTable::in(JHUFF_TBL* const* tables, int slot) {
  if (slot < 0 || slot >= NUM_HUFF_TBLS || tables[slot] == nullptr) {
    return nullptr;
  }
  const JHUFF_TBL& wanted = *tables[slot];
  thread_local std::deque<std::pair<JHUFF_TBL, std::shared_ptr<const TermTable>>> kept;
  for (const auto& [known, table] : kept) {
    if (std::ranges::equal(known.bits, wanted.bits) &&
        std::ranges::equal(known.huffval, wanted.huffval)) {
      return table;
    }
  }

  const auto table = std::make_shared<TermTable>();
  table->code = HuffmanCode::make(wanted, HuffmanCode::Kind::kAc);
  if (!table->code) {
    return nullptr;
  }
  for (std::uint64_t index = 0; index < table->pairs.size(); ++index) {
    table->pairs[index] = pair_at(*table->code, index << (64 - kLookupBits));
  }
  kept.emplace_front(wanted, table);
  kept.resize(std::min(kept.size(), kTablesKept));
  return table;
}

}  // namespace sig
