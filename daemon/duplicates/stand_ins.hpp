#pragma once

#include <map>
#include <span>

#include "daemon/duplicates/survey.hpp"

namespace akind {

/// By the Match::content of a picture, that of another of its group which holds all that it does.
/// No source has a source itself.
using Sources = std::map<std::string, std::string>;

/// Finds for each file of a group one that can stay in its place, and sets `instead` and `stays`.
/// That is on the same drive, unless the request says which side stays, and not in a bin, a bundle
/// or a folder that loses to the file's own. It has the bytes of the first file, of the file's
/// source or of the file itself: so of two identical edits, one is redundant. `files` are in the
/// order of the group.
void choose_stand_ins(akin::Group& group, std::span<const SurveyedFile> files,
                      const Sources& sources);

}  // namespace akind
