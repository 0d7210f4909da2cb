#include "libsig/match/copies/search/confirmation.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "libsig/match/copies/check/differences.hpp"

namespace sig {
namespace {

// Once a full-size check has refuted a copy, this many more thumbnails are ranked, in about half a
// second,
constexpr std::size_t kRankedThumbnails = 4000;
// and the nearest are checked until so many in a row have failed, which takes a second or two.
constexpr std::size_t kFailedChecks = 96;
// Once one has held, its like would have been near it.
constexpr std::size_t kFailedAfterOne = 24;
// Between files with no noise, as screenshots are, any gap in the thumbnails is a change. Once so
// many of them have had other text, the rest of that size are checked only if there is no gap.
constexpr std::size_t kFailedWithoutNoise = 3;

/// Settles the doubts about one example's copies, a few at once.
class Verifier {
 public:
  /// `is_other_screenshot` tells those that are PNG files like the example, with another thumbnail.
  Verifier(const FullSizeCheck& check_files, std::size_t count,
           std::function<bool(const Copy&)> is_other_screenshot)
      : check_files_(check_files),
        count_(count),
        is_other_screenshot_(std::move(is_other_screenshot)) {}

  /// Checks the doubtful ones until there are enough, or `patience` have failed in a row.
  void verify(std::vector<Copy> copies, std::size_t patience) {
    std::erase_if(copies, [&](const Copy& copy) { return tried_.contains(copy.row); });
    const auto doubtful = std::stable_partition(
        copies.begin(), copies.end(), [](const Copy& copy) { return !copy.verdict.doubt; });
    std::for_each(copies.begin(), doubtful, [&](Copy& copy) { record(copy, true); });

    failed_ = 0;
    for (std::span rest(doubtful, copies.end());
         !rest.empty() &&
         failed_ < (sure_.empty() ? patience : std::min(patience, kFailedAfterOne)) &&
         !is_done();) {
      const std::size_t size = std::min({std::size_t{pool_.threads}, rest.size(), count_});
      rank(rest);
      check_batch(rest.first(size));
      rest = rest.subspan(size);
      if (failed_without_noise_ >= kFailedWithoutNoise) {
        rest = {rest.begin(), std::remove_if(rest.begin(), rest.end(), is_other_screenshot_)};
      }
    }
  }

  bool is_done() const { return sure_.size() >= count_; }
  bool has_refuted() const { return sure_.size() < tried_.size(); }

  std::vector<Copy> take() {
    std::ranges::stable_sort(sure_, std::greater(), [](const Copy& c) { return c.verdict.score; });
    sure_.resize(std::min(sure_.size(), count_));
    return std::move(sure_);
  }

 private:
  /// Pages from one template differ in the same few places, so only there do their thumbnails tell.
  void rank(std::span<Copy> copies) {
    if (zones_.size() > ranked_zones_ || (copies.size() > ranked_copies_ && !zones_.empty())) {
      std::ranges::stable_sort(copies, {}, [&](const Copy& copy) {
        return std::accumulate(zones_.begin(), zones_.end(), 0, [&](int sum, std::uint8_t zone) {
          return sum + copy.verdict.doubt->gaps[zone];
        });
      });
    }
    ranked_zones_ = zones_.size();
    ranked_copies_ = copies.size();
  }

  void check_batch(std::span<Copy> batch) {
    std::vector<std::optional<Findings>> findings(batch.size());
    pool_.for_each(batch.size(), [&](std::size_t at) {
      findings[at] = check_files_(batch[at].row, *batch[at].verdict.doubt);
    });
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const bool holds = settle(batch[at], [&](Row, const Doubt&) { return findings[at]; });
      if (!holds && findings[at]) {
        zones_.insert(findings[at]->zone);
        failed_without_noise_ += findings[at]->differ_only_in_text ? 1 : 0;
      }
      record(batch[at], holds);
    }
  }

  void record(Copy& copy, bool holds) {
    tried_.insert(copy.row);
    failed_ = holds ? 0 : failed_ + 1;
    if (holds) {
      sure_.push_back(std::move(copy));
    }
  }

  const FullSizeCheck& check_files_;
  std::size_t count_;
  std::function<bool(const Copy&)> is_other_screenshot_;
  ThreadPool pool_;
  std::vector<Copy> sure_;
  std::set<Row> tried_;
  std::size_t failed_ = 0;
  std::size_t failed_without_noise_ = 0;
  /// Where the refuted ones differed.
  std::set<std::uint8_t> zones_;
  std::size_t ranked_zones_ = 0;
  std::size_t ranked_copies_ = 0;
};

}  // namespace

bool settle(Copy& copy, const FullSizeCheck& check_files) {
  CopyVerdict& verdict = copy.verdict;
  if (verdict.is_near_miss || !verdict.doubt) {
    return !verdict.is_near_miss;
  }
  const Findings findings =
      check_files(copy.row, *verdict.doubt).value_or(Findings{.is_same = verdict.doubt->is_slight});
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
                                    Row row, const FullSizeCheck& check_files) {
  std::optional<CopyVerdict> verdict = check_copy(example, other);
  if (!verdict) {
    return std::nullopt;
  }
  Copy copy{row, std::move(*verdict)};
  return settle(copy, check_files) ? std::optional(std::move(copy)) : std::nullopt;
}

std::vector<Copy> find_sure_copies(const CopyColumns& columns, const CopySignature& example,
                                   std::size_t count, const RowSet& among,
                                   const FullSizeCheck& check_files, const IsWanted& is_wanted) {
  std::vector<Copy> found = find_copies(columns, example, count, among, is_wanted);
  if (std::ranges::none_of(found,
                           [](const Copy& copy) { return copy.verdict.doubt.has_value(); })) {
    return found;
  }

  Verifier verifier(check_files, count, [&](const Copy& copy) {
    return copy.verdict.doubt->may_be_frames && example.sketch.png != 0 &&
           columns.sketches[copy.row].png != 0 &&
           !have_same_bytes(example.thumbnail, columns.thumbnails[copy.row]);
  });
  verifier.verify(found, 1);
  if (verifier.has_refuted() && !verifier.is_done()) {
    const bool has_all = found.size() < count;
    verifier.verify(
        has_all ? found
                : find_copies(columns, example, count + kRankedThumbnails, among, is_wanted),
        kFailedChecks);
  }
  return verifier.take();
}

}  // namespace sig
