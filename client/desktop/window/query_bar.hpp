#pragma once

#include <functional>

#include "client/desktop/window/actions.hpp"
#include "client/desktop/window/thumbnails.hpp"

namespace akin::window {

/// Shows a query above its matches: the words, the examples and the ranking. All can be changed
/// there.
class QueryBar {
 public:
  QueryBar(Thumbnails& thumbnails, Actions& actions, std::function<void(Find)> on_change);

  GtkWidget* widget() const { return root_; }
  void show(const Find& query);
  void focus_words() { gtk_widget_grab_focus(words_); }

 private:
  void listen_to_words();
  void add_example(std::vector<Example> Find::*list, std::size_t index);
  void show_ranking();
  void change_ranking();

  Thumbnails& thumbnails_;
  std::function<void(Find)> on_change_;
  GtkWidget* words_;
  GtkWidget* examples_;
  GtkDropDown* first_;
  GtkDropDown* second_;
  GtkWidget* ranking_;
  GtkWidget* root_;
  Find query_;
  bool is_showing_ = false;
};

/// The file's name, or "Pasted picture".
std::string example_name(const Example& example);

}  // namespace akin::window
