#include "libsig/match/copies/search/confirmation.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "libsig/match/copies/check/differences.hpp"
#include "libsig/match/copies/search/screenshots.hpp"

namespace sig {
namespace {

using copies::Screenshot;

// The nearest thumbnails are checked until so many in a row have failed, in a second or two.
constexpr std::size_t kFailedChecks = 96;
// Once one has held, its like would have been near it.
constexpr std::size_t kFailedAfterOne = 24;
// Between files with no noise, as screenshots are, any gap in the thumbnails is a change. Once so
// many of them have had other text, the rest of that size are checked only if there is no gap.
// Those that are changed all over are counted apart, as that may be a copy's noise.
constexpr std::size_t kFailedWithoutNoise = 3;
// Screenshots come in crowds. So only so many are aligned before a check shows whether they are
// copies, and if not, where to compare the rest.
constexpr std::size_t kFirstScreenshots = 2;
// Such a gap of Doubt::gaps is more than the thumbnails' own coding leaves between screenshots.
constexpr std::uint8_t kClearGap = 24;

/// Settles the doubts about one example's copies, a few at once.
class Verifier {
 public:
  Verifier(const CopyColumns& columns, const CopySignature& example,
           const FullSizeCheck& check_files, std::size_t count)
      : columns_(columns), example_(example), check_files_(check_files), count_(count) {}

  /// Checks the doubtful ones until there are enough, or `patience` have failed in a row.
  void verify(std::vector<Copy> copies, std::size_t patience) {
    std::erase_if(copies, [&](const Copy& copy) { return tried_.contains(copy.row); });
    const auto doubtful = std::stable_partition(
        copies.begin(), copies.end(), [](const Copy& copy) { return !copy.verdict.doubt; });
    std::for_each(copies.begin(), doubtful, [&](Copy& copy) { record(copy, true); });

    failed_ = 0;
    for (std::span rest(doubtful, copies.end());
         failed_ < (sure_.empty() ? patience : std::min(patience, kFailedAfterOne)) &&
         !is_done();) {
      if (has_refuted_screenshot()) {
        rest = {rest.begin(), std::remove_if(rest.begin(), rest.end(),
                                             [&](const Copy& copy) { return is_given_up(copy); })};
      }
      if (rest.empty()) {
        return;
      }
      // The first check has two files to decode, and shows where the others may differ.
      const std::size_t size =
          std::min({std::size_t{has_checked_ ? pool_.threads : 1}, rest.size(), count_});
      has_checked_ = true;
      rank(rest);
      check_batch(rest.first(size));
      rest = rest.subspan(size);
    }
  }

  bool is_done() const { return sure_.size() >= count_; }
  bool has_refuted() const { return sure_.size() < tried_.size(); }
  bool has_refuted_screenshot() const { return std::ranges::max(failed_without_noise_) > 0; }
  const std::set<std::uint8_t>& zones() const { return zones_; }

  std::vector<Copy> take() {
    std::ranges::stable_sort(sure_, std::greater(), [](const Copy& c) { return c.verdict.score; });
    sure_.resize(std::min(sure_.size(), count_));
    return std::move(sure_);
  }

 private:
  bool is_changed_all_over(const Copy& copy) const {
    return screenshot_kind(copy) == Screenshot::kChangedAllOver;
  }

  Screenshot screenshot_kind(const Copy& copy) const {
    return copy.verdict.doubt->may_be_frames ? copies::screenshot_kind(example_, columns_, copy.row)
                                             : Screenshot::kNone;
  }

  bool is_given_up(const Copy& copy) const {
    return failed_without_noise_[is_changed_all_over(copy) ? 1 : 0] >= kFailedWithoutNoise &&
           screenshot_kind(copy) != Screenshot::kNone;
  }

  void note_refuted(const Copy& copy, const Findings& findings) {
    zones_.insert(findings.zone);
    if (!findings.differ_only_in_text) {
      return;
    }
    ++failed_without_noise_[is_changed_all_over(copy) ? 1 : 0];
    // What differs most in the files may be a clock, which no thumbnail shows.
    const auto& gaps = copy.verdict.doubt->gaps;
    for (std::size_t zone = 0; zone < gaps.size(); ++zone) {
      if (gaps[zone] > kClearGap) {
        zones_.insert(zone);
      }
    }
  }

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
        note_refuted(batch[at], *findings[at]);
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

  const CopyColumns& columns_;
  const CopySignature& example_;
  const FullSizeCheck& check_files_;
  std::size_t count_;
  ThreadPool pool_;
  std::vector<Copy> sure_;
  std::set<Row> tried_;
  bool has_checked_ = false;
  std::size_t failed_ = 0;
  /// Of those that are not changed all over, and those that are.
  std::array<std::size_t, 2> failed_without_noise_{};
  /// Where the refuted ones differed.
  std::set<std::uint8_t> zones_;
  std::size_t ranked_zones_ = 0;
  std::size_t ranked_copies_ = 0;
};

/// The further copies in `among` that are worth ranking, once `verifier` has refuted one.
std::vector<Copy> more_copies(const CopyColumns& columns, const CopySignature& example,
                              const RowSet& among, const IsWanted& is_wanted,
                              const Verifier& verifier) {
  std::vector<Row> screenshots;
  const auto is_checked_now = [&](Row row) {
    if (!is_wanted(row)) {
      return false;
    }
    const bool is_put_off = verifier.has_refuted_screenshot() &&
                            copies::screenshot_kind(example, columns, row) != Screenshot::kNone;
    if (is_put_off) {
      screenshots.push_back(row);
    }
    return !is_put_off;
  };
  std::vector<Copy> found = find_copies(columns, example, kRankedThumbnails, among, is_checked_now);

  std::ranges::move(copies::check_screenshots(example, columns, screenshots, verifier.zones()),
                    std::back_inserter(found));
  return found;
}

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
  Verifier verifier(columns, example, check_files, count);
  std::vector<Copy> found;
  std::size_t sought = example.sketch.png != 0 ? std::min(count, kFirstScreenshots) : count;
  for (;; sought = count) {
    found = find_copies(columns, example, sought, among, is_wanted);
    verifier.verify(found, 1);
    if (verifier.has_refuted() || found.size() < sought || sought == count) {
      break;
    }
  }

  if (verifier.has_refuted() && !verifier.is_done()) {
    if (found.size() == sought) {
      RowSet others = among;
      std::ranges::for_each(found, [&](const Copy& copy) { others.erase(copy.row); });
      std::ranges::move(more_copies(columns, example, others, is_wanted, verifier),
                        std::back_inserter(found));
      std::ranges::stable_sort(found, std::greater(),
                               [](const Copy& c) { return c.verdict.score; });
    }
    verifier.verify(std::move(found), kFailedChecks);
  }
  return verifier.take();
}

}  // namespace sig
