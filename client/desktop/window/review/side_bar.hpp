#pragma once

#include <map>
#include <span>
#include <vector>

#include "client/desktop/window/actions.hpp"
#include "client/desktop/window/review/folder_counts.hpp"
#include "client/desktop/window/review/row_list.hpp"
#include "client/desktop/window/review/verdict.hpp"
#include "client/desktop/window/thumbnails.hpp"

namespace akin::window {

/// The groups of a review, with their order and filters; or in their place, its folders.
class SideBar {
 public:
  struct Listeners {
    std::function<void()> on_arrangement;
    std::function<void(std::size_t position)> on_position;
    /// The check box of the folder().
    std::function<void()> on_toggle_folder;
    std::function<bool(const Path& folder)> is_protected;
  };

  /// `keys` is where it adds its own.
  SideBar(const Review& review, std::span<const Kind> kinds, Thumbnails& thumbnails, Actions& keys,
          Listeners listeners);

  GtkWidget* widget() const { return root_; }
  /// Shows these below the folders.
  void set_folder_tools(GtkWidget* tools);

  /// After any change to the review.
  void show();

  Arrangement arrangement() const;
  void clear_filters();

  /// The one under the cursor, while the folders are shown.
  const FolderCount* folder() const;
  /// Shows or hides the folders within that one.
  void unfold(bool is_unfolded);

 private:
  // side_bar.cpp
  void add_keys(Actions& keys);
  /// In whichever list is shown, as far as it goes.
  void step(std::ptrdiff_t rows);
  void point_at_folder(std::size_t row);
  void show_folders(bool shows_folders);
  void filter_by(const Path& folder);
  void list_folders();

  // side_bar_rows.cpp
  RowList::Row make_group_row();
  RowList::Row make_folder_row();

  const Review& review_;
  std::span<const Kind> kinds_;
  Thumbnails& thumbnails_;
  Listeners listeners_;
  GtkDropDown* order_;
  GtkDropDown* kind_;
  RowList groups_;
  RowList folders_;
  std::array<GtkWidget*, 2> tabs_{};
  GtkWidget* filter_ = nullptr;
  GtkWidget* filter_label_ = nullptr;
  GtkWidget* folder_page_ = nullptr;
  GtkWidget* root_ = nullptr;

  Path filter_folder_;
  /// Empty while the groups are shown.
  std::vector<FolderCount> counts_;
  /// What the user has folded or unfolded.
  std::map<Path, bool> unfolded_;
  Path folder_cursor_;
  std::size_t folder_row_ = 0;
};

}  // namespace akin::window
