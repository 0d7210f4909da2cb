#include "libsig/match/copies/find_copies.hpp"

#include <algorithm>

#include "libsig/match/copies/check.hpp"
#include "libsig/match/copies/placement.hpp"

namespace sig {

std::optional<CopyVerdict> check_copy(const CopySignature& example, const CopySignature& other) {
  const auto placement = copies::place({example.sketch, example.print}, other.sketch, other.print);
  if (!placement) {
    return std::nullopt;
  }
  return copies::check({example.sketch, example.print}, {other.sketch, other.print},
                       placement->to_other);
}

std::vector<Copy> find_copies(const CopyColumns& columns, const CopySignature& example,
                              std::size_t count, const RowSet& among) {
  const copies::Sought sought(example.sketch, example.print);
  std::vector<Row> rows;
  for (const auto& [row, match] : copies::scan_keys(columns.keys, sought.probes, among)) {
    if ((rows.empty() || rows.back() != row) && weigh_hit(sought, columns.sketches[row], match)) {
      rows.push_back(row);
    }
  }

  std::vector<Copy> found;
  std::optional<copies::Unpacked> unpacked;
  for (const Row row : rows) {
    if (const auto placement = place(sought, columns.sketches[row], columns.prints[row])) {
      if (!unpacked) {
        unpacked.emplace(example.sketch, example.print);
      }
      if (auto verdict = copies::check(*unpacked, {columns.sketches[row], columns.prints[row]},
                                       placement->to_other)) {
        found.push_back({row, std::move(*verdict)});
      }
    }
  }
  std::ranges::stable_sort(found, std::greater{},
                           [](const Copy& copy) { return copy.verdict.score; });
  found.resize(std::min(found.size(), count));
  return found;
}

}  // namespace sig
