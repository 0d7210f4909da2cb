// How a ReviewView gets its groups.

#include <set>

#include "client/desktop/window/review/review_view.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

const std::vector<Path>& folders_of(const ReviewView::Query& query) {
  return *std::visit([](const auto& typed) { return &typed.folders; }, query);
}

std::string no_groups_phrase(const ReviewView::Query& query) {
  const std::vector<Path>& folders = folders_of(query);
  const std::string place = folders.empty()       ? "the watched folders"
                            : folders.size() == 1 ? folder_phrase(folders[0])
                                                  : "these folders";
  const auto* dupes = std::get_if<Dupes>(&query);
  if (dupes == nullptr) {
    return "There are no bursts or repeated shots left to review in " + place + ".";
  }
  if (!dupes->against) {
    return std::string(dupes->identical ? "No file" : "No picture") + " is in " + place +
           " twice, other than any that you chose to keep.";
  }
  return (dupes->identical ? "No file of " : "No picture of ") + place +
         (dupes->any ? " has a copy in " : " is held in full by ") +
         folder_phrase(*dupes->against) + ".";
}

std::string omissions_remark(const DupesSummary& summary) {
  if (summary.pending > 0) {
    return "Still to be read: " + pending_phrase(summary.pending) + ". F5 looks again.";
  }
  return summary.skipped == 0 ? "" : count_phrase(summary.skipped, "file") + " could not be read.";
}

/// A log that cannot be read is reported by undoing, and is no reason to show no groups.
bool may_have_last_run() {
  try {
    return tidy::last_run().has_value();
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

StateLog::Key ReviewView::key_for(std::string_view thing) const {
  // A shell's completion adds a slash, and a file manager names folders in any order.
  std::set<std::string> folders;
  for (const Path& folder : folders_of(query_)) {
    folders.insert((folder / "").lexically_normal());
  }

  StateLog::Key key = StateLog::key_of(thing, query_.index());
  for (const std::string& folder : folders) {
    key = StateLog::key_of(folder, key);
  }
  return key;
}

void ReviewView::find(Query query) {
  if (mover_) {
    return;
  }
  save();
  review_ = {};
  query_ = std::move(query);
  side_bar_.clear_filters();
  run();
}

void ReviewView::flush(std::function<void()> then) {
  save();
  background_.run([then = std::move(then)](Worker& worker) { worker.post(then); }, {});
}

void ReviewView::run(const std::vector<Path>& to_watch) {
  if (mover_) {
    return;
  }
  flush([this, to_watch] {
    view_.start([this, query = query_, key = key_for("keep"),
                 to_watch](Worker& worker) { ask(worker, query, key, to_watch); },
                is_of_series() ? "Cannot Look for Series" : "Cannot Look for Duplicates",
                [this, to_watch] { run(to_watch); });
  });

  review_ = {};
  history_.clear();
  withdraw_warning();
  date_fetcher_.reset();
  view_.show_message("edit-copy-symbolic",
                     is_of_series() ? "Looking for Series…" : "Looking for Duplicates…",
                     "A folder takes longest the first time, when every picture in it has to be "
                     "read and compared.");
  update();
}

void ReviewView::ask(Worker& worker, Query query, StateLog::Key keep_key,
                     const std::vector<Path>& to_watch) {
  Client& client = worker.client();
  if (!to_watch.empty()) {
    client.call(Watch{to_watch});
  }
  if (folders_of(query).empty() && !watches_anything(client)) {
    worker.post([this] { view_.offer_folders([this](const Path& folder) { run({folder}); }, {}); });
    return;
  }

  const OnProgress on_progress = view_.progress_shown_by(worker);
  if (folders_of(query).empty()) {
    view_.await_indexing(worker, on_progress);
  }

  StateLog state = StateLog::of_user();
  std::vector<Path> protected_here = state.protected_folders(keep_key);
  std::erase_if(protected_here, [](const Path& folder) {
    std::error_code gone;
    return !is_directory(folder, gone);
  });
  if (auto* dupes = std::get_if<Dupes>(&query)) {
    dupes->keep.insert(dupes->keep.end(), protected_here.begin(), protected_here.end());
  }

  const auto found = std::make_shared<Found>();
  found->can_undo = may_have_last_run();
  std::vector<Group> groups;
  const auto collect = [&](Group group) {
    if (group.files.size() > 1) {
      groups.push_back(std::move(group));
    }
  };
  try {
    found->summary = std::visit(
        [&](const auto& typed) { return client.call(typed, on_progress, collect); }, query);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kEmptyIndex) {
      throw;
    }
  }

  found->review = Review(std::move(groups), std::move(state));
  worker.post([this, found, protected_here] {
    protected_ = protected_here;
    show(std::move(*found));
  });
}

void ReviewView::show(Found found) {
  view_.hide_progress();
  review_ = std::move(found.review);
  summary_ = std::move(found.summary);
  has_run_to_undo_ = found.can_undo;
  has_dates_ = false;
  comparison_.forget();

  review_.arrange(side_bar_.arrangement());
  review_.go_to_bookmark(review_.state().get(key_for("place")));
  if (review_.groups().empty()) {
    show_no_groups();
  } else {
    arrange();
    view_.show_results();
    view_.show_omissions(summary_.offline, omissions_remark(summary_));
  }
  if (outcome_) {
    announce(*std::exchange(outcome_, std::nullopt));
  }
}

void ReviewView::show_no_groups() {
  std::vector<Button> buttons{
      {"Look in Another Folder…",
       [this] { gtk_widget_activate_action(view_.widget(), "window.look-in", nullptr); }}};
  if (has_run_to_undo_) {
    buttons.push_back({"Undo the Last Tidying…", [this] { undo(); }});
  }
  update();
  view_.show_nothing_found("emblem-ok-symbolic", is_of_series() ? "No Series" : "No Duplicates",
                           no_groups_phrase(query_) + " " + omissions_remark(summary_),
                           summary_.offline, buttons);
}

}  // namespace akin::window
