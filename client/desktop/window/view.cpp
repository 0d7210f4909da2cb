#include "client/desktop/window/view.hpp"

#include <algorithm>

#include "client/desktop/window/session.hpp"
#include "client/desktop/window/transfer.hpp"
#include "client/lib/launch.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// Each may become a window of its own.
constexpr std::size_t kMostOpenedAtOnce = 10;

std::optional<Path> pictures_folder() {
  // An unset folder is given as the home folder.
  const char* named = g_get_user_special_dir(G_USER_DIRECTORY_PICTURES);
  const Path home = g_get_home_dir();
  std::error_code ignored;
  const Path folder =
      named != nullptr && !equivalent(home, named, ignored) ? named : home / "Pictures";
  return is_directory(folder, ignored) ? std::optional(folder) : std::nullopt;
}

}  // namespace

View::View(Thumbnails& thumbnails, std::function<void()> on_selection, Gallery::OnToggle on_toggle)
    : root_(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0)),
      progress_(styled(gtk_progress_bar_new(), {"work"})),
      pages_(gtk_stack_new()),
      summary_(line_label("", PANGO_ELLIPSIZE_END, {"dim-label"})),
      bar_(gtk_action_bar_new()),
      actions_(root_, "view"),
      banner_(actions_),
      gallery_(thumbnails,
               {.on_selection =
                    [this, on_selection = std::move(on_selection)] {
                      for (const char* name : {"open", "reveal", "copy"}) {
                        actions_.enable(name, gallery_.has_selected_file());
                      }
                      on_selection();
                    },
                .on_activate = [this] { gtk_widget_activate_action(root_, "view.open", nullptr); },
                .on_toggle = std::move(on_toggle)}) {
  add_file_actions();
  connect(root_, "map", [this] {
    set_title(title_);
    on_main_thread([this] { take_focus(); });
  });
}

void View::add_file_actions() {
  const auto on_problem = [this](const std::string& reason) { show_banner(reason, true); };
  const auto for_selected = [this, on_problem](auto function) {
    return [this, on_problem, function] {
      const std::vector<Path> paths = gallery_.selected_paths();
      if (paths.size() > kMostOpenedAtOnce) {
        on_problem("Select at most " + count_phrase(kMostOpenedAtOnce, "file") + " to open.");
        return;
      }
      for (const Path& path : paths) {
        function(root_, path, on_problem);
      }
    };
  };
  actions_.add("open", "Open", "", for_selected(open_file));
  actions_.add("reveal", "Show in Folder", "<Control>Return", for_selected(show_in_folder));
  actions_.add("copy", "Copy Path", "<Control>c",
               [this] { copy_paths(root_, gallery_.selected_paths()); });
  actions_.add("dismiss", "Dismiss", "Escape", [this] { hide_banner(); });
}

void View::assemble(GtkWidget* above, GtkWidget* beside,
                    std::initializer_list<GtkWidget*> buttons) {
  results_ = gallery_.widget();
  if (beside != nullptr) {
    results_ = GTK_WIDGET(g_object_new(
        GTK_TYPE_PANED, "start-child", gallery_.widget(), "end-child", beside, "shrink-start-child",
        FALSE, "shrink-end-child", FALSE, "resize-end-child", FALSE, nullptr));
  }
  gtk_stack_add_child(GTK_STACK(pages_), message_.widget());
  gtk_stack_add_child(GTK_STACK(pages_), results_);
  gtk_progress_bar_set_show_text(GTK_PROGRESS_BAR(progress_), TRUE);

  gtk_action_bar_pack_start(
      GTK_ACTION_BAR(bar_),
      styled(box(GTK_ORIENTATION_HORIZONTAL, 0,
                 {actions_.button("open"), actions_.button("reveal", "folder-symbolic"),
                  actions_.button("copy", "edit-copy-symbolic")}),
             {"linked"}));
  gtk_action_bar_pack_start(GTK_ACTION_BAR(bar_), summary_);
  gtk_action_bar_pack_end(GTK_ACTION_BAR(bar_), box(GTK_ORIENTATION_HORIZONTAL, 6, buttons));

  for (GtkWidget* part : {above, banner_.widget(), progress_, pages_, bar_}) {
    if (part != nullptr) {
      gtk_box_append(GTK_BOX(root_), part);
    }
  }
  hide_progress();
}

void View::set_title(const std::string& title) {
  title_ = printable(title);
  if (gtk_widget_get_mapped(root_) != 0) {
    gtk_window_set_title(window_of(root_), title_.c_str());
  }
}

void View::set_summary(const std::string& summary) {
  gtk_label_set_text(GTK_LABEL(summary_), summary.c_str());
}

void View::take_focus() {
  if (gtk_widget_get_mapped(root_) == 0) {
    return;
  }
  if (gtk_stack_get_visible_child(GTK_STACK(pages_)) == results_) {
    gallery_.focus();
  } else {
    gtk_window_set_focus(window_of(root_), message_.first_choice());
  }
}

void View::show_gallery() {
  if (gtk_stack_get_visible_child(GTK_STACK(pages_)) != results_) {
    gtk_stack_set_visible_child(GTK_STACK(pages_), results_);
    gtk_widget_show(bar_);
    take_focus();
  }
}

void View::show_message(const char* icon, const std::string& heading, const std::string& text,
                        const std::vector<Button>& buttons) {
  message_.show(icon, heading, text, buttons);
  gallery_.set_sections({}, /*from_the_top=*/true);
  gtk_stack_set_visible_child(GTK_STACK(pages_), message_.widget());
  gtk_widget_hide(bar_);
  set_title(heading);
  take_focus();
}

void View::offer_folders(const std::function<void(Path)>& watch,
                         std::optional<Button> alternative) {
  std::vector<Button> buttons;
  if (const auto pictures = pictures_folder()) {
    buttons.push_back({"Watch " + folder_phrase(*pictures), [=] { watch(*pictures); }});
  }
  buttons.push_back(
      {"Choose a Folder…", [this, watch] { choose_folder(root_, "Watch a Folder", watch); }});
  if (alternative) {
    buttons.push_back(*alternative);
  }
  show_message("folder-pictures-symbolic", "No Folder Is Watched Yet",
               "Pictures in a watched folder are read once, and are found at once from then on. "
               "They are never changed, and never leave this computer.",
               buttons);
}

void View::show_banner(const std::string& text, bool is_problem,
                       const std::optional<Button>& button) {
  banner_.show(text, is_problem, button);
}

void View::hide_banner() {
  const bool had_focus = gtk_widget_get_focus_child(banner_.widget()) != nullptr;
  gtk_widget_hide(banner_.widget());
  if (had_focus) {
    take_focus();
  }
}

void View::show_nothing_found(const char* icon, const std::string& heading, const std::string& text,
                              const std::vector<Path>& offline,
                              const std::vector<Button>& buttons) {
  if (offline.empty()) {
    show_message(icon, heading, text, buttons);
    return;
  }

  const auto refresh = [this] { gtk_widget_activate_action(root_, "window.refresh", nullptr); };
  show_message(
      "drive-harddisk-symbolic",
      heading + (offline.size() == 1 ? ", but a Folder Is Offline" : ", but Folders Are Offline"),
      offline_phrase(offline) + ". Connect or unlock the drive, and try again.",
      {{"Try Again", refresh}});
}

void View::show_omissions(const std::vector<Path>& offline, const std::string& remark) {
  const std::string text = offline.empty() ? remark : offline_phrase(offline) + ". " + remark;
  if (!text.empty()) {
    show_banner(text, /*is_problem=*/false);
  }
}

void View::show_progress(const Progress& progress) {
  const std::uint64_t total = std::max({progress.total, progress.done, std::uint64_t{1}});
  const std::string text = sentence(progress.stage) + ": " + number_phrase(progress.done) + " of " +
                           number_phrase(total);
  gtk_progress_bar_set_text(GTK_PROGRESS_BAR(progress_), text.c_str());
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(progress_),
                                static_cast<double>(progress.done) / static_cast<double>(total));
  gtk_widget_show(progress_);
}

void View::hide_progress() {
  gtk_widget_hide(progress_);
}

void View::start(Worker::Job job, const std::string& failure, std::function<void()> try_again) {
  hide_progress();
  hide_banner();
  worker_ = std::make_unique<Worker>();
  worker_->run(
      std::move(job), [=, this, try_again = std::move(try_again)](const std::string& reason) {
        hide_progress();
        show_message("dialog-warning-symbolic", failure, reason, {{"Try Again", try_again}});
      });
}

void View::await_indexing(Worker& worker, const OnProgress& on_progress) {
  try {
    worker.client().call(Wait(), on_progress);
  } catch (const Error& error) {
    if (is_daemon_gone(error)) {
      throw;
    }
    worker.post([this, reason = std::string(error.what())] { show_banner(reason, true); });
  }
}

bool watches_anything(Client& client) {
  return !std::ranges::all_of(client.call(Status()).folders, &FolderStatus::borrowed);
}

}  // namespace akin::window
