#pragma once

#include <functional>
#include <optional>
#include <string>

#include "akin/protocol.hpp"
#include "client/desktop/window/gtk.hpp"

namespace akin::window {

struct Card {
  File file;
  std::string note;
  /// Shows the note as a recommendation.
  bool is_best = false;
  /// Shown faintly: the file is in the trash.
  bool is_gone = false;
  /// Nothing where the card has no check box.
  std::optional<bool> is_checked = {};
};

/// "~/Pictures/2024".
std::string folder_phrase(const Path& folder);

/// The widgets that show one card. Their parent owns them.
class Tile {
 public:
  Tile(const File& file, std::function<void()> on_toggle);

  GtkWidget* widget() const { return widget_; }
  GtkWidget* picture() const { return picture_; }
  void update(const Card& card, bool is_selected, bool has_cursor);

 private:
  GtkWidget* picture_;
  GtkWidget* check_;
  GtkWidget* note_;
  GtkWidget* widget_;
};

}  // namespace akin::window
