#include "client/desktop/window/review/contrast_label.hpp"

#include <algorithm>
#include <array>

#include "client/desktop/window/tile.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {

ContrastLabel::ContrastLabel()
    : before_(line_label("", PANGO_ELLIPSIZE_START)),
      differing_(line_label("", PANGO_ELLIPSIZE_MIDDLE, {"differs"})),
      after_(line_label("", PANGO_ELLIPSIZE_END)),
      root_(box(GTK_ORIENTATION_HORIZONTAL, 0, {before_, differing_, after_})) {
  // A box shares its room out evenly. Here, what differs takes all that it needs first.
  const auto measure = [](GtkWidget* root, GtkOrientation orientation, int /*for_size*/, int* least,
                          int* natural, int* /*least_baseline*/, int* /*natural_baseline*/) {
    *least = *natural = 0;
    for (auto* part = gtk_widget_get_first_child(root); part != nullptr;
         part = gtk_widget_get_next_sibling(part)) {
      int own_least = 0;
      int own = 0;
      gtk_widget_measure(part, orientation, -1, &own_least, &own, nullptr, nullptr);
      const bool adds_up = orientation == GTK_ORIENTATION_HORIZONTAL;
      *least = adds_up ? *least + own_least : std::max(*least, own_least);
      *natural = adds_up ? *natural + own : std::max(*natural, own);
    }
  };
  const auto allocate = [](GtkWidget* root, int width, int height, int /*baseline*/) {
    GtkWidget* const first = gtk_widget_get_first_child(root);
    const std::array parts = {first, gtk_widget_get_next_sibling(first),
                              gtk_widget_get_last_child(root)};
    std::array<GtkRequestedSize, 3> sizes{};
    for (std::size_t at = 0; at < parts.size(); ++at) {
      gtk_widget_measure(parts[at], GTK_ORIENTATION_HORIZONTAL, -1, &sizes[at].minimum_size,
                         &sizes[at].natural_size, nullptr, nullptr);
      width -= sizes[at].minimum_size;
    }
    width = gtk_distribute_natural_allocation(std::max(width, 0), 1, &sizes[1]);
    sizes[1].natural_size = sizes[1].minimum_size;
    gtk_distribute_natural_allocation(width, sizes.size(), sizes.data());

    GtkAllocation place{0, 0, 0, height};
    for (std::size_t at = 0; at < parts.size(); ++at) {
      place.x += std::exchange(place.width, sizes[at].minimum_size);
      gtk_widget_size_allocate(parts[at], &place, -1);
    }
  };
  gtk_widget_set_layout_manager(root_, gtk_custom_layout_new(nullptr, measure, allocate));
  gtk_widget_set_hexpand(root_, TRUE);
}

void ContrastLabel::show(const Contrast& text) {
  set_text(before_, text.before);
  set_text(differing_, text.differing);
  set_text(after_, text.after);
  gtk_widget_set_visible(differing_, !text.differing.empty());
  gtk_widget_set_tooltip_text(root_, printable(text.before + text.differing + text.after).c_str());
}

Contrast name_contrast(const Path& file, const Path& other) {
  return contrast(file.filename().native(), other.filename().native(), " ._-");
}

Contrast folder_contrast(const Path& file, const Path& other) {
  return contrast(folder_phrase(file.parent_path()), folder_phrase(other.parent_path()), "/");
}

}  // namespace akin::window
