#include "client/desktop/window/review/row_list.hpp"

#include <algorithm>

namespace akin::window {

RowList::RowList(GtkOrientation orientation, std::function<Row()> make_row,
                 std::function<void(std::size_t)> on_click)
    : is_vertical_(orientation == GTK_ORIENTATION_VERTICAL),
      make_row_(std::move(make_row)),
      scroller_(gtk_scrolled_window_new()),
      canvas_(GTK_WIDGET(
          g_object_new(GTK_TYPE_FIXED, "accessible-role", GTK_ACCESSIBLE_ROLE_LIST, nullptr))) {
  auto* scroller = GTK_SCROLLED_WINDOW(scroller_);
  gtk_scrolled_window_set_child(scroller, canvas_);
  is_vertical_ ? gtk_scrolled_window_set_policy(scroller, GTK_POLICY_EXTERNAL, GTK_POLICY_AUTOMATIC)
               : gtk_scrolled_window_set_policy(scroller, GTK_POLICY_AUTOMATIC, GTK_POLICY_NEVER);
  gtk_widget_set_vexpand(scroller_, is_vertical_);
  gtk_widget_set_can_focus(scroller_, FALSE);

  GtkAdjustment* across = gtk_scrolled_window_get_hadjustment(scroller);
  GtkAdjustment* down = gtk_scrolled_window_get_vadjustment(scroller);
  scroll_ = is_vertical_ ? down : across;
  // Sizes change in the middle of GTK's layout, when no widget may be added.
  const auto fill_soon = [this] { on_main_thread([this] { fill(); }); };
  connect(across, "changed", fill_soon);
  connect(down, "changed", fill_soon);
  connect(scroll_, "value-changed", fill_soon);

  GtkGesture* clicks = gtk_gesture_click_new();
  connect(clicks, "released", [this, on_click = std::move(on_click)](int, double x, double y) {
    const double position = (is_vertical_ ? y : x) / pitch_;
    if (position >= 0 && position < static_cast<double>(count_)) {
      on_click(static_cast<std::size_t>(position));
    }
  });
  gtk_widget_add_controller(canvas_, GTK_EVENT_CONTROLLER(clicks));
}

RowList::Slot RowList::make_slot() {
  Row row = make_row_();
  GtkWidget* item = GTK_WIDGET(g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "accessible-role",
                                            GTK_ACCESSIBLE_ROLE_LIST_ITEM, nullptr));
  gtk_box_append(GTK_BOX(item), std::exchange(row.widget, styled(item, {"item"})));
  gtk_fixed_put(GTK_FIXED(canvas_), item, 0, 0);
  return {std::move(row), std::nullopt};
}

/// A row's size follows the theme's font.
void RowList::measure() {
  GtkRequisition size{};
  gtk_widget_get_preferred_size(slots_.emplace_back(make_slot()).row.widget, &size, nullptr);
  pitch_ = std::max(1, is_vertical_ ? size.height : size.width);
}

void RowList::show(std::size_t count, std::size_t cursor) {
  if (slots_.empty()) {
    measure();
  }
  seeks_cursor_ = seeks_cursor_ || count != count_ || cursor != cursor_;
  count_ = count;
  cursor_ = cursor;

  const int length = static_cast<int>(count) * pitch_;
  gtk_widget_set_size_request(canvas_, is_vertical_ ? -1 : length, is_vertical_ ? length : -1);
  for (Slot& slot : slots_) {
    slot.position.reset();
  }
  fill();
}

std::size_t RowList::page() const {
  return std::max(1, static_cast<int>(gtk_adjustment_get_page_size(scroll_)) / pitch_);
}

void RowList::fill() {
  const double top = static_cast<double>(cursor_) * pitch_;
  const double extent = gtk_adjustment_get_page_size(scroll_);
  // A window that shrinks must not push the cursor out of sight.
  const double offset = top - gtk_adjustment_get_value(scroll_);
  const double before = std::exchange(extent_, extent);
  seeks_cursor_ = seeks_cursor_ || (extent < before && offset >= 0 && offset < before);
  if (seeks_cursor_ && extent > 0 &&
      gtk_adjustment_get_upper(scroll_) >= static_cast<double>(count_) * pitch_) {
    // A glimpse of its neighbours shows that there are more.
    const double glimpse = pitch_ / 3.0;
    gtk_adjustment_clamp_page(scroll_, top - glimpse, top + pitch_ + glimpse);
    gtk_adjustment_clamp_page(scroll_, top, top + pitch_);
    seeks_cursor_ = false;
  }

  // A row may be cut at each end.
  while (slots_.size() < std::min(page() + 2, count_)) {
    slots_.push_back(make_slot());
  }

  const auto first = static_cast<std::size_t>(gtk_adjustment_get_value(scroll_) / pitch_);
  for (std::size_t position = first; position < first + slots_.size(); ++position) {
    Slot& slot = slots_[position % slots_.size()];
    GtkWidget* item = slot.row.widget;
    gtk_widget_set_visible(item, position < count_);
    gtk_widget_set_size_request(item, is_vertical_ ? gtk_widget_get_width(scroller_) : pitch_, -1);
    if (position < count_ && std::exchange(slot.position, position) != position) {
      const double start = static_cast<double>(position) * pitch_;
      gtk_fixed_move(GTK_FIXED(canvas_), item, is_vertical_ ? 0 : start, is_vertical_ ? start : 0);
      set_class(item, "cursor", position == cursor_);
      gtk_accessible_update_state(GTK_ACCESSIBLE(item), GTK_ACCESSIBLE_STATE_SELECTED,
                                  static_cast<int>(position == cursor_), -1);
      slot.row.show(position);
    }
  }
}

}  // namespace akin::window
