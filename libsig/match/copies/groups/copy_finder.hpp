#pragma once

#include <cstddef>
#include <deque>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "libsig/match/copies/groups/candidate_set.hpp"
#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/copies/groups/template_set.hpp"

namespace sig::copies {

/// Finds the sure copies of one picture after another, among pictures that may be large sets of
/// near misses. What are called rows here are places in `rows`, but for those that `files` is
/// given.
class CopyFinder {
 public:
  /// The pool is told of each step, with no counts.
  CopyFinder(const CopyColumns& columns, std::span<const Row> rows, const FileEvidence& files,
             const ThreadPool& pool);

  /// Up to `count` copies of the picture at `place`. They are in `among`, and it need not be.
  std::vector<Copy> copies_of(Row place, const RowSet& among, std::size_t count = SIZE_MAX);

  /// The same, but it adds to `copies`, and gives up with false when it meets a template set.
  /// Unlike copies_of(), it may be called from several threads.
  bool search(Row place, const RowSet& among, std::size_t count, std::vector<Copy>& copies) const;

  /// False for a member of a template set that has no copy at all, as most have not. The first
  /// call for a set finds that out for all its members, on every core.
  bool may_have_copy(Row place);

 private:
  struct TemplateGroup {
    TemplateSet pictures;
    RowSet outside;
    /// By place: whether a member has a copy. Empty until that is asked.
    std::vector<std::uint8_t> has_copy;
  };

  FullSizeCheck check_from(Row place) const;
  RowSet without_other_shots(Row place, RowSet among) const;
  bool may_be_same(Row place, Row other) const;
  std::optional<Copy> check_pair(Row place, Row other) const;
  bool has_copy(Row member) const;
  void form_template_set(Row place);

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  const FileEvidence& files_;
  const ThreadPool& pool_;
  CandidateSet candidates_;
  std::vector<Shot> shots_;
  std::deque<TemplateGroup> template_sets_;
  /// For each place, its template set or null.
  std::vector<TemplateGroup*> template_set_of_;
  RowSet outside_all_;
  /// Pairs in a template set, the lower place first. Its members tend to be each other's nearest.
  std::set<std::pair<Row, Row>> refuted_;
};

}  // namespace sig::copies
