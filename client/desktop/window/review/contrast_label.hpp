#pragma once

#include "akin/protocol.hpp"
#include "client/desktop/window/gtk.hpp"
#include "client/desktop/window/review/contrast.hpp"

namespace akin::window {

/// One line that highlights how a text differs from another, and gives up the rest first when room
/// is short. Its parent owns its widgets.
class ContrastLabel {
 public:
  ContrastLabel();

  GtkWidget* widget() const { return root_; }
  /// Any bytes.
  void show(const Contrast& text);

 private:
  GtkWidget* before_;
  GtkWidget* differing_;
  GtkWidget* after_;
  GtkWidget* root_;
};

/// How the names of two files differ, and how their folders do.
Contrast name_contrast(const Path& file, const Path& other);
Contrast folder_contrast(const Path& file, const Path& other);

}  // namespace akin::window
