#pragma once

#include <string>
#include <vector>

#include "daemon/duplicates/group_search.hpp"

/// Whether a file can go without loss. Each function gives words for what would be lost with it,
/// and only none at all means that it is redundant.
namespace akind {

using Words = std::vector<std::string>;

/// The word for what could not be looked at, and so may hold anything.
inline constexpr const char* kUnchecked = "unchecked";

/// What the picture `copy.row` holds that `first` lacks. `copy.verdict` is against `first`.
Words surplus_of_picture(PictureRow first, const sig::Copy& copy, const GroupSearch& search);

/// What `other` has, apart from its bytes, that `first` lacks.
Words surplus_of_file(const SurveyedFile& first, const SurveyedFile& other, bool have_equal_bytes);

}  // namespace akind
