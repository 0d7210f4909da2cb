#pragma once

#include <functional>
#include <string>

#include "akin/protocol.hpp"
#include "client/desktop/window/gtk.hpp"

/// What the window asks of the rest of the desktop. Nothing here waits for an answer.
namespace akin::window {

using OnProblem = std::function<void(const std::string& reason)>;

/// In the user's default program for it.
void open_file(GtkWidget* widget, const Path& path, OnProblem on_problem);

/// Selected in the file manager or, where none offers that, by opening its folder.
void show_in_folder(GtkWidget* widget, const Path& path, OnProblem on_problem);

/// Turns dark and light as the desktop does, which GTK 4.8 does not by itself.
void follow_colour_scheme();

}  // namespace akin::window
