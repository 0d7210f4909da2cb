#include "libsig/match/copies/search/search.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <tuple>

#include "libsig/match/copies/check/check.hpp"
#include "libsig/match/copies/search/cutouts.hpp"
#include "libsig/match/prefetch.hpp"

namespace sig::copies {
namespace {

/// How many rows may fail at a stage, since the last copy, before a search gives up on the less
/// likely ones. This keeps the later stages quicker than the scan, however many rows resemble the
/// example, and does not limit how many copies are found.
struct Patience {
  int placed = 48;
  int checked = 12;
};

// Pages from one template try nobody's patience, but this many take half a second.
constexpr int kMostNearMisses = 4000;
// The hits that are weighed in one round.
constexpr int kRound = 300;
// So many rows are fetched at once for placing, to overlap their cache misses.
constexpr std::size_t kFetchedAtOnce = 16;

struct WeighedHit {
  int evidence = 0;
  /// Orders equal evidence by content, which also puts equal rows side by side.
  std::uint64_t fingerprint = 0;
  Row row = 0;
};

/// Takes out the `count` hits with the most evidence, and all that tie with the last of them.
std::vector<KeyHit> take_strongest(std::vector<KeyHit>& hits, int count) {
  std::array<int, 256> counts{};
  for (const KeyHit& hit : hits) {
    ++counts[hit.evidence];
  }
  int least = counts.size();
  while (least > 0 && count > 0) {
    count -= counts[--least];
  }

  const auto strong = std::partition(hits.begin(), hits.end(),
                                     [&](const KeyHit& hit) { return hit.evidence < least; });
  std::vector<KeyHit> taken(strong, hits.end());
  hits.erase(strong, hits.end());
  return taken;
}

std::vector<WeighedHit> weigh(const std::vector<KeyHit>& hits, const Search& search) {
  // In a loop of their own, since a miss in the page tables holds up all but other prefetches.
  for (const KeyHit& hit : hits) {
    prefetch(search.sketch(hit.row).keypoints[hit.best.kind][hit.best.slot]);
    prefetch(search.sketch(hit.row).size);
  }

  std::vector<WeighedHit> weighed;
  for (const KeyHit& hit : hits) {
    const CopySketch& sketch = search.sketch(hit.row);
    if (const int evidence = weigh_hit(search.example, sketch, hit); evidence > 0) {
      const Keypoint& keypoint = sketch.keypoints[hit.best.kind][hit.best.slot];
      weighed.push_back({evidence, std::uint64_t{keypoint.code} << 32 | keypoint.stable, hit.row});
    }
  }

  std::ranges::sort(weighed, [&](const WeighedHit& a, const WeighedHit& b) {
    if (a.evidence != b.evidence || a.fingerprint != b.fingerprint) {
      return std::tie(b.evidence, a.fingerprint) < std::tie(a.evidence, b.fingerprint);
    }
    const int order = std::memcmp(&search.sketch(a.row), &search.sketch(b.row), sizeof(CopySketch));
    return order != 0 ? order < 0 : a.row < b.row;
  });
  return weighed;
}

/// Places and checks one row after another.
class HitChecker {
 public:
  explicit HitChecker(const Search& search) : search_(search) {}

  bool has_patience() const { return left_.placed > 0 && left_.checked > 0; }

  const std::optional<CopyVerdict>& examine(Row row) {
    const CopySketch& sketch = search_.sketch(row);
    const CopyThumbnail& thumbnail = search_.thumbnail(row);
    if (last_ && have_same_bytes(sketch, search_.sketch(*last_)) &&
        have_same_bytes(thumbnail, search_.thumbnail(*last_))) {
      return verdict_;
    }
    last_ = row;
    verdict_ = check_across_grounds(search_.example, sketch, thumbnail);
    if (verdict_) {
      left_ = {};
      return verdict_;
    }

    const std::optional<Affine> to_other = place(search_.example, sketch, thumbnail);
    if (!to_other) {
      --left_.placed;
      return verdict_;
    }
    if (!example_) {
      example_.emplace(search_.example.sketch, search_.example.thumbnail);
    }
    verdict_ = check(*example_, {sketch, thumbnail}, *to_other);
    if (verdict_) {
      left_ = {};
    } else {
      --left_.checked;
    }
    return verdict_;
  }

 private:
  const Search& search_;
  Patience left_;
  /// Most searches never need it.
  std::optional<DecodedThumbnail> example_;
  std::optional<Row> last_;
  std::optional<CopyVerdict> verdict_;
};

}  // namespace

void follow_up(std::vector<KeyHit> hits, const Search& search) {
  HitChecker checker(search);
  int near_misses = 0;
  for (bool fruitful = true; fruitful && !hits.empty();) {
    const std::vector<WeighedHit> weighed = weigh(take_strongest(hits, kRound), search);
    fruitful = false;
    for (std::size_t at = 0; at < weighed.size() && checker.has_patience(); ++at) {
      if (at % kFetchedAtOnce == 0) {
        for (std::size_t next = at; next < std::min(at + kFetchedAtOnce, weighed.size()); ++next) {
          prefetch(search.sketch(weighed[next].row));
          prefetch(search.thumbnail(weighed[next].row).means);
        }
      }
      const Row row = weighed[at].row;
      if (!search.is_wanted(row)) {
        fruitful = true;
      } else if (const std::optional<CopyVerdict>& verdict = checker.examine(row)) {
        fruitful = true;
        const bool is_kept_back = verdict->is_near_miss && !search.wants_near_misses;
        if (is_kept_back ? ++near_misses > kMostNearMisses : !search.found({row, *verdict})) {
          return;
        }
      }
    }
    // Many equal rows can fill a round without trying the searcher's patience.
    fruitful = checker.has_patience() && (fruitful || std::ssize(weighed) >= kRound);
  }
}

}  // namespace sig::copies
