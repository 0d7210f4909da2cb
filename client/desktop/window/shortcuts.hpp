#pragma once

#include "client/desktop/window/gtk.hpp"

namespace akin::window {

/// Opens the list of keys.
void show_shortcuts(GtkWindow* parent, bool is_reviewing);

}  // namespace akin::window
