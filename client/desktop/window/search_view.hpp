#pragma once

#include <set>
#include <vector>

#include "client/desktop/window/meaning_bar.hpp"
#include "client/desktop/window/query_bar.hpp"
#include "client/desktop/window/view.hpp"
#include "client/meaning/setup.hpp"

namespace akin::window {

/// The words and the examples on top, and their matches below.
class SearchView {
 public:
  /// `on_history` is told whether there is a query to go back to.
  SearchView(Thumbnails& thumbnails, std::function<void(bool)> on_history);

  View& view() { return view_; }

  /// Without examples or words, it invites the user to give some.
  void search(Find query);
  /// The same folders and ranking, with other examples.
  void search_with(std::vector<Example> examples);
  void back();
  /// Asks again, after starting to watch these folders.
  void run(const std::vector<Path>& to_watch = {});
  void focus_words() { query_bar_.focus_words(); }

 private:
  void add_actions();
  /// Searches with the last query as this changes it.
  void amend(const std::function<void(Find&)>& change);
  void refine(std::vector<Example> Find::*list);
  void toggle_stacks();

  /// On the worker's thread.
  void ask(Worker& worker, Find query, const std::vector<Path>& to_watch);
  /// Without disturbing the user, where more pictures have been covered since the answer.
  void ask_again();

  void show(Answer answer, bool is_final);

  // search_offers.cpp
  void invite();
  void offer_folders();
  void offer_meaning(const ModelOffer& offer);

  std::function<void(bool)> on_history_;
  View view_;
  Gallery gallery_;
  QueryBar query_bar_;
  MeaningBar meaning_bar_;
  GtkWidget* show_more_ = nullptr;
  GtkWidget* everywhere_ = nullptr;
  std::vector<Find> history_;
  Answer answer_;
  /// The top files of the stacks that are spread out.
  std::set<Path> unfolded_;
  /// False from a new query until its first matches.
  bool keeps_place_ = false;
  bool is_inviting_ = false;
  std::unique_ptr<Worker> repeater_;
};

}  // namespace akin::window
