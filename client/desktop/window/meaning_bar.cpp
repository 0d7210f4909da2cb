#include "client/desktop/window/meaning_bar.hpp"

#include <fmt/format.h>

#include "client/desktop/window/notices.hpp"
#include "client/meaning/setup.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr std::chrono::seconds kFollowInterval(2);
/// More often, and the matches would not hold still long enough to be looked through.
constexpr std::chrono::seconds kCoverageInterval(10);

}  // namespace

MeaningBar::MeaningBar(Listeners listeners)
    : listeners_(std::move(listeners)),
      bar_(gtk_progress_bar_new()),
      cancel_(gtk_button_new_with_mnemonic("_Cancel")),
      root_(styled(box(GTK_ORIENTATION_HORIZONTAL, 12, {bar_, cancel_}), {"work"})) {
  gtk_progress_bar_set_show_text(GTK_PROGRESS_BAR(bar_), TRUE);
  gtk_progress_bar_set_ellipsize(GTK_PROGRESS_BAR(bar_), PANGO_ELLIPSIZE_END);
  gtk_widget_set_hexpand(bar_, TRUE);
  gtk_widget_set_valign(bar_, GTK_ALIGN_CENTER);
  gtk_widget_hide(root_);
  connect(cancel_, "clicked", [this] { cancel(); });
}

void MeaningBar::show(const std::string& text, std::uint64_t done, std::uint64_t total) {
  gtk_progress_bar_set_text(GTK_PROGRESS_BAR(bar_), text.c_str());
  gtk_progress_bar_set_fraction(
      GTK_PROGRESS_BAR(bar_),
      total == 0 ? 0 : static_cast<double>(done) / static_cast<double>(total));
  gtk_widget_set_visible(cancel_, is_turning_on());
  gtk_widget_show(root_);
}

void MeaningBar::turn_on(const std::optional<Path>& from) {
  installer_ = std::make_unique<Worker>();
  show("Starting…", 0, 0);
  installer_->run(
      [this, from](Worker& worker) {
        const auto on_progress = [&](const Progress& progress) {
          worker.post([this, progress] { show_setup(progress); });
        };
        set_up_meaning({.from = from}, {}, on_progress, worker.stop_token());
        worker.post([this] { end_setup(std::nullopt); });
      },
      [this](const std::string& reason) { end_setup(reason); });
}

void MeaningBar::cancel() {
  if (is_turning_on()) {
    end_setup(std::nullopt);
  }
}

void MeaningBar::show_setup(const Progress& progress) {
  show(sentence(progress.stage) +
           (progress.total == 0 ? "…"
                                : fmt::format(" the model: {} of {}", size_phrase(progress.done),
                                              size_phrase(progress.total))),
       progress.done, progress.total);
}

void MeaningBar::end_setup(const std::optional<std::string>& failure) {
  installer_.reset();
  gtk_widget_hide(root_);
  listeners_.on_setup_end(failure);
}

void MeaningBar::follow() {
  timer_.stop();
  follower_.run(
      [this](Worker& worker) {
        worker.post([this, pass = worker.client().call(Status()).meaning] { show_pass(pass); });
      },
      [this](const std::string& /*reason*/) { show_pass(std::nullopt); });
}

void MeaningBar::show_pass(const std::optional<MeaningStatus>& pass) {
  if (is_turning_on()) {
    return;
  }
  const bool is_running = pass && pass->left > 0;
  if (is_running) {
    show("Learning what each picture shows: " + pass_phrase(*pass), pass->covered,
         pass->covered + pass->left);
    timer_.start(kFollowInterval, [this] { follow(); });
  } else {
    gtk_widget_hide(root_);
  }

  const auto now = std::chrono::steady_clock::now();
  if (pass && pass->covered != covered_ && (!is_running || now - told_ >= kCoverageInterval)) {
    covered_ = pass->covered;
    told_ = now;
    listeners_.on_coverage();
  }
}

}  // namespace akin::window
