#include "libsig/match/copies/groups/template_set.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "libsig/match/copies/check/quantile.hpp"

namespace sig::copies {
namespace {

// The cosine between the residual hashes of copies is seldom under 0.7. Unrelated ones stay within
// 0.2.
constexpr float kLeastLikeness = 0.3F;
// A copy's residual hash is nearly always the nearest. The other tries are for pages one digit
// away.
constexpr int kRefusals = 3;
// Among so few, trying all costs little, and also finds copies that are too unlike the reference
// to leave a steady hash.
constexpr std::size_t kFewMembers = 12;

float dot(const ResidualHash& a, const ResidualHash& b) {
  return static_cast<float>(std::inner_product(a.begin(), a.end(), b.begin(), 0));
}

/// What only the reference has is in nearly every hash, and would make them all alike.
void subtract_median_hash(std::map<Row, Findings>& by_row) {
  for (std::size_t at = 0; at < std::tuple_size_v<ResidualHash>; ++at) {
    std::vector<float> values;
    values.reserve(by_row.size());
    for (const auto& [row, found] : by_row) {
      values.push_back(found.trace[at]);
    }
    const float median = quantile(std::move(values), 0.5F);
    for (auto& [row, found] : by_row) {
      found.trace[at] = static_cast<std::int8_t>((found.trace[at] - median) / 2);
    }
  }
}

}  // namespace

TemplateSet::TemplateSet(Row reference, std::span<const Copy> related,
                         const FullSizeCheck& check_files, const ThreadPool& pool) {
  std::vector<Findings> findings(related.size());
  pool.for_each(related.size(), [&](std::size_t at) {
    if (const std::optional<Doubt>& doubt = related[at].verdict.doubt) {
      findings[at] =
          check_files(related[at].row, *doubt).value_or(Findings{.is_same = doubt->is_slight});
    }
  });

  std::map<Row, Findings> by_row{{reference, {.is_same = true}}};
  for (std::size_t at = 0; at < related.size(); ++at) {
    if (related[at].verdict.doubt) {
      by_row.emplace(related[at].row, findings[at]);
    }
  }
  // An empty hash says nothing, but that the picture is as near the reference as its copies are.
  for (auto& [row, found] : by_row) {
    found.is_same |= found.trace == ResidualHash{};
  }
  subtract_median_hash(by_row);
  for (const auto& [row, found] : by_row) {
    rows_.push_back(row);
    members_.push_back({found, std::sqrt(dot(found.trace, found.trace) + 1)});
  }
}

float TemplateSet::likeness(const Member& a, const Member& b) {
  const float cosine = dot(a.findings.trace, b.findings.trace) / (a.length * b.length);
  // What a copy of the reference leaves is only noise.
  return a.findings.is_same && b.findings.is_same ? 1 + cosine / 2 : cosine;
}

void TemplateSet::offer(Row row, const std::function<bool(Row)>& is_open,
                        const std::function<bool(Row)>& accept) const {
  const Member& own = members_[std::ranges::lower_bound(rows_, row) - rows_.begin()];
  const bool is_small = rows_.size() <= kFewMembers;
  std::vector<std::pair<float, Row>> nearest;
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    if (rows_[at] != row && is_open(rows_[at])) {
      if (const float like = likeness(own, members_[at]); is_small || like > kLeastLikeness) {
        nearest.emplace_back(-like, rows_[at]);
      }
    }
  }

  std::ranges::make_heap(nearest, std::greater());
  for (int refused = 0; (is_small || refused < kRefusals) && !nearest.empty(); nearest.pop_back()) {
    std::ranges::pop_heap(nearest, std::greater());
    refused = accept(nearest.back().second) ? 0 : refused + 1;
  }
}

}  // namespace sig::copies
