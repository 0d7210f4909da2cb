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

}  // namespace

std::string folder_phrase(const Path& folder) {
  const std::string home = g_get_home_dir();
  const bool is_below_home = folder.native().starts_with(home + "/");
  return printable(is_below_home ? "~" + folder.native().substr(home.size()) : folder.native());
}

std::string details_text(const Card& card) {
  const std::size_t shown = std::min(card.details.size(), kMostDetails);
  std::string text;
  for (const std::string& detail : std::span(card.details).first(shown)) {
    text.append(text.empty() ? "" : "\n").append(printable(detail));
  }
  const std::size_t rest = card.details.size() - shown;
  return rest == 0 ? text : text + "\nand " + number_phrase(rest) + " more";
}

Tile::Tile(const File& file, std::function<void()> on_toggle)
    : picture_(Thumbnails::make_picture(-1, kPictureHeight)),
      check_(gtk_check_button_new()),
      note_(line_label("", PANGO_ELLIPSIZE_END, {"note"})),
      details_(line_label("", PANGO_ELLIPSIZE_END, {"reason"})),
      widget_(GTK_WIDGET(g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL, nullptr))) {
  gtk_widget_set_halign(check_, GTK_ALIGN_START);
  gtk_widget_set_valign(check_, GTK_ALIGN_START);
  gtk_widget_set_focusable(check_, FALSE);
  gtk_widget_set_tooltip_text(check_, "Mark for the trash (Space)");
  // The card is the truth: the box only asks for a change, and update() makes it.
  connect(check_, "toggled", [check = check_, on_toggle = std::move(on_toggle)] {
    if (g_object_get_data(G_OBJECT(check), "is-updating") == nullptr) {
      on_toggle();
    }
  });

  GtkWidget* well = styled(gtk_overlay_new(), {"well"});
  gtk_widget_set_overflow(well, GTK_OVERFLOW_HIDDEN);
  gtk_overlay_set_child(GTK_OVERLAY(well), picture_);
  gtk_overlay_add_overlay(GTK_OVERLAY(well), check_);

  const std::string name = printable(file.path.filename().native());
  // Only the lines that may be shortened have a tooltip: over the picture, it would hide the menu.
  GtkWidget* place =
      box(GTK_ORIENTATION_VERTICAL, 0,
          {line_label(name, PANGO_ELLIPSIZE_MIDDLE, {"name"}),
           line_label(folder_phrase(file.path.parent_path()), PANGO_ELLIPSIZE_START, {"detail"})});
  gtk_widget_set_tooltip_text(place, printable(file.path.native()).c_str());

  for (GtkWidget* part :
       {well, place, line_label(facts_phrase(file), PANGO_ELLIPSIZE_END, {"detail"}), note_,
        details_}) {
    gtk_box_append(GTK_BOX(widget_), part);
  }
  gtk_widget_add_css_class(widget_, "tile");
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget_), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 name.c_str(), -1);
}

void Tile::update(const Card& card, bool is_selected, bool has_cursor) {
  gtk_label_set_text(GTK_LABEL(note_), card.note.c_str());
  const std::string details = details_text(card);
  gtk_label_set_text(GTK_LABEL(details_), details.substr(0, details.find('\n')).c_str());
  gtk_widget_set_tooltip_text(details_, details.empty() ? nullptr : details.c_str());
  set_class(widget_, "review", card.needs_look);
  set_class(widget_, "best", card.is_best);
  set_class(widget_, "gone", card.is_gone);
  set_class(widget_, "checked", card.is_checked.value_or(false));
  set_class(widget_, "chosen", is_selected);
  set_class(widget_, "cursor", has_cursor);
  gtk_accessible_update_state(GTK_ACCESSIBLE(widget_), GTK_ACCESSIBLE_STATE_SELECTED,
                              static_cast<int>(is_selected), -1);

  gtk_widget_set_visible(check_, card.is_checked.has_value());
  g_object_set_data(G_OBJECT(check_), "is-updating", check_);
  gtk_check_button_set_active(GTK_CHECK_BUTTON(check_), card.is_checked.value_or(false));
  g_object_set_data(G_OBJECT(check_), "is-updating", nullptr);
}

}  // namespace akin::window
