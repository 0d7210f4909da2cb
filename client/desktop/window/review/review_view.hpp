#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "client/desktop/window/review/comparison.hpp"
#include "client/desktop/window/review/side_bar.hpp"
#include "client/desktop/window/view.hpp"
#include "client/tidy/moves.hpp"

namespace akin::window {

/// Groups of duplicates or of shots, in which the user ticks files and then moves them away.
class ReviewView {
 public:
  using Query = std::variant<Dupes, Series>;

  /// It asks nothing yet, and only ever queries of this type.
  ReviewView(Thumbnails& thumbnails, Query query);

  View& view() { return view_; }

  void find(Query query);
  /// Asks again, after starting to watch these folders.
  void run(const std::vector<Path>& to_watch = {});
  /// Records the user's place, and calls back once the daemon has heard every decision.
  void flush(std::function<void()> then);

 private:
  /// What came of a move or an undo.
  struct Outcome {
    std::string title;
    std::string text;
    bool is_problem = false;
    std::optional<Button> button = {};
  };

  struct Found {
    Review review;
    DupesSummary summary;
    bool can_undo = false;
  };

  // review_view.cpp
  bool is_of_series() const { return std::holds_alternative<Series>(query_); }
  void assemble();
  void arrange();
  void fetch_dates();
  /// Brings all that shows into line with the review.
  void update();

  // review_asking.cpp
  /// Under which this query's `thing` is remembered.
  StateLog::Key key_for(std::string_view thing) const;
  /// On the worker's thread.
  void ask(Worker& worker, Query query, StateLog::Key keep_key, const std::vector<Path>& to_watch);
  void show(Found found);
  void show_no_groups();

  // review_ticks.cpp
  void add_tick_actions();
  /// Whether there is a review, and it is not being carried out.
  bool can_change() const { return !review_.groups().empty() && !mover_; }
  void toggle_file(std::size_t file);
  void keep_only(std::size_t file);
  void toggle_folder();
  void tick_folder(const Below& below, FolderTicks which);
  /// Makes the changes that are allowed, such that Undo takes them back. Says whether there were
  /// any.
  bool change_ticks(const std::vector<std::pair<std::size_t, Ticks>>& changes);
  void keep_all();
  void set_kept(std::size_t index, bool is_kept);
  void toggle_protection();
  void save();
  void warn(const std::string& text);
  void withdraw_warning();

  // review_moves.cpp
  void confirm_move();
  void move(const std::shared_ptr<const tidy::Plan>& plan, const std::optional<Path>& folder);
  void undo();
  void undo_last_run();
  void put_back();
  /// Runs `job` off the main thread, with progress and a way to stop it.
  void start_moving(const std::string& text, std::function<tidy::Report(const tidy::Observer&)> job,
                    std::function<void(const tidy::Report&)> then);
  /// `fate` is what happened to the files: " restored".
  Outcome outcome_of(const tidy::Report& report, const std::string& fate);
  void announce(const Outcome& outcome);

  Query query_;
  Review review_;
  DupesSummary summary_;
  /// The folders that the user has protected in the window.
  std::vector<Path> protected_;
  bool has_dates_ = false;

  View view_;
  /// Holds the side bar and the comparison, and has the keys that work only there.
  GtkWidget* split_;
  Actions keys_;
  SideBar side_bar_;
  ComparisonPanel comparison_;
  Message none_shown_;
  GtkWidget* keep_all_ = nullptr;
  /// Lies over the comparison: a banner would shift the next check box away from the pointer.
  GtkWidget* warning_ = nullptr;

  /// Each takes back one change to the ticks, the last one last.
  std::vector<std::function<void()>> history_;
  bool has_run_to_undo_ = false;
  /// The date of this window's own last run, which is undone without a question.
  std::string own_run_;
  /// Shown again once the groups have been asked for anew.
  std::optional<Outcome> outcome_;

  /// Does quick jobs in turn, and is never cancelled.
  Worker background_;
  std::unique_ptr<Worker> date_fetcher_;
  std::unique_ptr<Worker> mover_;
};

}  // namespace akin::window
