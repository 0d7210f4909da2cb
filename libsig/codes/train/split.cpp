#include "libsig/codes/train/split.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

namespace sig {
namespace {

/// With fewer, the held-out pictures would say nothing.
constexpr std::size_t kFewestLabelled = 20;

/// One picture in this many is held out, and as many again choose the strength.
constexpr std::size_t kFolds = 5;

/// So many queries measure a precision to about 0.01.
constexpr std::size_t kMostHeldOut = 1000;

/// For each picture that shares a label with another, how many do, at the least.
std::vector<std::size_t> partner_counts(std::span<const LabelSet> labels) {
  const std::vector<std::vector<Row>> members = rows_by_label(labels);
  std::vector<std::size_t> counts;
  for (const LabelSet& own : labels) {
    std::size_t most = 0;
    for (const std::uint32_t label : own) {
      most = std::max(most, members[label].size() - 1);
    }
    if (most > 0) {
      counts.push_back(most);
    }
  }
  return counts;
}

}  // namespace

std::vector<std::size_t> sample_by_content(std::span<const Descriptor> descriptors) {
  std::vector<std::pair<std::uint64_t, std::size_t>> keys;
  keys.reserve(descriptors.size());
  for (const Descriptor& descriptor : descriptors) {
    keys.emplace_back(XXH3_64bits(descriptor.data(), descriptor.size()), keys.size());
  }
  std::ranges::sort(keys);
  std::vector<std::size_t> order(std::min(keys.size(), kMostTrainingPictures));
  for (std::size_t at = 0; at < order.size(); ++at) {
    order[at] = keys[at].second;
  }
  return order;
}

Split split_labelled(const TrainingSet& set) {
  std::array<std::vector<std::size_t>, 3> parts;
  for (const std::size_t at : sample_by_content(set.labelled)) {
    const std::size_t fold = XXH3_64bits(set.labelled[at].data(), kDimensions) % kFolds;
    const bool room = fold < 2 && parts[2 - fold].size() < kMostHeldOut;
    parts[room ? 2 - fold : 0].push_back(at);
  }

  Split split;
  split.choosing_from = parts[0].size();
  split.held_out_from = parts[0].size() + parts[1].size();
  for (const std::vector<std::size_t>& part : parts) {
    for (const std::size_t at : part) {
      split.descriptors.push_back(set.labelled[at]);
      split.labels.push_back(set.labels[at]);
      if (!set.meanings.empty()) {
        split.meanings.push_back(set.meanings[at]);
      }
    }
  }
  return split;
}

std::size_t count_testable(const Split& split) {
  const std::vector<std::vector<Row>> members = rows_by_label(split.labels);
  return std::ranges::count_if(
      std::span(split.labels).subspan(split.held_out_from), [&](const LabelSet& own) {
        return std::ranges::any_of(own,
                                   [&](std::uint32_t label) { return members[label].size() > 1; });
      });
}

std::string shortage_of(std::span<const LabelSet> labels) {
  const std::size_t pictures = partner_counts(labels).size();
  const auto kinds =
      std::ranges::count_if(rows_by_label(labels), [&](const std::vector<Row>& rows) {
        return rows.size() >= 2 && rows.size() < labels.size();
      });
  if (pictures >= kFewestLabelled && kinds >= 2) {
    return {};
  }
  return fmt::format(
      "too few labels: training needs at least {} pictures that share a label with another, and 2 "
      "such labels that tell pictures apart; found {} and {}",
      kFewestLabelled, pictures, kinds);
}

std::size_t cut_off_for(std::span<const LabelSet> labels) {
  std::vector<std::size_t> counts = partner_counts(labels);
  std::ranges::sort(counts);
  const std::size_t typical =
      counts.empty() ? 1 : std::min<std::size_t>(counts[counts.size() / 2], 20);
  return *std::prev(std::ranges::upper_bound(Quality::kCutOffs, typical));
}

}  // namespace sig
