// What a SearchView offers where it has no matches to show yet.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/desktop/window/search_view.hpp"
#include "client/desktop/window/transfer.hpp"

namespace akin::window {

void SearchView::invite() {
  const auto choose = [this] {
    gtk_widget_activate_action(view_.widget(), "window.choose", nullptr);
  };
  view_.show_message("image-x-generic-symbolic", "Find Similar Images",
                     "Drop or paste a picture here to find its copies and look-alikes, or describe "
                     "one in the box above.",
                     {{"Choose a Picture…", choose}});
  focus_words();
}

void SearchView::offer_folders() {
  is_inviting_ = false;
  std::optional<Button> here;
  if (const Find& query = history_.back(); !query.examples.empty() && !query.examples[0].bytes) {
    here =
        Button{"Search This Picture’s Folder", [this] {
                 amend([](Find& nearby) { nearby.in = {nearby.examples[0].path.parent_path()}; });
               }};
  }
  view_.offer_folders([this](const Path& folder) { run({folder}); }, here);
}

void SearchView::offer_meaning(const ModelOffer& offer) {
  if (meaning_bar_.is_turning_on()) {
    view_.show_message("folder-download-symbolic", "Turning Meaning On…",
                       "You can go on using this window. A download that is cancelled is taken up "
                       "again where it stopped.");
    return;
  }

  const auto turn_on = [this, offer](const std::optional<Path>& from) {
    meaning_bar_.turn_on(from);
    offer_meaning(offer);
  };
  const auto from_folder = [this, turn_on] {
    choose_folder(view_.widget(), "The Folder with the Model’s Files", turn_on);
  };
  view_.show_message("system-search-symbolic", "Turn Meaning On?",
                     fmt::format("To know what your pictures show, akin needs a model. {}",
                                 fmt::join(offer_sentences(offer), " ")),
                     {{offer.download > 0 ? "Download and Turn On" : "Turn On",
                       [turn_on] { turn_on(std::nullopt); }},
                      {"Take It from a Folder…", from_folder}});
}

}  // namespace akin::window
