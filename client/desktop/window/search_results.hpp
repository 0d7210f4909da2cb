#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/desktop/window/gallery.hpp"

/// How an answer reads in the window.
namespace akin::window {

/// The stacks whose top files are `unfolded` get an item for each of their files.
std::vector<Section> sections_of(const Answer& answer, const Find& query,
                                 const std::set<Path>& unfolded);

/// "12 pictures like a.jpg, by color".
std::string title_of(const Answer& answer, const Find& query);

/// "12 pictures in 19 files, in ~/Pictures".
std::string summary_of(const Answer& answer, const Find& query, bool is_final);

/// Why there may be no match.
std::string no_match_phrase(const Answer& answer, const Find& query);

}  // namespace akin::window
