#include "client/desktop/window/main_window.hpp"

#include <fmt/core.h>

#include "client/desktop/window/transfer.hpp"

namespace akin::window {
namespace {

constexpr int kDefaultWidth = 1140;
constexpr int kDefaultHeight = 760;

/// The window that lists the keys, for GtkBuilder: GTK 4.8 has no other way to fill one.
std::string shortcuts_markup() {
  using Shortcuts = std::vector<std::pair<const char*, const char*>>;
  const std::vector<std::pair<const char*, Shortcuts>> groups = {
      {"Searching",
       {{"Search with a picture", "<Control>o"},
        {"Paste a picture", "<Control>v"},
        {"More like this", "<Control>m"},
        {"Less like this", "<Control>l"},
        {"Search with this alone", "<Control>s"},
        {"Back", "<Alt>Left"},
        {"Rank by best, colour, texture, shape", "<Control>1...4"},
        {"Then by nothing, colour, texture, shape", "<Alt>1...4"},
        {"Search everywhere", "<Control>e"},
        {"Show more", "<Control>plus"}}},
      {"Files",
       {{"Open", "Return"},
        {"Show in folder", "<Control>Return"},
        {"Copy path", "<Control>c"},
        {"Select all", "<Control>a"}}},
      {"Duplicates",
       {{"Mark or unmark the selection", "space"},
        {"Mark the files that can go", "<Control>i"},
        {"Mark none", "<Control><Shift>a"},
        {"Move marked files to the trash", "Delete"},
        {"Undo", "<Control>z"}}},
      {"Window",
       {{"Similar", "<Control>f"},
        {"Duplicates", "<Control>d"},
        {"Find duplicates in a folder", "<Control><Shift>d"},
        {"Watch a folder", "<Control><Shift>o"},
        {"Refresh", "F5"},
        {"Close", "<Control>w"}}}};

  std::string markup = R"(<interface><object class="GtkShortcutsWindow" id="shortcuts">
    <property name="modal">1</property>
    <child><object class="GtkShortcutsSection"><property name="max-height">16</property>)";
  constexpr const char* kChild =
      R"(<child><object class="{}"><property name="title">{}</property>)";
  for (const auto& [heading, shortcuts] : groups) {
    markup += fmt::format(kChild, "GtkShortcutsGroup", heading);
    for (const auto& [title, keys] : shortcuts) {
      markup += fmt::format(kChild, "GtkShortcutsShortcut", title);
      markup += fmt::format(R"(<property name="accelerator">{}</property></object></child>)",
                            OwnedText(g_markup_escape_text(keys, -1)).get());
    }
    markup += "</object></child>";
  }
  return markup + "</object></child></object></interface>";
}

}  // namespace

std::optional<Dupes> duplicates_in(const std::vector<Example>& examples) {
  Dupes request;
  for (const Example& example : examples) {
    if (std::error_code ignored; !is_directory(example.path, ignored)) {
      return std::nullopt;
    }
    request.folders.push_back(example.path);
  }
  return examples.empty() ? std::nullopt : std::optional(request);
}

MainWindow::MainWindow(std::function<void()> on_close)
    : on_close_(std::move(on_close)),
      window_(gtk_window_new()),
      views_(gtk_stack_new()),
      actions_(window_, "window"),
      search_(thumbnails_, [this](bool can_go_back) { actions_.enable("back", can_go_back); }),
      duplicates_(thumbnails_) {
  add_actions();
  gtk_stack_add_titled(GTK_STACK(views_), search_.view().widget(), "similar", "Similar");
  gtk_stack_add_titled(GTK_STACK(views_), duplicates_.view().widget(), "duplicates", "Duplicates");
  connect(views_, "notify::visible-child", [this] {
    if (shows_duplicates() && !duplicates_.has_started()) {
      duplicates_.find({});
    }
  });

  auto* window = GTK_WINDOW(window_);
  gtk_window_set_default_size(window, kDefaultWidth, kDefaultHeight);
  gtk_window_set_icon_name(window, "akin");
  gtk_window_set_titlebar(window, make_header());
  gtk_window_set_child(window, views_);
  accept_drops(window_, [this](std::vector<Example> examples) { take(std::move(examples)); });

  // The widgets stay, since the views point into them until the process ends.
  connect(window, "close-request", [this] {
    gtk_widget_hide(window_);
    on_close_();
    return gboolean{TRUE};
  });
}

void MainWindow::add_actions() {
  const auto on_examples = [this](std::vector<Example> examples) { take(std::move(examples)); };
  actions_.add("back", "Back", "<Alt>Left|Back", [this] {
    show(search_.view());
    search_.back();
  });
  actions_.add("choose", "Search with a Picture…", "<Control>o",
               [this, on_examples] { choose_pictures(window_, on_examples); });
  actions_.add("paste", "Paste a Picture", "<Control>v",
               [this, on_examples] { paste(window_, on_examples); });
  actions_.add("duplicates-in", "Find Duplicates in a Folder…", "<Control><Shift>d", [this] {
    choose_folder(window_, "Find Duplicates", [this](const Path& folder) { take({{folder, {}}}); });
  });
  actions_.add("watch", "Watch a Folder…", "<Control><Shift>o", [this] {
    choose_folder(window_, "Watch a Folder", [this](const Path& folder) { run({folder}); });
  });
  actions_.add("refresh", "Refresh", "F5|<Control>r", [this] { run({}); });
  actions_.add("similar", "Similar", "<Control>f", [this] { show(search_.view()); });
  actions_.add("duplicates", "Duplicates", "<Control>d", [this] { show(duplicates_.view()); });
  actions_.add("shortcuts", "Keyboard Shortcuts", "F1|<Control>question",
               [this] { show_shortcuts(); });
  actions_.add("close", "Close", "<Control>w|<Control>q",
               [this] { gtk_window_close(GTK_WINDOW(window_)); });
}

GtkWidget* MainWindow::make_header() {
  GtkWidget* switcher = gtk_stack_switcher_new();
  gtk_stack_switcher_set_stack(GTK_STACK_SWITCHER(switcher), GTK_STACK(views_));

  GtkWidget* menu = gtk_menu_button_new();
  gtk_menu_button_set_icon_name(GTK_MENU_BUTTON(menu), "open-menu-symbolic");
  gtk_menu_button_set_primary(GTK_MENU_BUTTON(menu), TRUE);
  gtk_widget_set_tooltip_text(menu, "Menu (F10)");
  gtk_menu_button_set_menu_model(
      GTK_MENU_BUTTON(menu),
      actions_.menu({{"choose", "paste"}, {"duplicates-in", "watch", "refresh"}, {"shortcuts"}})
          .get());

  auto* header = GTK_HEADER_BAR(gtk_header_bar_new());
  gtk_header_bar_pack_start(header, actions_.button("back", "go-previous-symbolic"));
  gtk_header_bar_pack_start(header, actions_.button("choose", "document-open-symbolic"));
  gtk_header_bar_set_title_widget(header, switcher);
  gtk_header_bar_pack_end(header, menu);
  return GTK_WIDGET(header);
}

void MainWindow::present() {
  gtk_window_present(GTK_WINDOW(window_));
}

void MainWindow::search(Find query) {
  search_.search(std::move(query));
}

void MainWindow::find_duplicates(Dupes request) {
  duplicates_.find(std::move(request));
  show(duplicates_.view());
}

void MainWindow::report(const std::string& problem) {
  (shows_duplicates() ? duplicates_.view() : search_.view()).show_banner(problem, true);
}

bool MainWindow::shows_duplicates() {
  return gtk_stack_get_visible_child(GTK_STACK(views_)) == duplicates_.view().widget();
}

void MainWindow::show(View& view) {
  gtk_stack_set_visible_child(GTK_STACK(views_), view.widget());
}

void MainWindow::take(std::vector<Example> examples) {
  if (examples.empty()) {
    report("That is neither a picture nor a file on this computer.");
  } else if (std::optional<Dupes> request = duplicates_in(examples)) {
    find_duplicates(std::move(*request));
  } else {
    show(search_.view());
    search_.search_with(std::move(examples));
  }
}

void MainWindow::run(const std::vector<Path>& to_watch) {
  shows_duplicates() ? duplicates_.run(to_watch) : search_.run(to_watch);
}

void MainWindow::show_shortcuts() {
  const Owned<GtkBuilder> builder(gtk_builder_new_from_string(shortcuts_markup().c_str(), -1));
  auto* shortcuts = GTK_WINDOW(gtk_builder_get_object(builder.get(), "shortcuts"));
  gtk_window_set_transient_for(shortcuts, GTK_WINDOW(window_));
  gtk_window_present(shortcuts);
}

}  // namespace akin::window
