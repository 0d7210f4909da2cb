#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "client/desktop/window/gtk.hpp"

namespace akin::window {

/// A scrolling list of rows of one size, with a cursor that its owner moves. Only the rows in sight
/// have widgets. GtkListView would keep 200, and ask for a thumbnail for each.
class RowList {
 public:
  struct Row {
    GtkWidget* widget;
    /// Makes the widget show the item at a position.
    std::function<void(std::size_t)> show;
  };

  RowList(GtkOrientation orientation, std::function<Row()> make_row,
          std::function<void(std::size_t)> on_click);

  GtkWidget* widget() const { return scroller_; }

  /// Shows the items anew, and scrolls to the cursor if that or the count has changed.
  void show(std::size_t count, std::size_t cursor);

  /// How many rows are in sight.
  std::size_t page() const;

 private:
  struct Slot {
    Row row;
    std::optional<std::size_t> position;
  };

  Slot make_slot();
  void measure();
  void fill();

  bool is_vertical_;
  std::function<Row()> make_row_;
  GtkWidget* scroller_;
  GtkWidget* canvas_;
  GtkAdjustment* scroll_;
  /// An item is in the slot that its position gives, modulo their number.
  std::vector<Slot> slots_;
  /// Of a row, along the list.
  int pitch_ = 1;
  std::size_t count_ = 0;
  std::size_t cursor_ = 0;
  /// Until the list has been given its length, it cannot scroll there.
  bool seeks_cursor_ = false;
  /// How much of the list was in sight when it was last filled, in pixels.
  double extent_ = 0;
};

}  // namespace akin::window
