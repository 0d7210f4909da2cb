#pragma once

#include <cstddef>
#include <deque>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "libsig/match/copies/groups/crowd.hpp"
#include "libsig/match/copies/groups/file_evidence.hpp"
#include "libsig/match/copies/groups/lineup.hpp"

namespace sig::copies {

/// Finds the sure copies of one picture after another, among pictures that may be crowds of near
/// misses. What are called rows here are places in `rows`, but for those that `files` is given.
class Gathering {
 public:
  /// The pool is told of each step, with no counts.
  Gathering(const CopyColumns& columns, std::span<const Row> rows, const FileEvidence& files,
            const ThreadPool& pool);

  /// Up to `count` copies of the picture at `place`. They are in `among`, and it need not be.
  std::vector<Copy> copies_of(Row place, const RowSet& among, std::size_t count = SIZE_MAX);

  /// The same, but it adds to `copies`, and gives up with false when it meets a crowd. Unlike
  /// copies_of(), it may be called from several threads.
  bool search(Row place, const RowSet& among, std::size_t count, std::vector<Copy>& copies) const;

 private:
  struct Gathered {
    Crowd crowd;
    RowSet outside;
  };

  FullSizeCheck look_from(Row place) const;
  void form_crowd(Row place);

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  const FileEvidence& files_;
  const ThreadPool& pool_;
  Lineup lineup_;
  std::deque<Gathered> crowds_;
  /// For each place, its crowd or null.
  std::vector<const Gathered*> crowd_of_;
  RowSet uncrowded_;
  /// Pairs in a crowd, the lower place first. Its members tend to be each other's nearest.
  std::set<std::pair<Row, Row>> refuted_;
};

}  // namespace sig::copies
