#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/desktop/window/actions.hpp"
#include "client/desktop/window/gallery.hpp"
#include "client/desktop/window/notices.hpp"
#include "client/desktop/window/worker.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {

/// What each of the window's views is made of: results or a message in their place, a banner and a
/// progress bar above, and a bar of buttons below. Also what each can do with the selected files.
class View {
 public:
  struct Results {
    GtkWidget* widget = nullptr;
    std::function<void()> focus;
    std::function<std::vector<Path>()> selected_paths;
    /// A message is taking their place.
    std::function<void()> clear;
  };

  View();

  /// Builds the widgets. `above` may be null.
  void assemble(GtkWidget* above, Results results, std::initializer_list<GtkWidget*> buttons);
  /// The Results of a gallery, and what its Listeners need.
  static Results results_in(Gallery& gallery);
  void open_selected() { gtk_widget_activate_action(root_, "view.open", nullptr); }

  GtkWidget* widget() const { return root_; }
  Actions& actions() { return actions_; }

  /// What the window is called while this view shows.
  void set_title(const std::string& title);
  void set_summary(const std::string& summary);

  void show_results();
  void show_message(const char* icon, const std::string& heading, const std::string& text,
                    const std::vector<Button>& buttons = {});
  /// A message, unless there are `offline` folders: then it says that, since they may hold it, and
  /// offers what can be done `meanwhile`.
  void show_nothing_found(const char* icon, const std::string& heading, const std::string& text,
                          const std::vector<Path>& offline, const std::vector<Button>& buttons = {},
                          const std::optional<Button>& meanwhile = {});
  /// `watch` gets the Pictures folder, or another that the user chooses.
  void offer_folders(const std::function<void(Path)>& watch, std::optional<Button> alternative);

  void show_banner(const std::string& text, bool is_problem,
                   const std::optional<Button>& button = {});
  void hide_banner();
  /// In the banner, if there is anything to say.
  void show_omissions(const std::vector<Path>& offline, const std::string& remark = "",
                      const std::optional<Button>& button = {});
  void show_progress(const Progress& progress,
                     std::string (*phrase)(std::uint64_t) = number_phrase);
  /// Says what is being done, with a button to stop it, until hide_progress(). It takes the place
  /// of the banner, and cannot be dismissed.
  void show_activity(const std::string& text, std::function<void()> stop);
  void hide_progress();

  /// Cancels the request that runs and starts another. If it fails, `try_again` is offered.
  void start(Worker::Job job, const std::string& failure, std::function<void()> try_again);
  /// For a job: returns once nothing is pending. Where indexing is stuck, as on a full disk, it
  /// says so in the banner and returns, since what is indexed can still be shown.
  void await_indexing(Worker& worker, const OnProgress& on_progress);
  /// For a job: shows progress as it is told.
  OnProgress progress_shown_by(Worker& worker);

  void take_focus();

 private:
  void hide(const Banner& banner);
  void add_file_actions();
  /// Takes it, unless the user may be typing.
  void offer_focus();

  GtkWidget* root_;
  GtkWidget* progress_;
  GtkWidget* pages_;
  GtkWidget* summary_;
  GtkWidget* bar_;
  Actions actions_;
  Banner banner_;
  Banner activity_;
  Message message_;
  Results results_;
  std::string title_;
  std::unique_ptr<Worker> worker_;
};

/// Whether any folder is watched, as opposed to borrowed.
bool watches_anything(Client& client);

}  // namespace akin::window
