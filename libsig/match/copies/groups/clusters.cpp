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
// A barred picture is placed on at most so many others that it is not.
constexpr int kMostFalseRetrimmed = 48;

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

  /// Gives whether they are now in one set. An item's sketch may be one in another shape.
  bool link(const JoinItem& example, const JoinItem& other) {
    const CopyQuery query(*example.sketch, thumbnail(example.picture));
    const std::optional<Placement> placed =
        place_unstretched(query, *other.sketch, thumbnail(other.picture));
    const bool is_cutout = ground_of(sketch(example.picture)) != ground_of(*other.sketch);
    if (!placed && !is_cutout) {
      return false;
    }

    const bool is_linked =
        (placed && is_same_scene(*placed)) ||
        (is_new_pair(example, other) && passes_check(example.picture, other.picture, placed));
    if (is_linked) {
      sets_.merge(example.picture, other.picture);
    }
    return is_linked;
  }

  /// With the earlier picture as the example.
  bool link_in_order(const JoinItem& a, const JoinItem& b) {
    return a.picture < b.picture ? link(a, b) : link(b, a);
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

Items of_aspect(const Items& items, Aspect aspect) {
  Items chosen;
  std::ranges::copy_if(items, std::back_inserter(chosen), [&](const JoinItem& item) {
    return aspect_of(item.sketch->size) == aspect;
  });
  return chosen;
}

/// Links small squares to the pictures of one aspect that they may have been squeezed from.
void link_squeezed(Linker& linker, Items squares, const Items& oblongs, Aspect aspect,
                   JoinLimits limits, const ThreadPool& pool) {
  if (oblongs.empty()) {
    return;
  }
  std::vector<CopySketch> sketches(squares.size());
  pool.for_each(squares.size(), [&](std::size_t at) {
    pool.progress(0, 0);
    sketches[at] = sketch_as(aspect, *squares[at].sketch, linker.thumbnail(squares[at].picture));
    squares[at].sketch = &sketches[at];
  });
  const auto compare = [&](const JoinItem& oblong, const JoinItem& square) {
    return linker.link(square, oblong);
  };
  KeypointJoin{oblongs, squares, false, limits, linker.sets(), compare}.run(pool);
}

void link_retrimmed(Linker& linker, const Items& old, const Items& fresh) {
  BarredPictures barred;
  for (const JoinItem& item : old) {
    barred.add(*item.sketch, item.picture);
  }
  for (const JoinItem& item : fresh) {
    int false_hits = 0;
    for (const std::uint32_t other : barred.retrimmed_from(*item.sketch)) {
      if (!linker.sets().are_together(item.picture, other) &&
          !linker.link_in_order(item, {&linker.sketch(other), other}) &&
          ++false_hits == kMostFalseRetrimmed) {
        break;
      }
    }
    barred.add(*item.sketch, item.picture);
  }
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
  using namespace copies;
  // The first join is nearly all of the work, so it alone moves the count.
  std::atomic<std::size_t> done = 0;
  const ThreadPool uncounted{pool.threads, [&](auto, auto) { pool.progress(done, rows.size()); }};
  const ThreadPool counted{pool.threads, [&](std::size_t tables, std::size_t total) {
                             pool.progress(done = rows.size() * tables / total, rows.size());
                           }};

  Linker linker(columns, rows, uncounted);
  Items old;
  Items fresh;
  std::unordered_map<std::uint32_t, std::uint32_t> first_with;
  for (std::uint32_t picture = 0; picture < rows.size(); ++picture) {
    (known[picture] ? old : fresh).push_back({&linker.sketch(picture), picture});
    if (const ClusterLabel label = known[picture]) {
      linker.sets().merge(first_with.try_emplace(*label, picture).first->second, picture);
    }
  }

  const JoinLimits limits = kTiers.at(static_cast<std::size_t>(strictness)).limits;
  KeypointJoin{old,    fresh,         true,
               limits, linker.sets(), std::bind_front(&Linker::link_in_order, &linker)}
      .run(counted);
  link_retrimmed(linker, old, fresh);

  using enum Aspect;
  const Items old_squares = of_aspect(old, kSmallSquare);
  const Items fresh_squares = of_aspect(fresh, kSmallSquare);
  for (const Aspect aspect : {kTall, kPortrait, kLandscape, kWide}) {
    Items oblongs = of_aspect(fresh, aspect);
    link_squeezed(linker, old_squares, oblongs, aspect, limits, uncounted);
    std::ranges::copy(of_aspect(old, aspect), std::back_inserter(oblongs));
    link_squeezed(linker, fresh_squares, oblongs, aspect, limits, uncounted);
  }
  return linker.sets().labels();
}

}  // namespace sig
