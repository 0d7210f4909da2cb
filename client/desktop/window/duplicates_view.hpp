#pragma once

#include <set>
#include <vector>

#include "client/desktop/window/inspector.hpp"
#include "client/desktop/window/view.hpp"
#include "client/tidy/moves.hpp"

namespace akin::window {

/// Groups of duplicates, from which the user marks files and moves them to the trash.
class DuplicatesView {
 public:
  explicit DuplicatesView(Thumbnails& thumbnails);

  View& view() { return view_; }
  bool has_started() const { return has_started_; }

  void find(Dupes request);
  /// Asks again, after starting to watch these folders.
  void run(const std::vector<Path>& to_watch = {});

 private:
  /// On the worker's thread.
  void ask(Worker& worker, const Dupes& request, const std::vector<Path>& to_watch);

  void show(std::vector<Group> groups, const DupesSummary& summary);
  std::size_t group_of(std::size_t card) const;
  void inspect();
  /// Marks the cards or, where no more of them can be marked, unmarks them.
  void toggle(const std::set<std::size_t>& chosen);
  void warn(const std::string& text);
  void withdraw_warning();
  /// Both return whether any card has changed.
  bool mark_where_allowed(const std::set<std::size_t>& chosen);
  bool unmark(const std::set<std::size_t>& chosen);
  void mark(bool redundant_files);
  /// Brings notes, counts and buttons into line with the marks.
  void update();

  std::vector<tidy::Choice> plans();
  /// Says in the banner what marking these cards would lose, if anything.
  void warn_of_losses(const std::set<std::size_t>& chosen);
  void confirm_trash();
  void undo();
  /// Runs `move` off the main thread, and shows what it reports.
  void move_files(std::function<tidy::Report(const OnProgress&)> move, bool is_to_trash);
  void show_moved(const tidy::Report& report, bool is_to_trash);

  View view_;
  Inspector inspector_;
  Dupes request_;
  bool has_started_ = false;
  std::vector<Group> groups_;
  /// The gallery's number for the first card of each group, and then the number of cards.
  std::vector<std::size_t> first_cards_;
  /// What each move to the trash took, the last one last.
  std::vector<std::vector<tidy::Move>> undoable_;
  bool is_moving_ = false;
  /// Whether the banner is about marks, and so is outdated by the next change to them.
  bool is_warning_ = false;
  Worker mover_;
};

}  // namespace akin::window
