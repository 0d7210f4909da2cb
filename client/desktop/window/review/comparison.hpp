#pragma once

#include <array>

#include "client/desktop/window/actions.hpp"
#include "client/desktop/window/review/facts_table.hpp"
#include "client/desktop/window/review/review.hpp"
#include "client/desktop/window/review/row_list.hpp"
#include "client/desktop/window/thumbnails.hpp"

namespace akin::window {

/// The current group: its files in a strip, and two of them large, with their facts. The left one
/// is the first, unless another has been pinned; the right one follows the cursor.
class ComparisonPanel {
 public:
  /// `keys` is where it adds its own. `on_toggle` is asked to tick or untick a file of the group.
  ComparisonPanel(const Review& review, Thumbnails& thumbnails, Actions& keys,
                  std::function<void(std::size_t)> on_toggle);

  GtkWidget* widget() const { return root_; }
  void focus() { gtk_widget_grab_focus(stage_.widget()); }

  /// After any change to the review.
  void show();
  /// After the files may have changed.
  void forget();

  /// The file of the group that keys act on.
  std::size_t cursor() const { return cursor_; }
  /// If there is such a file.
  void move_cursor(std::size_t file);

 private:
  struct Heading {
    GtkWidget* root = nullptr;
    GtkWidget* tick = nullptr;
    ContrastLabel name;
    GtkWidget* verdict = nullptr;
    GtkWidget* reasons = nullptr;
  };

  // comparison.cpp
  void make_heading(std::size_t side);
  RowList::Row make_tile();
  std::vector<Pair> upcoming() const;

  // comparison_tools.cpp
  void add_keys(Actions& keys);
  GtkWidget* make_tools(const Actions& keys);
  void show_tools();

  const Review& review_;
  Thumbnails& thumbnails_;
  std::function<void(std::size_t)> on_toggle_;
  Stage stage_;
  FactsTable facts_;
  RowList strip_;
  std::array<Heading, 2> headings_;
  std::array<GtkWidget*, 3> modes_{};
  GtkWidget* zoom_ = nullptr;
  GtkWidget* place_ = nullptr;
  GtkWidget* split_ = nullptr;
  GtkWidget* root_ = nullptr;

  /// Of the group that is shown.
  std::string bookmark_;
  /// The files on the left and on the right. The cursor is on one of them.
  std::array<std::size_t, 2> shown_{0, 1};
  std::size_t cursor_ = 1;
};

}  // namespace akin::window
