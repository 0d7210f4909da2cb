#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/desktop/window/gtk.hpp"
#include "client/desktop/window/worker.hpp"

namespace akin::window {

/// A strip that turns meaning on, and then follows the background pass. It is hidden, and wakes
/// nobody, while there is nothing to follow.
class MeaningBar {
 public:
  struct Listeners {
    /// Turning on has succeeded, has failed for this reason, or was cancelled.
    std::function<void(const std::optional<std::string>& failure)> on_setup_end;
    /// Enough pictures have been covered for an answer to change.
    std::function<void()> on_coverage;
  };

  explicit MeaningBar(Listeners listeners);

  GtkWidget* widget() const { return root_; }

  /// Fetches the model, unless a folder has it.
  void turn_on(const std::optional<Path>& from);
  bool is_turning_on() const { return installer_ != nullptr; }
  void cancel();

  /// Asks how far the pass is, now and for as long as it runs.
  void follow();

 private:
  void show(const std::string& text, std::uint64_t done, std::uint64_t total);
  void show_setup(const Progress& progress);
  void end_setup(const std::optional<std::string>& failure);
  void show_pass(const std::optional<MeaningStatus>& pass);

  Listeners listeners_;
  GtkWidget* bar_;
  GtkWidget* cancel_;
  GtkWidget* root_;
  /// When the listener was last told, and of how many pictures.
  std::chrono::steady_clock::time_point told_;
  std::uint64_t covered_ = 0;
  Timer timer_;
  Worker follower_;
  std::unique_ptr<Worker> installer_;
};

}  // namespace akin::window
