#include "client/desktop/window/tile.hpp"

#include <algorithm>
#include <span>

#include "client/desktop/window/thumbnails.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kPictureHeight = 132;

/// A file can have thousands of names.
constexpr std::size_t kMostDetails = 4;

/// Printable, with a line for each of the first few details.
std::string details_text(const Item& item) {
  const std::size_t shown = std::min(item.details.size(), kMostDetails);
  std::string text;
  for (const std::string& detail : std::span(item.details).first(shown)) {
    text.append(text.empty() ? "" : "\n").append(printable(detail));
  }
  const std::size_t rest = item.details.size() - shown;
  return rest == 0 ? text : text + "\nand " + number_phrase(rest) + " more";
}

}  // namespace

std::string folder_phrase(const Path& folder) {
  const std::string home = g_get_home_dir();
  const bool is_below_home = (folder.native() + "/").starts_with(home + "/");
  return printable(is_below_home ? "~" + folder.native().substr(home.size()) : folder.native());
}

Tile::Tile(const Item& item)
    : picture_(Thumbnails::make_picture(-1, kPictureHeight)),
      widget_(GTK_WIDGET(g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL, nullptr))) {
  const File& file = item.file;
  GtkWidget* well = styled(gtk_overlay_new(), {"well"});
  gtk_widget_set_overflow(well, GTK_OVERFLOW_HIDDEN);
  gtk_overlay_set_child(GTK_OVERLAY(well), picture_);
  if (item.stacked > 0) {
    GtkWidget* count =
        line_label(count_phrase(item.stacked + 1, "file"), PANGO_ELLIPSIZE_NONE, {"osd", "badge"});
    gtk_widget_set_halign(count, GTK_ALIGN_END);
    gtk_widget_set_valign(count, GTK_ALIGN_START);
    gtk_overlay_add_overlay(GTK_OVERLAY(well), count);
  }

  const std::string name = printable(file.path.filename().native());
  // Only the lines that may be shortened have a tooltip: over the picture, it would hide the menu.
  GtkWidget* place =
      box(GTK_ORIENTATION_VERTICAL, 0,
          {line_label(name, PANGO_ELLIPSIZE_MIDDLE, {"name"}),
           line_label(folder_phrase(file.path.parent_path()), PANGO_ELLIPSIZE_START, {"detail"})});
  gtk_widget_set_tooltip_text(place, printable(file.path.native()).c_str());

  const std::string details = details_text(item);
  GtkWidget* reason =
      line_label(details.substr(0, details.find('\n')), PANGO_ELLIPSIZE_MIDDLE, {"reason"});
  gtk_widget_set_tooltip_text(reason, details.empty() ? nullptr : details.c_str());

  // A video has no dimensions that akin knows of.
  const std::string facts = file.width == 0 ? size_phrase(file.size) : facts_phrase(file);
  for (GtkWidget* part :
       {well, place, line_label(facts, PANGO_ELLIPSIZE_END, {"detail"}),
        line_label(printable(item.note), PANGO_ELLIPSIZE_END, {"note"}), reason}) {
    gtk_box_append(GTK_BOX(widget_), part);
  }
  gtk_widget_add_css_class(widget_, "tile");
  set_class(widget_, "review", item.needs_look);
  set_class(widget_, "stack", item.stacked > 0);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget_), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 name.c_str(), -1);
}

void Tile::update(bool is_selected, bool has_cursor) {
  set_class(widget_, "chosen", is_selected);
  set_class(widget_, "cursor", has_cursor);
  gtk_accessible_update_state(GTK_ACCESSIBLE(widget_), GTK_ACCESSIBLE_STATE_SELECTED,
                              static_cast<int>(is_selected), -1);
}

}  // namespace akin::window
