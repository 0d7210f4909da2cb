#pragma once

#include <vector>

#include "client/desktop/window/query_bar.hpp"
#include "client/desktop/window/view.hpp"

namespace akin::window {

/// The examples on top, and their matches below.
class SearchView {
 public:
  /// `on_history` is told whether there is a query to go back to.
  SearchView(Thumbnails& thumbnails, std::function<void(bool)> on_history);

  View& view() { return view_; }

  /// Without examples, it invites the user to give one.
  void search(Find query);
  /// The same folders and ranking, with other examples.
  void search_with(std::vector<Example> examples);
  void back();
  /// Asks again, after starting to watch these folders.
  void run(const std::vector<Path>& to_watch = {});

 private:
  /// On the worker's thread.
  void ask(Worker& worker, Find query, const std::vector<Path>& to_watch);

  void show(const Answer& answer, bool is_final);
  void invite();
  void offer_folders();
  void refine(std::vector<Example> Find::*list);

  std::function<void(bool)> on_history_;
  View view_;
  QueryBar query_bar_;
  GtkWidget* show_more_ = nullptr;
  GtkWidget* everywhere_ = nullptr;
  std::vector<Find> history_;
  /// False from a new query until its first matches.
  bool keeps_place_ = false;
};

}  // namespace akin::window
