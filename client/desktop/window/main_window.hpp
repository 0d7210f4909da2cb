#pragma once

#include "client/desktop/window/card_view.hpp"
#include "client/desktop/window/review/review_view.hpp"
#include "client/desktop/window/search_view.hpp"

namespace akin::window {

/// None unless the examples are all folders.
std::vector<Path> folders_among(const std::vector<Example>& examples);

/// The window, with its header bar and its views.
class MainWindow {
 public:
  explicit MainWindow(std::function<void()> on_close);

  void present();
  /// Call this first.
  void search(Find query);
  void review(ReviewView::Query query);
  void check_card(std::vector<Path> sources, std::optional<Path> library);
  void report(const std::string& problem);

 private:
  struct Page {
    View* view;
    /// Asks again, after starting to watch these folders.
    std::function<void(const std::vector<Path>&)> run;
    /// Otherwise it runs when it is first shown.
    bool has_started = false;
  };

  void add_page(const char* title, auto& owner);
  void add_actions();
  GtkWidget* make_header();
  /// The one that shows.
  Page& page();
  void show(View& view);
  void show_started(View& view);
  /// What was dropped, pasted or chosen: pictures to search with, or folders to look in.
  void take(std::vector<Example> examples);

  std::function<void()> on_close_;
  GtkWidget* window_;
  GtkWidget* views_;
  Actions actions_;
  Thumbnails thumbnails_;
  SearchView search_;
  ReviewView duplicates_;
  ReviewView series_;
  CardView card_;
  std::vector<Page> pages_;
  Timer closing_;
};

}  // namespace akin::window
