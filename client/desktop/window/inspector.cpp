#include "client/desktop/window/inspector.hpp"

#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kLeastInspectorWidth = 380;

/// Fills half of a large screen's height.
constexpr int kInspectedSide = 1024;

std::string date_phrase(const File& file) {
  const std::unique_ptr<GDateTime, Release<g_date_time_unref>> time(
      g_date_time_new_from_unix_local(file.modified / 1'000'000'000));
  return time ? OwnedText(g_date_time_format(time.get(), "%F %R")).get() : "";
}

}  // namespace

Inspector::Inspector(Thumbnails& thumbnails)
    : thumbnails_(thumbnails),
      root_(styled(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12), {"inspector"})) {
  gtk_widget_set_size_request(root_, kLeastInspectorWidth, -1);

  for (Pane& pane : panes_) {
    pane.picture = Thumbnails::make_picture(-1, -1);
    gtk_picture_set_content_fit(GTK_PICTURE(pane.picture), GTK_CONTENT_FIT_CONTAIN);
    GtkWidget* well = styled(gtk_overlay_new(), {"well"});
    gtk_widget_set_vexpand(well, TRUE);
    gtk_widget_set_overflow(well, GTK_OVERFLOW_HIDDEN);
    gtk_overlay_add_overlay(GTK_OVERLAY(well), pane.picture);

    pane.caption = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(root_), box(GTK_ORIENTATION_VERTICAL, 0, {well, pane.caption}));
  }
}

void Inspector::show(const Card& first, const Card& second) {
  show_in(panes_[0], first);
  show_in(panes_[1], second);
}

void Inspector::show_in(Pane& pane, const Card& card) {
  const File& file = card.file;
  remove_children(pane.caption);
  GtkWidget* details = line_label(details_text(card), PANGO_ELLIPSIZE_MIDDLE, {"reason"});
  gtk_widget_set_tooltip_text(details, details_text(card).c_str());
  set_class(pane.caption, "best", card.is_best);
  set_class(pane.caption, "review", card.needs_look);
  for (GtkWidget* line :
       {line_label(printable(file.path.filename().native()), PANGO_ELLIPSIZE_MIDDLE, {"name"}),
        line_label(folder_phrase(file.path.parent_path()), PANGO_ELLIPSIZE_START, {"detail"}),
        line_label(facts_phrase(file) + " · " + date_phrase(file), PANGO_ELLIPSIZE_END, {"detail"}),
        line_label(card.note, PANGO_ELLIPSIZE_END, {"note"}), details}) {
    gtk_label_set_max_width_chars(GTK_LABEL(line), 1);
    gtk_box_append(GTK_BOX(pane.caption), line);
  }

  if (std::exchange(pane.shown, file.path) != file.path) {
    thumbnails_.show(pane.picture, {file.path, {}}, file.modified, kInspectedSide);
  }
}

}  // namespace akin::window
