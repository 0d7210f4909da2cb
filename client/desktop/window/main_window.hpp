#pragma once

#include "client/desktop/window/duplicates_view.hpp"
#include "client/desktop/window/search_view.hpp"

namespace akin::window {

/// Nothing unless the examples are all folders.
std::optional<Dupes> duplicates_in(const std::vector<Example>& examples);

/// The window, with its header bar and its two views.
class MainWindow {
 public:
  explicit MainWindow(std::function<void()> on_close);

  void present();
  void search(Find query);
  void find_duplicates(Dupes request);
  void report(const std::string& problem);

 private:
  void add_actions();
  GtkWidget* make_header();
  bool shows_duplicates();
  void show(View& view);
  /// What was dropped, pasted or chosen: pictures to search with, or folders to look in.
  void take(std::vector<Example> examples);
  void run(const std::vector<Path>& to_watch);
  void show_shortcuts();

  std::function<void()> on_close_;
  GtkWidget* window_;
  GtkWidget* views_;
  Actions actions_;
  Thumbnails thumbnails_;
  SearchView search_;
  DuplicatesView duplicates_;
};

}  // namespace akin::window
