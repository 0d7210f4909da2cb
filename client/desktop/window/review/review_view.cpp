#include "client/desktop/window/review/review_view.hpp"

#include "akin/places.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/phrases.hpp"
#include "client/text/pieces.hpp"

namespace akin::window {
namespace {

constexpr int kSideBarWidth = 280;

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

std::string pending_remark(const DupesSummary& summary) {
  return summary.pending == 0
             ? ""
             : "Still to be read: " + pending_phrase(summary.pending) + ". F5 looks again.";
}

/// Those that are still there.
std::vector<Path> folders_in(std::string_view uris) {
  std::vector<Path> folders;
  for (const std::string& uri : pieces_of(uris, " ")) {
    const OwnedText path(g_filename_from_uri(uri.c_str(), nullptr, nullptr));
    if (path && g_file_test(path.get(), G_FILE_TEST_IS_DIR) != 0) {
      folders.emplace_back(path.get());
    }
  }
  return folders;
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

ReviewView::ReviewView(Thumbnails& thumbnails, Query query)
    : query_(std::move(query)),
      split_(gtk_paned_new(GTK_ORIENTATION_HORIZONTAL)),
      keys_(split_, "review", GTK_SHORTCUT_SCOPE_LOCAL),
      side_bar_(review_, is_of_series() ? kinds_of_series() : kinds_of_duplicates(), thumbnails,
                keys_,
                {.on_arrangement = [this] { arrange(); },
                 .on_position =
                     [this](std::size_t position) {
                       review_.go_to(position);
                       withdraw_warning();
                       update();
                       view_.take_focus();
                     },
                 .on_toggle_folder = [this] { toggle_folder(); },
                 .is_protected =
                     [this](const Path& folder) {
                       return std::ranges::any_of(summary_.keep, [&](const Path& kept) {
                         return Below{kept}(File{folder / ""});
                       });
                     }}),
      comparison_(review_, thumbnails, keys_, [this](std::size_t file) { toggle_file(file); }) {
  add_tick_actions();
  view_.actions().add("trash", "Move to Trash…", "Delete|KP_Delete", [this] { confirm_move(); });
  view_.actions().add("undo", "Undo", "<Control>z", [this] { undo(); });
  assemble();
}

void ReviewView::assemble() {
  none_shown_.show("edit-find-symbolic", "No Such Groups", "The filters hide every group.",
                   {{"Show All", [this] { side_bar_.clear_filters(); }}});
  gtk_widget_set_vexpand(none_shown_.widget(), TRUE);
  gtk_widget_set_vexpand(comparison_.widget(), TRUE);
  g_object_set(split_, "start-child", side_bar_.widget(), "end-child",
               box(GTK_ORIENTATION_VERTICAL, 0, {comparison_.widget(), none_shown_.widget()}),
               "position", kSideBarWidth, "resize-start-child", FALSE, "shrink-start-child", FALSE,
               "shrink-end-child", FALSE, nullptr);

  GtkWidget* folder_tools = box(GTK_ORIENTATION_HORIZONTAL, 6, {keys_.button("every")});
  if (!is_of_series()) {
    gtk_box_append(GTK_BOX(folder_tools), keys_.button("protect"));
  }
  gtk_box_set_homogeneous(GTK_BOX(folder_tools), TRUE);
  side_bar_.set_folder_tools(folder_tools);

  GtkWidget* menu = gtk_menu_button_new();
  gtk_menu_button_set_icon_name(GTK_MENU_BUTTON(menu), "view-more-symbolic");
  gtk_menu_button_set_direction(GTK_MENU_BUTTON(menu), GTK_ARROW_UP);
  gtk_widget_set_focus_on_click(menu, FALSE);
  gtk_widget_set_tooltip_text(menu, "More");
  gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(menu),
                                 keys_.menu({{"only", "offered", "none"}, {"pin", "facts"}}).get());
  keep_all_ = keys_.button("keep");

  const View::Results results{
      .widget = split_,
      .focus =
          [this] {
            review_.current() == nullptr ? void(gtk_widget_grab_focus(none_shown_.first_choice()))
                                         : comparison_.focus();
          },
      .selected_paths =
          [this] {
            const Case* each = review_.current();
            return each == nullptr ? std::vector<Path>()
                                   : std::vector{each->group.files.at(comparison_.cursor()).path};
          },
      .clear = [] {}};
  keys_.lend_to(view_.widget());
  view_.assemble(nullptr, results,
                 {view_.actions().button("undo", "edit-undo-symbolic"), menu, keep_all_,
                  styled(view_.actions().button("trash"), {"destructive-action"})});
}

Memory::Key ReviewView::key_for(std::string_view thing) const {
  Memory::Key key = Memory::key_of(thing, query_.index());
  for (const Path& folder : folders_of(query_)) {
    key = Memory::key_of(folder.native(), key);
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

void ReviewView::settle(std::function<void()> then) {
  save();
  clerk_.run([then = std::move(then)](Worker& worker) { worker.post(then); }, {});
}

void ReviewView::run(const std::vector<Path>& to_watch) {
  if (mover_) {
    return;
  }
  settle([this, to_watch] {
    view_.start([this, query = query_, key = key_for("keep"),
                 to_watch](Worker& worker) { ask(worker, query, key, to_watch); },
                is_of_series() ? "Cannot Look for Series" : "Cannot Look for Duplicates",
                [this, to_watch] { run(to_watch); });
  });

  review_ = {};
  history_.clear();
  dater_.reset();
  view_.show_message("edit-copy-symbolic",
                     is_of_series() ? "Looking for Series…" : "Looking for Duplicates…",
                     "A folder takes longest the first time, when every picture in it has to be "
                     "read and compared.");
  update();
}

void ReviewView::ask(Worker& worker, Query query, Memory::Key keep_key,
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

  Memory memory(Places::from_environment().data / "reviews");
  const std::vector<Path> protected_here = folders_in(memory.recall(keep_key));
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

  found->review = Review(std::move(groups), std::move(memory));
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
  review_.go_to_bookmark(review_.memory().recall(key_for("place")));
  if (review_.cases().empty()) {
    show_no_groups();
  } else {
    arrange();
    view_.show_results();
    view_.show_omissions(summary_.offline, pending_remark(summary_));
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
                           no_groups_phrase(query_) + " " + pending_remark(summary_),
                           summary_.offline, buttons);
}

void ReviewView::arrange() {
  const Arrangement arrangement = side_bar_.arrangement();
  review_.arrange(arrangement);
  if (!has_dates_ && (arrangement.order == Order::kNewest || arrangement.order == Order::kOldest)) {
    fetch_dates();
  }
  update();
  // Not before a list that was chosen from has closed, and has taken the focus back.
  on_main_thread([this] { view_.take_focus(); });
}

void ReviewView::fetch_dates() {
  Describe request;
  for (const Case& each : review_.cases()) {
    request.files.push_back(each.group.files[0].path);
  }
  dater_ = std::make_unique<Worker>();
  dater_->run(
      [this, request](Worker& worker) {
        std::vector<std::string> dates;
        for (const Facts& facts : worker.client().call(request).files) {
          dates.push_back(facts.problem.empty() ? date_of(facts) : "");
        }
        worker.post([this, dates] {
          has_dates_ = true;
          review_.set_dates(dates);
          arrange();
        });
      },
      [this](const std::string& reason) { view_.show_banner(reason, /*is_problem=*/true); });
}

void ReviewView::update() {
  const Case* each = review_.current();
  const TickCount ticked = review_.ticked();
  view_.actions().enable("trash", ticked.files > 0 && !mover_);
  view_.actions().enable("undo", (has_run_to_undo_ || !history_.empty()) && !mover_);
  keys_.enable("keep", each != nullptr && !mover_);
  if (review_.cases().empty()) {
    return;
  }

  gtk_widget_set_visible(comparison_.widget(), each != nullptr);
  gtk_widget_set_visible(none_shown_.widget(), each == nullptr);
  set_pressed(keep_all_, each != nullptr && each->is_settled);
  comparison_.show();
  side_bar_.show();

  const std::string count = count_phrase(ticked.files, "file") + " ticked";
  const std::string warning =
      ticked.unproved > 0 ? ", " + number_phrase(ticked.unproved) + " not redundant" : "";
  const std::string hidden =
      review_.shown().size() < review_.cases().size()
          ? " in the " + count_phrase(review_.shown().size(), "group") + " shown"
          : "";
  view_.set_summary(count + (ticked.files > 0 ? " (" + size_phrase(ticked.bytes) + ")" : "") +
                    hidden + warning);
  view_.set_title(each == nullptr
                      ? "No Such Groups"
                      : (is_of_series() ? "Series " : "Duplicates ") +
                            number_phrase(review_.position() + 1) + " of " +
                            number_phrase(review_.shown().size()) + ", " + count + warning);
}

}  // namespace akin::window
