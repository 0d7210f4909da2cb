// How a Gallery answers the keyboard and the pointer.

#include <algorithm>

#include "client/desktop/window/gallery.hpp"
#include "client/desktop/window/transfer.hpp"

namespace akin::window {
namespace {

constexpr GdkModifierType kNoModifier = {};

GdkModifierType modifiers_of(GtkGesture* gesture) {
  return gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
}

}  // namespace

void Gallery::listen() {
  GtkEventController* keys = gtk_event_controller_key_new();
  connect(keys, "key-pressed", [this](guint key, guint /*code*/, GdkModifierType modifiers) {
    return static_cast<gboolean>(press_key(key, modifiers));
  });
  gtk_widget_add_controller(canvas_, keys);

  GtkGesture* clicks = gtk_gesture_click_new();
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(clicks), 0);
  connect(clicks, "pressed",
          [this, clicks](int presses, double x, double y) { click(clicks, presses, x, y); });
  // A press inside the selection may start a drag of all of it, so only the release narrows it.
  connect(clicks, "released", [this, clicks](int /*presses*/, double x, double y) {
    const auto item = item_at(x, y);
    if (item && (modifiers_of(clicks) & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) == 0 &&
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(clicks)) == GDK_BUTTON_PRIMARY) {
      move_cursor(*item, kNoModifier);
    }
  });
  gtk_widget_add_controller(canvas_, GTK_EVENT_CONTROLLER(clicks));

  GtkDragSource* drags = gtk_drag_source_new();
  connect(drags, "prepare", [this, drags](double x, double y) {
    const Owned<GtkIconPaintable> icon(
        gtk_icon_theme_lookup_icon(gtk_icon_theme_get_for_display(gtk_widget_get_display(canvas_)),
                                   "image-x-generic", nullptr, 48, 1, GTK_TEXT_DIR_NONE, {}));
    gtk_drag_source_set_icon(drags, GDK_PAINTABLE(icon.get()), 0, 0);
    return start_drag(x, y);
  });
  gtk_widget_add_controller(canvas_, GTK_EVENT_CONTROLLER(drags));
}

void Gallery::set_menu(GMenuModel* menu) {
  menu_ = gtk_popover_menu_new_from_model(menu);
  gtk_popover_set_has_arrow(GTK_POPOVER(menu_), FALSE);
  gtk_widget_set_halign(menu_, GTK_ALIGN_START);
  gtk_widget_set_parent(menu_, canvas_);
}

std::optional<std::size_t> Gallery::item_at(double x, double y) const {
  const auto [first, end] = layout_.lines_between(static_cast<int>(y), static_cast<int>(y) + 1);
  if (first == end || y >= layout_.height()) {
    return std::nullopt;
  }

  const Layout::Line& line = layout_.lines()[first];
  for (std::size_t column = 0; column < line.items; ++column) {
    if (x >= layout_.left_of(column) && x < layout_.left_of(column) + layout_.tile_width()) {
      return line.first_item + column;
    }
  }
  return std::nullopt;
}

/// Shift selects the range up to the item; Control leaves the selection as it is.
void Gallery::move_cursor(std::size_t item, GdkModifierType modifiers) {
  cursor_ = item;
  if ((modifiers & GDK_SHIFT_MASK) == 0) {
    anchor_ = item;
  }
  if ((modifiers & GDK_CONTROL_MASK) == 0) {
    selection_.clear();
  }
  if ((modifiers & GDK_CONTROL_MASK) == 0 || (modifiers & GDK_SHIFT_MASK) != 0) {
    for (std::size_t each = std::min(anchor_, item); each <= std::max(anchor_, item); ++each) {
      selection_.insert(each);
    }
  }
  refresh();
  listeners_.on_selection();
}

std::optional<std::size_t> Gallery::item_for_key(guint key) const {
  const std::size_t item = cursor_.value_or(0);
  const int page = std::max(1, gtk_widget_get_height(scroller_) / metrics_.tile_height);
  switch (key) {
    case GDK_KEY_Left:
      return std::max<std::size_t>(item, 1) - 1;
    case GDK_KEY_Right:
      return std::min(item + 1, items_.size() - 1);
    case GDK_KEY_Up:
      return layout_.item_below(item, -1);
    case GDK_KEY_Down:
      return layout_.item_below(item, 1);
    case GDK_KEY_Page_Up:
      return layout_.item_below(item, -page);
    case GDK_KEY_Page_Down:
      return layout_.item_below(item, page);
    case GDK_KEY_Home:
      return 0;
    case GDK_KEY_End:
      return items_.size() - 1;
    default:
      return std::nullopt;
  }
}

bool Gallery::press_key(guint key, GdkModifierType modifiers) {
  // Keys typed in the menu pass through here too.
  if (!cursor_ || (modifiers & GDK_ALT_MASK) != 0 || gtk_widget_get_visible(menu_) != 0) {
    return false;
  }
  const std::size_t cursor = *cursor_;
  const bool has_control = (modifiers & GDK_CONTROL_MASK) != 0;

  if (const auto item = item_for_key(key)) {
    move_cursor(*item, modifiers);
    scroll_to(*item);
  } else if (gdk_keyval_to_lower(key) == GDK_KEY_a && has_control) {
    anchor_ = 0;
    move_cursor(items_.size() - 1, GDK_SHIFT_MASK);
    move_cursor(cursor, GDK_CONTROL_MASK);
  } else if (key == GDK_KEY_space && has_control) {
    if (selection_.erase(cursor) == 0) {
      selection_.insert(cursor);
    }
    move_cursor(cursor, GDK_CONTROL_MASK);
  } else if (key == GDK_KEY_space) {
    listeners_.on_toggle();
  } else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && !has_control) {
    listeners_.on_activate();
  } else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK) != 0)) {
    const Layout::Line& line = layout_.lines()[layout_.line_of(cursor)];
    scroll_to(cursor);
    show_menu(layout_.left_of(cursor - line.first_item) + layout_.tile_width() / 2.0,
              line.top + metrics_.tile_height / 2.0);
  } else {
    return false;
  }
  return true;
}

void Gallery::click(GtkGesture* gesture, int presses, double x, double y) {
  focus();
  const auto item = item_at(x, y);
  if (!item) {
    return;
  }

  GdkModifierType modifiers = modifiers_of(gesture);
  if ((modifiers & GDK_CONTROL_MASK) != 0) {
    if (selection_.erase(*item) == 0) {
      selection_.insert(*item);
    }
  } else if ((modifiers & GDK_SHIFT_MASK) == 0 && selection_.contains(*item)) {
    modifiers = GDK_CONTROL_MASK;
  }
  move_cursor(*item, modifiers);

  const guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
  if (button == GDK_BUTTON_SECONDARY) {
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    show_menu(x, y);
  } else if (button == GDK_BUTTON_PRIMARY && presses == 2) {
    listeners_.on_activate();
  }
}

GdkContentProvider* Gallery::start_drag(double x, double y) {
  const std::vector<Path> paths = selected_paths();
  return item_at(x, y) && !paths.empty() ? offer_files(paths) : nullptr;
}

void Gallery::show_menu(double x, double y) {
  const GdkRectangle point = {static_cast<int>(x), static_cast<int>(y), 1, 1};
  gtk_popover_set_pointing_to(GTK_POPOVER(menu_), &point);
  gtk_popover_popup(GTK_POPOVER(menu_));
}

}  // namespace akin::window
