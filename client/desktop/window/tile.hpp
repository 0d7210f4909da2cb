#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "client/desktop/window/gtk.hpp"

namespace akin::window {

struct Card {
  File file;
  std::string note;
  /// Of these, a tile has room for a line. Its tooltip and the inspector give more. Any bytes.
  std::vector<std::string> details = {};
  /// Shows the note and the details as a warning.
  bool needs_look = false;
  /// Shows the note as a recommendation.
  bool is_best = false;
  /// Shown faintly: the file is in the trash.
  bool is_gone = false;
  /// Nothing where the card has no check box.
  std::optional<bool> is_checked = {};
};

/// "~/Pictures/2024".
std::string folder_phrase(const Path& folder);

/// Printable, with a line for each of the first few details.
std::string details_text(const Card& card);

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
  GtkWidget* details_;
  GtkWidget* widget_;
};

}  // namespace akin::window
