#pragma once

#include <map>
#include <set>
#include <vector>

#include "client/desktop/window/layout.hpp"
#include "client/desktop/window/thumbnails.hpp"
#include "client/desktop/window/tile.hpp"

namespace akin::window {

struct Section {
  std::string heading;
  std::string remark;
  std::vector<Item> items = {};
};

/// A scrolling grid of items under headings, with a cursor and a selection. Only what is in sight
/// has widgets, so the number of items costs next to nothing. GtkGridView has no headings.
class Gallery {
 public:
  struct Listeners {
    std::function<void()> on_selection;
    /// A double click, or Enter.
    std::function<void()> on_activate;
    /// Space.
    std::function<void()> on_toggle = [] {};
  };

  Gallery(Thumbnails& thumbnails, Listeners listeners);

  GtkWidget* widget() const { return scroller_; }
  void set_menu(GMenuModel* menu);
  void focus() { gtk_widget_grab_focus(canvas_); }

  /// Files that were selected stay so, and the view stays where it is, unless `from_the_top`.
  void set_sections(std::vector<Section> sections, bool from_the_top);

  bool is_empty() const { return items_.empty(); }
  std::vector<Path> selected_paths() const;

 private:
  /// The widgets of one line of the layout.
  struct ShownLine {
    GtkWidget* heading = nullptr;
    std::vector<Tile> tiles = {};
  };

  // gallery.cpp
  void refresh();
  void measure();
  void lay_out();
  void show_visible_lines();
  ShownLine show_line(const Layout::Line& line);
  void hide_line(const ShownLine& line);
  void scroll_to(std::size_t item);

  // gallery_input.cpp
  void listen();
  std::optional<std::size_t> item_at(double x, double y) const;
  void move_cursor(std::size_t item, GdkModifierType modifiers);
  std::optional<std::size_t> item_for_key(guint key) const;
  bool press_key(guint key, GdkModifierType modifiers);
  void click(GtkGesture* gesture, int presses, double x, double y);
  GdkContentProvider* start_drag(double x, double y);
  void show_menu(double x, double y);

  Thumbnails& thumbnails_;
  Listeners listeners_;
  GtkWidget* scroller_;
  GtkWidget* canvas_;
  GtkWidget* menu_ = nullptr;
  GtkAdjustment* scroll_;

  /// Without their items, which are all in `items_`.
  std::vector<Section> sections_;
  std::vector<std::size_t> section_sizes_;
  std::vector<Item> items_;

  Layout::Metrics metrics_;
  Layout layout_;
  int laid_out_width_ = 0;
  std::map<std::size_t, ShownLine> shown_;

  std::optional<std::size_t> cursor_;
  /// Where a range selected with Shift starts.
  std::size_t anchor_ = 0;
  std::set<std::size_t> selection_;
};

}  // namespace akin::window
