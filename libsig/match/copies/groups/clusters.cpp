#include "libsig/match/copies/groups/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "libsig/match/copies/check/check.hpp"
#include "libsig/match/copies/groups/barred_pictures.hpp"
#include "libsig/match/copies/groups/keypoint_join.hpp"
#include "libsig/match/copies/search/cutouts.hpp"
#include "libsig/match/copies/search/placement.hpp"

namespace sig::copies {
namespace {

struct Tier {
  std::size_t most_pictures = 0;
  JoinLimits limits;
};

// By Strictness. Each leaves a picture of the benchmark's mosaics up to a hundred chance hits, and
// a photograph a fifth of that.
constexpr std::array<Tier, 5> kTiers{{{24'000, {Tolerance::kThreeNibbles, 10, 14}},
                                      {64'000, {Tolerance::kThreeNibbles, 6, 14}},
                                      {256'000, {Tolerance::kTwoNibbles, 5, 14}},
                                      {1'000'000, {Tolerance::kTwoNibbles, 3, 10}},
                                      {SIZE_MAX, {Tolerance::kTwoNibbles, 2, 8}}}};

// Two views whose blocks match this well, and whose areas are within this ratio, are linked
// unchecked. A burst so becomes one cluster, and its frames are not all compared in pairs.
constexpr float kSameScene = 0.85F;
constexpr float kSameSceneArea = 1.5F;
// A barred picture is placed on at most so many others.
constexpr std::size_t kMostRetrimmed = 48;

/// Compares pictures by their signatures, and keeps those that may be copies in one set. It names
/// them by their positions in the rows.
class Linker {
 public:
  Linker(const CopyColumns& columns, std::span<const Row> rows, const ThreadPool& pool)
      : columns_(columns), rows_(rows), pool_(pool), sets_(rows.size()) {}

  DisjointSets& sets() { return sets_; }
  const CopySketch& sketch(std::uint32_t picture) const {
    return columns_.sketches[rows_[picture]];
  }
  const CopyThumbnail& thumbnail(std::uint32_t picture) const {
    return columns_.thumbnails[rows_[picture]];
  }

  /// Merges two that may be copies. An item's sketch may be one in another shape.
  void link(const JoinItem& example, const JoinItem& other) {
    const CopyQuery query(*example.sketch, thumbnail(example.picture));
    const std::optional<Placement> placed =
        place_unstretched(query, *other.sketch, thumbnail(other.picture));
    const bool is_cutout = ground_of(sketch(example.picture)) != ground_of(*other.sketch);
    if (!placed && !is_cutout) {
      return;
    }
    if ((placed && is_same_scene(*placed)) ||
        (is_new_pair(example, other) && passes_check(example.picture, other.picture, placed))) {
      sets_.merge(example.picture, other.picture);
    }
  }

 private:
  static bool is_same_scene(const Placement& placed) {
    const float area = std::abs(placed.to_other.determinant());
    return placed.match > kSameScene && std::max(area, 1 / area) < kSameSceneArea;
  }

  /// Two pictures meet once for each keypoint that they share.
  bool is_new_pair(const JoinItem& example, const JoinItem& other) {
    const bool is_stretched = example.sketch != &sketch(example.picture);
    const std::scoped_lock lock(mutex_);
    return checked_[is_stretched ? 1 : 0]
        .insert(std::uint64_t{example.picture} << 32 | other.picture)
        .second;
  }

  bool passes_check(std::uint32_t example, std::uint32_t other,
                    const std::optional<Placement>& placed) const {
    pool_.progress(0, 0);
    return (placed && check({sketch(example), thumbnail(example)},
                            {sketch(other), thumbnail(other)}, placed->to_other)) ||
           check_across_grounds({sketch(example), thumbnail(example)}, sketch(other),
                                thumbnail(other));
  }

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  const ThreadPool& pool_;
  DisjointSets sets_;
  std::mutex mutex_;
  std::array<std::unordered_set<std::uint64_t>, 2> checked_;
};

using Items = std::vector<JoinItem>;

Items of_aspect(std::span<const JoinItem> items, Aspect aspect) {
  Items chosen;
  std::ranges::copy_if(items, std::back_inserter(chosen), [&](const JoinItem& item) {
    return aspect_of(item.sketch->size) == aspect;
  });
  return chosen;
}

/// Links small squares to the pictures of one aspect that they may have been squeezed from.
void link_squeezed(Linker& linker, KeypointJoin join, Aspect aspect, const ThreadPool& pool) {
  Items items = of_aspect(join.items, aspect);
  const std::size_t oblongs = items.size();
  std::ranges::copy(of_aspect(join.items, Aspect::kSmallSquare), std::back_inserter(items));
  if (oblongs == 0 || oblongs == items.size() || std::ranges::none_of(items, &JoinItem::is_fresh)) {
    return;
  }
  if (std::ranges::none_of(std::span(items).first(oblongs), &JoinItem::is_fresh)) {
    items.erase(std::stable_partition(items.begin() + oblongs, items.end(),
                                      std::mem_fn(&JoinItem::is_fresh)),
                items.end());
  }

  std::vector<CopySketch> sketches(items.size() - oblongs);
  pool.for_each(sketches.size(), [&](std::size_t at) {
    pool.progress(0, 0);
    JoinItem& square = items[oblongs + at];
    sketches[at] = sketch_as(aspect, *square.sketch, linker.thumbnail(square.picture));
    square.sketch = &sketches[at];
  });
  join.items = items;
  join.second_side = oblongs;
  join.compare = [&](const JoinItem& oblong, const JoinItem& square) {
    linker.link(square, oblong);
  };
  join.run(pool);
}

void link_retrimmed(Linker& linker, const Items& items, OnCommon on_common) {
  BarredPictures barred;
  for (const JoinItem& item : items) {
    std::vector<std::uint32_t> others = barred.retrimmed_from(*item.sketch);
    barred.add(*item.sketch, item.picture);
    const bool merges = others.size() > kMostRetrimmed && on_common == OnCommon::kMergeAll;
    others.resize(merges ? others.size() : std::min(others.size(), kMostRetrimmed));
    for (const std::uint32_t other : others) {
      if (linker.sets().are_together(other, item.picture)) {
        continue;
      }
      if (merges) {
        linker.sets().merge(other, item.picture);
      } else if (item.is_fresh || items[other].is_fresh) {
        linker.link(items[other], item);
      }
    }
  }
}

std::vector<std::uint32_t> join_pictures(const CopyColumns& columns, std::span<const Row> rows,
                                         std::span<const ClusterLabel> known, Strictness strictness,
                                         OnCommon on_common, const ThreadPool& pool) {
  // The first join is nearly all of the work, so it alone moves the count.
  std::atomic<std::size_t> done = 0;
  const ThreadPool uncounted{pool.threads, [&](auto, auto) { pool.progress(done, rows.size()); }};
  const ThreadPool counted{pool.threads, [&](std::size_t tables, std::size_t total) {
                             pool.progress(done = rows.size() * tables / total, rows.size());
                           }};

  Linker linker(columns, rows, uncounted);
  Items items(rows.size());
  std::unordered_map<std::uint32_t, std::uint32_t> first_with(rows.size());
  for (std::uint32_t picture = 0; picture < rows.size(); ++picture) {
    items[picture] = {&linker.sketch(picture), picture, !known[picture]};
    if (const ClusterLabel label = known[picture]) {
      linker.sets().merge(first_with.try_emplace(*label, picture).first->second, picture);
    }
  }

  const KeypointJoin join{
      items,     std::nullopt,  kTiers.at(static_cast<std::size_t>(strictness)).limits,
      on_common, linker.sets(), std::bind_front(&Linker::link, &linker)};
  join.run(counted);
  link_retrimmed(linker, items, on_common);
  using enum Aspect;
  for (const Aspect aspect : {kTall, kPortrait, kLandscape, kWide}) {
    link_squeezed(linker, join, aspect, uncounted);
  }
  return linker.sets().labels();
}

}  // namespace
}  // namespace sig::copies

namespace sig {

Strictness strictness_for(std::size_t pictures) {
  using copies::kTiers;
  const auto* tier = std::ranges::lower_bound(kTiers, pictures, {}, &copies::Tier::most_pictures);
  return Strictness(tier - kTiers.begin());
}

std::vector<std::uint32_t> find_clusters(const CopyColumns& columns, std::span<const Row> rows,
                                         std::span<const ClusterLabel> known, Strictness strictness,
                                         const ThreadPool& pool) {
  return copies::join_pictures(columns, rows, known, strictness, copies::OnCommon::kMergeAll, pool);
}

std::vector<std::uint32_t> narrow_cluster(const CopyColumns& columns, std::span<const Row> rows,
                                          const RowSet& were_alone, Strictness strictness,
                                          const ThreadPool& pool) {
  // Added pictures only take comparisons away from those.
  std::vector<ClusterLabel> known(rows.size());
  for (const Row place : were_alone.members()) {
    known[place] = place;
  }
  return copies::join_pictures(columns, rows, known, strictness, copies::OnCommon::kCompareFew,
                               pool);
}

std::vector<std::vector<std::uint32_t>> by_label(std::span<const std::uint32_t> labels) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> order(labels.size());
  for (std::uint32_t at = 0; at < labels.size(); ++at) {
    order[at] = {labels[at], at};
  }
  // They are nearly in order, which a merge sort is quick at.
  std::ranges::stable_sort(order);

  std::vector<std::vector<std::uint32_t>> sets;
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) {
      ++end;
    }
    if (end - first > 1) {
      std::ranges::transform(std::span(order).subspan(first, end - first),
                             std::back_inserter(sets.emplace_back()),
                             [](const auto& one) { return one.second; });
    }
  }
  return sets;
}

}  // namespace sig
