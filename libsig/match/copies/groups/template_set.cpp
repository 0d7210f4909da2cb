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
// Pages that differ from the reference in nothing but text leave all but equal hashes, if copies.
constexpr float kLeastExactLikeness = 0.9F;
// The cosine between the noise of two frames deviates from zero by 0.09. A copy's is over 0.65, or
// 0.2 if it was blurred or crushed, but then that between the hashes is all but 1. This is the
// least for their sum, and the next for the noise alone where the hashes say nothing.
constexpr float kLeastAgreement = 1.1F;
constexpr float kLeastSharedNoise = 0.25F;
// The length of noise samples that are of a third of a level. Less tells nothing.
constexpr float kLeastNoiseLength = 22;

float dot(const auto& a, const auto& b) {
  return static_cast<float>(std::inner_product(a.begin(), a.end(), b.begin(), 0));
}

/// What only the reference has is in nearly every one of these, and would make them all alike.
template <typename Values>
void subtract_median(const std::vector<Values*>& all) {
  for (std::size_t at = 0; at < std::tuple_size_v<Values> && !all.empty(); ++at) {
    std::vector<float> column;
    column.reserve(all.size());
    for (const Values* values : all) {
      column.push_back((*values)[at]);
    }
    const float median = quantile(std::move(column), 0.5F);
    for (Values* values : all) {
      (*values)[at] = static_cast<std::int8_t>(((*values)[at] - median) / 2);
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
  std::vector<ResidualHash*> hashes;
  std::vector<NoiseSamples*> noises;
  // An empty hash says nothing, but that the picture is as near the reference as its copies are.
  for (auto& [row, found] : by_row) {
    found.is_same |= found.hash == ResidualHash{};
    hashes.push_back(&found.hash);
    if (found.noise != NoiseSamples{}) {
      noises.push_back(&found.noise);
    }
  }
  subtract_median(hashes);
  subtract_median(noises);
  for (const auto& [row, found] : by_row) {
    rows_.push_back(row);
    members_.push_back({found, std::sqrt(dot(found.hash, found.hash) + 1),
                        std::sqrt(dot(found.noise, found.noise))});
  }
}

float TemplateSet::likeness(const Member& a, const Member& b) {
  const float cosine = dot(a.findings.hash, b.findings.hash) / (a.hash_length * b.hash_length);
  // What a copy of the reference leaves is only noise.
  return a.findings.is_same && b.findings.is_same ? 1 + cosine / 2 : cosine;
}

bool TemplateSet::are_told_apart(const Member& a, const Member& b, float likeness) {
  const bool are_exact = a.findings.differ_only_in_text && b.findings.differ_only_in_text;
  const float least_shared =
      a.findings.is_same && b.findings.is_same ? kLeastSharedNoise : kLeastAgreement - likeness;
  return likeness <= (are_exact ? kLeastExactLikeness : kLeastLikeness) ||
         (std::min(a.noise_length, b.noise_length) > kLeastNoiseLength &&
          dot(a.findings.noise, b.findings.noise) < least_shared * a.noise_length * b.noise_length);
}

void TemplateSet::offer(Row row, const std::function<bool(Row)>& is_open,
                        const std::function<Answer(Row)>& check) const {
  const Member& own = members_[std::ranges::lower_bound(rows_, row) - rows_.begin()];
  const bool is_small = rows_.size() <= kFewMembers;
  std::vector<std::pair<float, Row>> nearest;
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    const float like = likeness(own, members_[at]);
    if ((is_small || !are_told_apart(own, members_[at], like)) && is_open(rows_[at])) {
      nearest.emplace_back(-like, rows_[at]);
    }
  }

  std::ranges::make_heap(nearest, std::greater());
  for (int refused = 0; (is_small || refused < kRefusals) && !nearest.empty(); nearest.pop_back()) {
    std::ranges::pop_heap(nearest, std::greater());
    const Answer answer = check(nearest.back().second);
    if (answer == Answer::kEnough) {
      return;
    }
    refused = answer == Answer::kCopy ? 0 : refused + 1;
  }
}

}  // namespace sig::copies
