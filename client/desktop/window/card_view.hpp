#pragma once

#include <memory>
#include <vector>

#include "client/desktop/window/view.hpp"
#include "client/tidy/missing.hpp"

namespace akin::window {

/// The card check: the files of a card that a library lacks, and copying them.
class CardView {
 public:
  explicit CardView(Thumbnails& thumbnails);

  View& view() { return view_; }

  /// It asks for whichever is not given.
  void check(std::vector<Path> sources, std::optional<Path> library = {});
  /// Checks again, after starting to watch these folders.
  void run(const std::vector<Path>& to_watch = {});

 private:
  void offer_cards();
  void offer_libraries(const std::vector<Path>& watched);
  void choose_card();
  void copy_to(const Path& destination);
  OnProgress progress_shown_by(Worker& worker);
  void show(tidy::CardReport report);

  View view_;
  Gallery gallery_;
  std::vector<Path> sources_;
  std::optional<Path> library_;
  tidy::CardReport report_;
};

}  // namespace akin::window
