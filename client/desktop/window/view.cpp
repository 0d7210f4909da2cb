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

}  // namespace

View::View()
    : root_(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0)),
      progress_(styled(gtk_progress_bar_new(), {"work"})),
      pages_(gtk_stack_new()),
      summary_(line_label("", PANGO_ELLIPSIZE_END, {"dim-label"})),
      bar_(gtk_action_bar_new()),
      actions_(root_, "view"),
      banner_(&actions_),
      activity_(nullptr) {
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
      const std::vector<Path> paths = results_.selected_paths();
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
  actions_.add("copy", "Copy Path", "<Control>c", [this] {
    if (const std::vector<Path> paths = results_.selected_paths(); !paths.empty()) {
      copy_paths(root_, paths);
    }
  });
  actions_.add("dismiss", "Dismiss", "Escape", [this] { hide_banner(); });
}

View::Results View::results_in(Gallery& gallery) {
  return {.widget = gallery.widget(),
          .focus = [&gallery] { gallery.focus(); },
          .selected_paths = [&gallery] { return gallery.selected_paths(); },
          .clear = [&gallery] { gallery.set_sections({}, /*from_the_top=*/true); }};
}

void View::assemble(GtkWidget* above, Results results, std::initializer_list<GtkWidget*> buttons) {
  results_ = std::move(results);
  gtk_stack_add_child(GTK_STACK(pages_), message_.widget());
  gtk_stack_add_child(GTK_STACK(pages_), results_.widget);
  gtk_widget_set_vexpand(pages_, TRUE);
  gtk_progress_bar_set_show_text(GTK_PROGRESS_BAR(progress_), TRUE);

  gtk_action_bar_pack_start(
      GTK_ACTION_BAR(bar_),
      styled(box(GTK_ORIENTATION_HORIZONTAL, 0,
                 {actions_.button("open"), actions_.button("reveal", "folder-symbolic"),
                  actions_.button("copy", "edit-copy-symbolic")}),
             {"linked"}));
  gtk_action_bar_pack_start(GTK_ACTION_BAR(bar_), summary_);
  gtk_action_bar_pack_end(GTK_ACTION_BAR(bar_), box(GTK_ORIENTATION_HORIZONTAL, 6, buttons));

  for (GtkWidget* part : {above, banner_.widget(), activity_.widget(), progress_, pages_, bar_}) {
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
  set_text(summary_, summary);
}

void View::take_focus() {
  if (gtk_widget_get_mapped(root_) == 0) {
    return;
  }
  if (gtk_stack_get_visible_child(GTK_STACK(pages_)) == results_.widget) {
    results_.focus();
  } else {
    gtk_window_set_focus(window_of(root_), message_.first_choice());
  }
}

void View::offer_focus() {
  GtkWidget* focus =
      gtk_widget_get_mapped(root_) == 0 ? nullptr : gtk_window_get_focus(window_of(root_));
  if (!GTK_IS_TEXT(focus) || gtk_text_get_text_length(GTK_TEXT(focus)) == 0) {
    take_focus();
  }
}

void View::show_results() {
  if (gtk_stack_get_visible_child(GTK_STACK(pages_)) != results_.widget) {
    gtk_stack_set_visible_child(GTK_STACK(pages_), results_.widget);
    gtk_widget_show(bar_);
    offer_focus();
  }
}

void View::show_message(const char* icon, const std::string& heading, const std::string& text,
                        const std::vector<Button>& buttons) {
  message_.show(icon, heading, text, buttons);
  results_.clear();
  gtk_stack_set_visible_child(GTK_STACK(pages_), message_.widget());
  gtk_widget_hide(bar_);
  set_title(heading);
  offer_focus();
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
  hide(banner_);
}

void View::hide(const Banner& banner) {
  const bool had_focus = gtk_widget_get_focus_child(banner.widget()) != nullptr;
  gtk_widget_hide(banner.widget());
  if (had_focus) {
    take_focus();
  }
}

void View::show_nothing_found(const char* icon, const std::string& heading, const std::string& text,
                              const std::vector<Path>& offline, const std::vector<Button>& buttons,
                              const std::optional<Button>& meanwhile) {
  if (offline.empty()) {
    show_message(icon, heading, text, buttons);
    return;
  }

  const auto refresh = [this] { gtk_widget_activate_action(root_, "window.refresh", nullptr); };
  std::vector<Button> choices{{"Try Again", refresh}};
  if (meanwhile) {
    choices.push_back(*meanwhile);
  }
  show_message(
      "drive-harddisk-symbolic",
      heading + (offline.size() == 1 ? ", but a Folder Is Offline" : ", but Folders Are Offline"),
      offline_phrase(offline) + ". Connect or unlock the drive, and try again.", choices);
}

void View::show_omissions(const std::vector<Path>& offline, const std::string& remark,
                          const std::optional<Button>& button) {
  const std::string text = offline.empty() ? remark : offline_phrase(offline) + ". " + remark;
  if (!text.empty()) {
    show_banner(text, /*is_problem=*/false, button);
  }
}

void View::show_progress(const Progress& progress, std::string (*phrase)(std::uint64_t)) {
  const std::uint64_t total = std::max({progress.total, progress.done, std::uint64_t{1}});
  const std::string figures =
      phrase(progress.done) + (progress.total == 0 ? "" : " of " + phrase(total));
  const bool has_figures = progress.done > 0 || progress.total > 0;
  const std::string text = sentence(progress.stage) + (has_figures ? ": " + figures : "…");
  gtk_progress_bar_set_text(GTK_PROGRESS_BAR(progress_), text.c_str());
  gtk_progress_bar_set_fraction(
      GTK_PROGRESS_BAR(progress_),
      progress.total == 0 ? 0 : static_cast<double>(progress.done) / static_cast<double>(total));
  gtk_widget_show(progress_);
}

void View::show_activity(const std::string& text, std::function<void()> stop) {
  hide_banner();
  activity_.show(text, /*is_problem=*/false, Button{"Stop", std::move(stop)});
}

void View::hide_progress() {
  hide(activity_);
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

OnProgress View::progress_shown_by(Worker& worker) {
  return [this, &worker](const Progress& progress) {
    worker.post([this, progress] { show_progress(progress); });
  };
}

bool watches_anything(Client& client) {
  return !std::ranges::all_of(client.call(Status()).folders, &FolderStatus::borrowed);
}

}  // namespace akin::window
