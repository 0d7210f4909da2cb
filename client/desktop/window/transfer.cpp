#include "client/desktop/window/transfer.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "client/protocol/utf8.hpp"
#include "client/text/file_uri.hpp"

namespace akin::window {
namespace {

/// A clipboard manager that hangs must not keep the process alive.
constexpr guint kHandOverMilliseconds = 2000;

/// Pixels first: a browser offers them along with a web address, which is of no use here.
std::array<GType, 3> accepted_types() {
  return {GDK_TYPE_TEXTURE, GDK_TYPE_FILE_LIST, G_TYPE_STRING};
}

void add_if_local(std::vector<Example>& examples, GFile* file) {
  if (const char* path = g_file_peek_path(file)) {
    examples.push_back({path, {}});
  }
}

std::vector<Example> examples_in(const GValue* value) {
  std::vector<Example> examples;
  if (G_VALUE_HOLDS(value, GDK_TYPE_TEXTURE)) {
    const OwnedBytes png(gdk_texture_save_to_png_bytes(GDK_TEXTURE(g_value_get_object(value))));
    gsize size = 0;
    const auto* bytes = static_cast<const std::byte*>(g_bytes_get_data(png.get(), &size));
    examples.push_back({{}, Bytes(bytes, bytes + size)});
  } else if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST)) {
    for (auto* link = static_cast<GSList*>(g_value_get_boxed(value)); link; link = link->next) {
      add_if_local(examples, G_FILE(link->data));
    }
  } else if (const char* text = g_value_get_string(value)) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      // A list of URIs ends its lines as the web does.
      line.erase(line.find_last_not_of('\r') + 1);
      if (line.starts_with('/') || line.starts_with("file://")) {
        add_if_local(examples, Owned<GFile>(g_file_new_for_commandline_arg(line.c_str())).get());
      }
    }
  }
  return examples;
}

GtkFileChooser* make_chooser(GtkWidget* widget, const char* title, GtkFileChooserAction action,
                             const std::optional<Path>& start, OnExamples on_chosen) {
  GtkFileChooserNative* chooser =
      gtk_file_chooser_native_new(title, window_of(widget), action, "_Select", "_Cancel");
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  // GTK would open on Recent, which often lists nothing.
  const Path folder = start.value_or(pictures_folder().value_or(g_get_home_dir()));
  gtk_file_chooser_set_current_folder(
      GTK_FILE_CHOOSER(chooser), Owned<GFile>(g_file_new_for_path(folder.c_str())).get(), nullptr);

  connect(chooser, "response", [chooser, on_chosen = std::move(on_chosen)](int response) {
    const Owned<GtkFileChooserNative> owner(chooser);
    if (response != GTK_RESPONSE_ACCEPT) {
      return;
    }
    std::vector<Example> chosen;
    const Owned<GListModel> files(gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser)));
    for (guint index = 0; index < g_list_model_get_n_items(files.get()); ++index) {
      add_if_local(chosen, Owned<GFile>(G_FILE(g_list_model_get_item(files.get(), index))).get());
    }
    if (!chosen.empty()) {
      on_chosen(std::move(chosen));
    }
  });
  return GTK_FILE_CHOOSER(chooser);
}

}  // namespace

GdkContentProvider* offer_files(const std::vector<Path>& paths) {
  std::vector<Owned<GFile>> owners;
  std::vector<GFile*> files;
  files.reserve(paths.size());
  for (const Path& path : paths) {
    files.push_back(owners.emplace_back(g_file_new_for_path(path.c_str())).get());
  }

  GValue list = G_VALUE_INIT;
  g_value_take_boxed(g_value_init(&list, GDK_TYPE_FILE_LIST),
                     gdk_file_list_new_from_array(files.data(), files.size()));
  GdkContentProvider* provider = gdk_content_provider_new_for_value(&list);
  g_value_unset(&list);
  return provider;
}

void copy_paths(GtkWidget* widget, const std::vector<Path>& paths) {
  std::string text;
  for (const Path& path : paths) {
    // The clipboard holds text, so a path that is not one line of it goes as a URI.
    const bool is_a_line = is_utf8(path.native()) && path.native().find('\n') == std::string::npos;
    text.append(text.empty() ? "" : "\n").append(is_a_line ? path.native() : file_uri(path));
  }
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text.c_str());
}

void hand_over_clipboard() {
  GdkClipboard* clipboard = gdk_display_get_clipboard(gdk_display_get_default());
  // Static, since the call may still complete after the time is up.
  static GMainLoop* const loop = g_main_loop_new(nullptr, FALSE);
  gdk_clipboard_store_async(clipboard, G_PRIORITY_DEFAULT, nullptr, call_completion,
                            completion([](GAsyncResult* /*result*/) { g_main_loop_quit(loop); }));
  const auto give_up = [](gpointer /*nothing*/) {
    g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
  };
  g_timeout_add(kHandOverMilliseconds, give_up, nullptr);
  g_main_loop_run(loop);
}

void accept_drops(GtkWidget* widget, OnExamples on_examples) {
  GtkDropTarget* target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);
  auto types = accepted_types();
  gtk_drop_target_set_gtypes(target, types.data(), types.size());

  connect(target, "drop", [target, on_examples = std::move(on_examples)](const GValue* value) {
    // A tile that slipped under a click is not meant as a new search.
    const bool is_from_outside =
        gdk_drop_get_drag(gtk_drop_target_get_current_drop(target)) == nullptr;
    if (is_from_outside) {
      on_examples(examples_in(value));
    }
    return static_cast<gboolean>(is_from_outside);
  });
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(target));
}

bool offers_pictures(GtkWidget* widget) {
  GdkContentFormats* formats = gdk_clipboard_get_formats(gtk_widget_get_clipboard(widget));
  return std::ranges::any_of(accepted_types(), [&](GType type) {
    return type != G_TYPE_STRING && gdk_content_formats_contain_gtype(formats, type) != 0;
  });
}

void paste(GtkWidget* widget, OnExamples on_examples) {
  GdkClipboard* clipboard = gtk_widget_get_clipboard(widget);
  const auto types = accepted_types();
  const auto type = std::ranges::find_if(types, [&](GType each) {
    return gdk_content_formats_contain_gtype(gdk_clipboard_get_formats(clipboard), each) != 0;
  });

  gdk_clipboard_read_value_async(
      clipboard, type == types.end() ? G_TYPE_STRING : *type, G_PRIORITY_DEFAULT, nullptr,
      call_completion,
      completion([clipboard, on_examples = std::move(on_examples)](GAsyncResult* result) {
        const GValue* value = gdk_clipboard_read_value_finish(clipboard, result, nullptr);
        on_examples(value == nullptr ? std::vector<Example>() : examples_in(value));
      }));
}

std::optional<Path> pictures_folder() {
  // An unset folder is given as the home folder.
  const char* named = g_get_user_special_dir(G_USER_DIRECTORY_PICTURES);
  const Path home = g_get_home_dir();
  std::error_code ignored;
  const Path folder =
      named != nullptr && !equivalent(home, named, ignored) ? named : home / "Pictures";
  return is_directory(folder, ignored) ? std::optional(folder) : std::nullopt;
}

void choose_pictures(GtkWidget* widget, OnExamples on_examples) {
  GtkFileChooser* chooser = make_chooser(widget, "Search with a Picture",
                                         GTK_FILE_CHOOSER_ACTION_OPEN, {}, std::move(on_examples));
  gtk_file_chooser_set_select_multiple(chooser, TRUE);

  for (const auto& [name, type] : {std::pair("Pictures", "image/*"), {"All Files", "*"}}) {
    const Owned<GtkFileFilter> filter(gtk_file_filter_new());
    gtk_file_filter_set_name(filter.get(), name);
    *type == '*' ? gtk_file_filter_add_pattern(filter.get(), type)
                 : gtk_file_filter_add_mime_type(filter.get(), type);
    gtk_file_chooser_add_filter(chooser, filter.get());
  }
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void choose_folder(GtkWidget* widget, const char* title, std::function<void(Path)> on_folder,
                   const std::optional<Path>& start) {
  GtkFileChooser* chooser =
      make_chooser(widget, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, start,
                   [on_folder = std::move(on_folder)](std::vector<Example> chosen) {
                     on_folder(chosen.front().path);
                   });
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

}  // namespace akin::window
