#pragma once

#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "client/desktop/window/gtk.hpp"

namespace akin::window {

struct Item {
  Match file;
  std::string note;
  /// Of these, a tile has room for a line. Its tooltip gives more. Any bytes.
  std::vector<std::string> details = {};
  /// Shows the note and the details as a warning.
  bool needs_look = false;
  /// How many further files lie under this one.
  std::size_t stacked = 0;
};

/// "~/Pictures/2024".
std::string folder_phrase(const Path& folder);

/// The widgets that show one item. Their parent owns them.
class Tile {
 public:
  explicit Tile(const Item& item);

  GtkWidget* widget() const { return widget_; }
  GtkWidget* picture() const { return picture_; }
  void update(bool is_selected, bool has_cursor);

 private:
  GtkWidget* picture_;
  GtkWidget* widget_;
};

}  // namespace akin::window
