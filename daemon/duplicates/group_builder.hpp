#pragma once

#include <span>

#include "daemon/duplicates/redundancy.hpp"
#include "daemon/duplicates/stand_ins.hpp"

namespace akind {

/// Puts a group together, and says of each file whether the first makes it redundant.
class GroupBuilder {
 public:
  GroupBuilder(const Snapshot& snapshot, PictureRow picture, SurveyedFile first, std::string why);

  /// A file with the bytes of the first.
  void add_twin(const SurveyedFile& file);
  /// A file of a copy, whose picture holds `surplus`.
  void add_copy(const SurveyedFile& file, const sig::Copy& copy, const Words& surplus);

  akin::Group take() { return std::move(group_); }
  /// The same, after choose_stand_ins().
  akin::Group take_with_stand_ins(const Sources& sources);

 private:
  akin::Match& add(const SurveyedFile& file, PictureRow picture);
  void judge(akin::Match& match, const SurveyedFile& file, Words has);

  const Snapshot& snapshot_;
  PictureRow picture_;
  SurveyedFile first_;
  akin::Group group_;
  /// In the order of the group.
  std::vector<SurveyedFile> files_;
};

}  // namespace akind
