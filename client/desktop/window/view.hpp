#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/desktop/window/actions.hpp"
#include "client/desktop/window/gallery.hpp"
#include "client/desktop/window/notices.hpp"
#include "client/desktop/window/worker.hpp"

namespace akin::window {

/// What both of the window's views are made of: a gallery or a message in its place, a banner and
/// a progress bar above, and a bar of buttons below. Also what both can do with the selected files.
class View {
 public:
  View(Thumbnails& thumbnails, std::function<void()> on_selection, Gallery::OnToggle on_toggle);

  /// Builds the widgets. `above` and `beside` the gallery may be null.
  void assemble(GtkWidget* above, GtkWidget* beside, std::initializer_list<GtkWidget*> buttons);

  GtkWidget* widget() const { return root_; }
  Gallery& gallery() { return gallery_; }
  Actions& actions() { return actions_; }

  /// What the window is called while this view shows.
  void set_title(const std::string& title);
  void set_summary(const std::string& summary);

  void show_gallery();
  void show_message(const char* icon, const std::string& heading, const std::string& text,
                    const std::vector<Button>& buttons = {});
  /// A message, unless there are `offline` folders: then it says that, since they may hold it.
  void show_nothing_found(const char* icon, const std::string& heading, const std::string& text,
                          const std::vector<Path>& offline,
                          const std::vector<Button>& buttons = {});
  /// `watch` gets the Pictures folder, or another that the user chooses.
  void offer_folders(const std::function<void(Path)>& watch, std::optional<Button> alternative);

  void show_banner(const std::string& text, bool is_problem,
                   const std::optional<Button>& button = {});
  void hide_banner();
  /// In the banner, if there is anything to say.
  void show_omissions(const std::vector<Path>& offline, const std::string& remark = "");
  void show_progress(const Progress& progress);
  void hide_progress();

  /// Cancels the request that runs and starts another. If it fails, `try_again` is offered.
  void start(Worker::Job job, const std::string& failure, std::function<void()> try_again);
  /// For a job: returns once nothing is pending. Where indexing is stuck, as on a full disk, it
  /// says so in the banner and returns, since what is indexed can still be shown.
  void await_indexing(Worker& worker, const OnProgress& on_progress);

 private:
  void add_file_actions();
  void take_focus();

  GtkWidget* root_;
  GtkWidget* progress_;
  GtkWidget* pages_;
  GtkWidget* summary_;
  GtkWidget* results_ = nullptr;
  GtkWidget* bar_;
  Actions actions_;
  Banner banner_;
  Message message_;
  Gallery gallery_;
  std::string title_;
  std::unique_ptr<Worker> worker_;
};

/// Whether any folder is watched, as opposed to borrowed.
bool watches_anything(Client& client);

}  // namespace akin::window
