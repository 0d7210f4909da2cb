#include "libsig/match/copies/inquiry.hpp"

#include <algorithm>
#include <set>

#include "libsig/match/copies/check.hpp"

namespace sig {
namespace {

// Once a closer look has refuted a copy, this many more prints are ranked, in about half a second,
constexpr std::size_t kRankedPrints = 4000;
// and the nearest are looked at until so many in a row have failed, which takes a second or two.
constexpr std::size_t kFailedLooks = 64;

/// Moves the true ones of `copies` to `sure`, a few at once, until that has `count` or `patience`
/// have failed in a row. Then only those that need no look are taken. Gives the rows that it tried.
std::set<Row> take_sure(std::vector<Copy>& copies, std::size_t count, std::size_t patience,
                        const LookAtRow& look, std::vector<Copy>& sure) {
  const Crew crew;
  std::set<Row> tried;
  std::size_t failed = 0;
  for (std::span rest(copies); !rest.empty() && sure.size() < count;) {
    const bool looks = failed < patience && rest.front().verdict.doubt;
    const auto batch = rest.first(
        looks ? std::min<std::size_t>({crew.threads, rest.size(), count - sure.size()}) : 1);
    rest = rest.subspan(batch.size());
    if (!looks && batch.front().verdict.doubt) {
      continue;
    }

    std::vector<std::uint8_t> holds(batch.size());
    crew.for_each(batch.size(), [&](std::size_t at) {
      holds[at] = static_cast<std::uint8_t>(settle(batch[at], look));
    });
    for (std::size_t at = 0; at < batch.size(); ++at) {
      tried.insert(batch[at].row);
      if (holds[at] != 0) {
        sure.push_back(std::move(batch[at]));
      }
      if (looks && failed < patience) {
        failed = holds[at] != 0 ? 0 : failed + 1;
      }
    }
  }
  return tried;
}

}  // namespace

bool settle(Copy& copy, const LookAtRow& look) {
  CopyVerdict& verdict = copy.verdict;
  if (verdict.is_near_miss || !verdict.doubt) {
    return !verdict.is_near_miss;
  }
  const Findings findings =
      look(copy.row, *verdict.doubt).value_or(Findings{.is_same = verdict.doubt->is_slight});
  if (!findings.is_same) {
    return false;
  }
  if (findings.marked != 0) {
    copies::note_mark(verdict, findings.marked > 0);
  }
  verdict.doubt.reset();
  return true;
}

std::optional<Copy> check_sure_copy(const CopySignature& example, const CopySignature& other,
                                    Row row, const LookAtRow& look) {
  std::optional<CopyVerdict> verdict = check_copy(example, other);
  if (!verdict) {
    return std::nullopt;
  }
  Copy copy{row, std::move(*verdict)};
  return settle(copy, look) ? std::optional(std::move(copy)) : std::nullopt;
}

std::vector<Copy> find_sure_copies(const CopyColumns& columns, const CopySignature& example,
                                   std::size_t count, const RowSet& among, const LookAtRow& look) {
  std::vector<Copy> found = find_copies(columns, example, count, among);
  if (std::ranges::none_of(found,
                           [](const Copy& copy) { return copy.verdict.doubt.has_value(); })) {
    return found;
  }

  std::vector<Copy> sure;
  const std::set<Row> tried = take_sure(found, count, 1, look, sure);
  if (sure.size() < found.size()) {
    if (found.size() == count) {
      found = find_copies(columns, example, count + kRankedPrints, among);
    }
    std::erase_if(found, [&](const Copy& copy) { return tried.contains(copy.row); });
    std::ranges::stable_sort(found, {}, [](const Copy& copy) { return copy.verdict.gap; });
    take_sure(found, count, kFailedLooks, look, sure);
  }
  std::ranges::stable_sort(sure, std::greater(),
                           [](const Copy& copy) { return copy.verdict.score; });
  return sure;
}

}  // namespace sig
