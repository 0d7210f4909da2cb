#pragma once

#include <string>

#include "client/desktop/window/gtk.hpp"
#include "client/desktop/window/review/review.hpp"

/// What a review says of its groups and files. Any bytes.
namespace akin::window {

/// "Keep", "Can go: identical", "Review: copy (cropped)", "Less sharp".
std::string verdict_on(const Match& file, const Group& group);

/// Why it is first, what it has of its own, its damage and its other names.
std::string reasons_for(const Match& file, const Group& group);

/// The file to compare with the first before any other: one that is to be reviewed, or else the
/// second.
std::size_t first_to_see(const Group& group);

/// Colours a label that shows the verdict.
void style_verdict(GtkWidget* label, const Match& file, const Group& group);

/// "3 files, 1 ticked (2.4 MB)".
std::string state_of(const ReviewedGroup& each);

/// A way to narrow the list.
struct Kind {
  const char* label;
  bool (*includes)(const ReviewedGroup&);
};

/// The first includes every group.
std::span<const Kind> kinds_of_duplicates();
std::span<const Kind> kinds_of_series();

}  // namespace akin::window
