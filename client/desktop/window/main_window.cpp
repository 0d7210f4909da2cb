#include "client/desktop/window/main_window.hpp"

#include "client/desktop/window/shortcuts.hpp"
#include "client/desktop/window/transfer.hpp"

namespace akin::window {
namespace {

constexpr int kDefaultWidth = 1240;
constexpr int kDefaultHeight = 820;
/// A daemon that hangs must not keep the process alive.
constexpr std::chrono::seconds kClosingPatience(5);

}  // namespace

std::vector<Path> folders_among(const std::vector<Example>& examples) {
  std::vector<Path> folders;
  for (const Example& example : examples) {
    if (std::error_code ignored; !is_directory(example.path, ignored)) {
      return {};
    }
    folders.push_back(example.path);
  }
  return folders;
}

void MainWindow::add_page(const char* title, auto& owner) {
  pages_.push_back({&owner.view(), [&owner](const auto& to_watch) { owner.run(to_watch); }});
  gtk_stack_add_titled(GTK_STACK(views_), owner.view().widget(), title, title);
}

MainWindow::MainWindow(std::function<void()> on_close)
    : on_close_(std::move(on_close)),
      window_(gtk_window_new()),
      views_(gtk_stack_new()),
      actions_(window_, "window"),
      search_(thumbnails_, [this](bool can_go_back) { actions_.enable("back", can_go_back); }),
      duplicates_(thumbnails_, Dupes()),
      series_(thumbnails_, Series()),
      card_(thumbnails_) {
  add_actions();
  add_page("Search", search_);
  add_page("Duplicates", duplicates_);
  add_page("Series", series_);
  add_page("Card", card_);
  gtk_stack_set_hhomogeneous(GTK_STACK(views_), FALSE);
  gtk_stack_set_vhomogeneous(GTK_STACK(views_), FALSE);
  connect(views_, "notify::visible-child", [this] {
    if (!std::exchange(page().has_started, true)) {
      page().run({});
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
    closing_.start(kClosingPatience, on_close_);
    duplicates_.flush([this] { series_.flush(on_close_); });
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
  // GTK takes Ctrl+Shift+D and Ctrl+Shift+I for its debugger.
  actions_.add("look-in", "Look in a Folder…", "<Control><Shift>f", [this] {
    choose_folder(window_, "Look in a Folder", [this](const Path& folder) {
      take({{folder, {}}});
    });
  });
  actions_.add("watch", "Watch a Folder…", "<Control><Shift>o", [this] {
    choose_folder(window_, "Watch a Folder", [this](const Path& folder) { page().run({folder}); });
  });
  actions_.add("refresh", "Refresh", "F5|<Control>r", [this] { page().run({}); });
  actions_.add("search", "", "<Control>f", [this] {
    // From another view, the matches get the focus first.
    page().view == &search_.view() ? search_.focus_words() : show(search_.view());
  });
  actions_.add("duplicates", "", "<Control>d", [this] { show(duplicates_.view()); });
  actions_.add("series", "", "<Control>b", [this] { show(series_.view()); });
  actions_.add("card", "", "<Control>k", [this] { show(card_.view()); });
  actions_.add("shortcuts", "Keyboard Shortcuts", "F1|<Control>question", [this] {
    const View* shown = page().view;
    show_shortcuts(GTK_WINDOW(window_), shown == &duplicates_.view() || shown == &series_.view());
  });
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
      actions_.menu({{"choose", "paste"}, {"look-in", "watch", "refresh"}, {"shortcuts"}}).get());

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
  pages_.front().has_started = true;
  search_.search(std::move(query));
}

void MainWindow::review(ReviewView::Query query) {
  ReviewView& owner = std::holds_alternative<Series>(query) ? series_ : duplicates_;
  owner.find(std::move(query));
  show_started(owner.view());
}

void MainWindow::check_card(std::vector<Path> sources, std::optional<Path> library) {
  card_.check(std::move(sources), std::move(library));
  show_started(card_.view());
}

void MainWindow::report(const std::string& problem) {
  page().view->show_banner(problem, /*is_problem=*/true);
}

MainWindow::Page& MainWindow::page() {
  return *std::ranges::find(pages_, gtk_stack_get_visible_child(GTK_STACK(views_)),
                            [](const Page& each) { return each.view->widget(); });
}

void MainWindow::show(View& view) {
  gtk_stack_set_visible_child(GTK_STACK(views_), view.widget());
}

void MainWindow::show_started(View& view) {
  std::ranges::find(pages_, &view, &Page::view)->has_started = true;
  show(view);
}

void MainWindow::take(std::vector<Example> examples) {
  std::vector<Path> folders = folders_among(examples);
  if (examples.empty()) {
    report("That is neither a picture nor a file on this computer.");
  } else if (folders.empty()) {
    show(search_.view());
    search_.search_with(std::move(examples));
  } else if (page().view == &card_.view()) {
    card_.check(std::move(folders));
  } else if (page().view == &series_.view()) {
    review(Series{std::move(folders)});
  } else {
    Dupes request;
    request.folders = std::move(folders);
    review(std::move(request));
  }
}

}  // namespace akin::window
