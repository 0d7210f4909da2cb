#include "daemon/duplicates/group_builder.hpp"

#include <algorithm>

namespace akind {

GroupBuilder::GroupBuilder(const Snapshot& snapshot, PictureRow picture, SurveyedFile first,
                           std::string why)
    : snapshot_(snapshot), picture_(picture), first_(std::move(first)) {
  group_.why = std::move(why);
  add(first_, picture_);
}

void GroupBuilder::add_twin(const SurveyedFile& file) {
  judge(add(file, picture_), file, surplus_of_file(first_, file, true));
}

void GroupBuilder::add_copy(const SurveyedFile& file, const sig::Copy& copy, const Words& surplus) {
  akin::Match& match = add(file, copy.row);
  match.relation = akin::Relation::kCopy;
  match.score = copy.verdict.score;
  match.differences = copy.verdict.differences;

  Words has = surplus;
  std::ranges::move(surplus_of_file(first_, file, false), std::back_inserter(has));
  judge(match, file, std::move(has));
}

akin::Group GroupBuilder::take_with_stand_ins(const Sources& sources) {
  choose_stand_ins(group_, files_, sources);
  return take();
}

akin::Match& GroupBuilder::add(const SurveyedFile& file, PictureRow picture) {
  snapshot_.verify(picture, attribute::kCopySignature.id);
  akin::Match& match = group_.files.emplace_back(file.as_match(snapshot_, picture));
  match.content = hex_of(snapshot_.content(picture));
  const std::vector<std::string> companions = file.companion_paths();
  match.companions.assign(companions.begin(), companions.end());
  match.stays = file.stays;
  files_.push_back(file);
  return match;
}

void GroupBuilder::judge(akin::Match& match, const SurveyedFile& file, Words has) {
  for (std::string& word : has) {
    if (std::ranges::count(match.has, word) == 0) {
      match.has.push_back(std::move(word));
    }
  }
  match.redundant = match.has.empty();
  // A hard link from outside the search keeps the bytes where they are.
  if (match.has.empty() && file.identity.links < 2) {
    group_.reclaimable += file.stamp.size;
  }
}

}  // namespace akind
