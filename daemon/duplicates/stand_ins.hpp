#pragma once

#include <span>

#include "daemon/duplicates/survey.hpp"

namespace akind {

/// Finds for each file of a group one that can stay in its place, and sets `instead` and `stays`.
/// That is on the same drive, unless the request says which side stays, and not in a folder
/// that loses to the file's own. Where it is not the first
/// file, it has the bytes of the first or of the file itself: so of two identical edits, one is
/// redundant. `files` are in the order of the group.
void choose_stand_ins(akin::Group& group, std::span<const SurveyedFile> files);

}  // namespace akind
