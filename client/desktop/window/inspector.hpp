#pragma once

#include <array>

#include "client/desktop/window/thumbnails.hpp"
#include "client/desktop/window/tile.hpp"

namespace akin::window {

/// Two files of a group, large and at one size, so that their differences show.
class Inspector {
 public:
  explicit Inspector(Thumbnails& thumbnails);

  GtkWidget* widget() const { return root_; }
  void show(const Card& first, const Card& second);

 private:
  struct Pane {
    GtkWidget* picture = nullptr;
    GtkWidget* caption = nullptr;
    Path shown;
  };

  void show_in(Pane& pane, const Card& card);

  Thumbnails& thumbnails_;
  GtkWidget* root_;
  std::array<Pane, 2> panes_;
};

}  // namespace akin::window
