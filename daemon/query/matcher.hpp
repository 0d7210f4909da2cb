#pragma once

#include <span>
#include <vector>

#include "daemon/index/files_by_picture.hpp"
#include "daemon/query/candidates.hpp"
#include "daemon/query/example.hpp"

namespace akind {

/// Turns candidates, which are pictures, into matches, which are files. No example is its own
/// match.
class Matcher {
 public:
  Matcher(const View& view, const Selection& selection, std::span<const Example> examples)
      : tree_(*view.tree()),
        snapshot_(view.snapshot()),
        selection_(selection),
        examples_(examples) {}

  /// `among`, less the pictures that only the examples hold.
  sig::RowSet without_own(sig::RowSet among) const;

  /// Up to `count`, with the files of one picture in the order of their paths.
  std::vector<akin::Match> matches(std::span<const Candidate> candidates, std::size_t count) const;

  /// Up to `count`, each with the other files of its picture and those of its copies.
  std::vector<akin::Match> stacks(std::span<const Candidate> candidates, std::size_t count) const;

 private:
  bool is_offline(const NamedFile& file) const;
  std::vector<NamedFile> other_files(PictureRow picture, const FilesByPicture& files) const;
  std::vector<NamedFile> without_stand_ins(std::vector<NamedFile> names) const;
  FilesByPicture files_of(std::span<const Candidate> candidates) const;
  akin::Match match_of(const Candidate& candidate, const NamedFile& file, std::size_t place) const;

  const FolderTree& tree_;
  const Snapshot& snapshot_;
  const Selection& selection_;
  std::span<const Example> examples_;
};

}  // namespace akind
