// The rows of a SideBar. A list may be laid out again after its items have gone.

#include <algorithm>

#include "client/desktop/window/review/side_bar.hpp"
#include "client/desktop/window/tile.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kRowPictureWidth = 64;
constexpr int kRowPictureHeight = 48;
constexpr int kIndent = 12;
/// Deeper folders would leave no room for their names.
constexpr std::size_t kMostIndents = 6;

std::string folder_state(const FolderCount& count, bool is_protected) {
  if (is_protected) {
    return count_phrase(count.files, "file") + ", protected";
  }
  return count.ticked == 0 ? count_phrase(count.files, "file")
                           : number_phrase(count.ticked) + " of " + number_phrase(count.files) +
                                 " ticked (" + size_phrase(count.ticked_bytes) + ")";
}

}  // namespace

RowList::Row SideBar::make_group_row() {
  GtkWidget* picture = Thumbnails::make_picture(-1, -1);
  GtkWidget* name = line_label("", PANGO_ELLIPSIZE_MIDDLE, {"name"});
  GtkWidget* place = line_label("", PANGO_ELLIPSIZE_START, {"detail"});
  GtkWidget* state = line_label("", PANGO_ELLIPSIZE_END, {"verdict"});
  GtkWidget* row = box(GTK_ORIENTATION_HORIZONTAL, 8,
                       {Thumbnails::framed(picture, kRowPictureWidth, kRowPictureHeight),
                        box(GTK_ORIENTATION_VERTICAL, 0, {name, place, state})});

  return {row, [=, this](std::size_t position) {
            if (position >= review_.shown().size()) {
              return;
            }
            const ReviewedGroup& each = review_.groups()[review_.shown()[position]];
            const Match& first = each.group.files[0];
            const Order order = arrangement().order;
            const bool is_by_date = order == Order::kNewest || order == Order::kOldest;
            set_text(name, first.path.filename());
            set_text(place, is_by_date ? each.date.substr(0, each.date.find('T'))
                                       : folder_phrase(first.path.parent_path()));
            set_text(state, state_of(each));
            set_class(state, "good", each.is_kept);
            set_class(state, "doubtful", each.group.kind.empty() && each.ticked.unproved > 0);
            thumbnails_.show(picture, first, Thumbnails::kSmallSide);
          }};
}

RowList::Row SideBar::make_folder_row() {
  const auto shown = std::make_shared<std::size_t>();
  GtkWidget* arrow = styled(gtk_button_new_from_icon_name("pan-end-symbolic"), {"flat"});
  gtk_widget_set_valign(arrow, GTK_ALIGN_CENTER);
  connect(arrow, "clicked", [this, shown] {
    point_at_folder(*shown);
    unfold(!unfolded_[folder_cursor_]);
  });
  GtkWidget* tick = tick_box([this, shown] {
    point_at_folder(*shown);
    listeners_.on_toggle_folder();
  });
  gtk_widget_set_tooltip_text(tick, "Tick the files there that can go (Space)");
  GtkWidget* name = line_label("", PANGO_ELLIPSIZE_MIDDLE, {"name"});
  GtkWidget* state = line_label("", PANGO_ELLIPSIZE_END, {"verdict"});
  GtkWidget* row = box(GTK_ORIENTATION_HORIZONTAL, 4,
                       {arrow, tick, box(GTK_ORIENTATION_VERTICAL, 0, {name, state})});

  return {row, [=, this](std::size_t position) {
            if (position >= counts_.size()) {
              return;
            }
            *shown = position;
            const FolderCount& count = counts_[position];
            const bool is_protected = listeners_.is_protected(count.folder);
            const bool is_partial = count.ticked > 0 && count.ticked < count.files;
            set_tick(tick, is_partial ? std::nullopt : std::optional(count.ticked > 0));
            gtk_button_set_icon_name(GTK_BUTTON(arrow), unfolded_[count.folder]
                                                            ? "pan-down-symbolic"
                                                            : "pan-end-symbolic");
            gtk_widget_set_opacity(arrow, count.has_folders ? 1 : 0);
            gtk_widget_set_margin_start(
                arrow, kIndent * static_cast<int>(std::min(count.depth, kMostIndents)));
            set_text(name, position == 0 ? "All Folders" : folder_phrase(count.name));
            set_text(state, folder_state(count, is_protected));
            set_class(state, "good", is_protected);
          }};
}

}  // namespace akin::window
