#pragma once

#include <functional>
#include <vector>

#include "akin/protocol.hpp"
#include "client/desktop/window/gtk.hpp"

/// Pictures that come into the window or leave it: by drag, clipboard or file chooser.
namespace akin::window {

/// Gets an empty list where what came held no picture and no local file.
using OnExamples = std::function<void(std::vector<Example>)>;

GdkContentProvider* offer_files(const std::vector<Path>& paths);

/// One path a line.
void copy_paths(GtkWidget* widget, const std::vector<Path>& paths);

/// Hands what was copied to the clipboard manager, if there is one, so that it outlasts the window.
void hand_over_clipboard();

void accept_drops(GtkWidget* widget, OnExamples on_examples);
/// Whether the clipboard holds pixels or files, and not only text.
bool offers_pictures(GtkWidget* widget);
void paste(GtkWidget* widget, OnExamples on_examples);

/// The user's, if there is one.
std::optional<Path> pictures_folder();

/// These two open on the user's pictures, unless there is a `start`, and call back only if
/// something was chosen.
void choose_pictures(GtkWidget* widget, OnExamples on_examples);
void choose_folder(GtkWidget* widget, const char* title, std::function<void(Path)> on_folder,
                   const std::optional<Path>& start = {});

}  // namespace akin::window
