#include <algorithm>
#include <clocale>
#include <cstdio>

#include "client/desktop/window/main_window.hpp"
#include "client/desktop/window/session.hpp"
#include "client/desktop/window/transfer.hpp"
#include "client/lib/line_reader.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/embedded.hpp"
#include "client/text/phrases.hpp"
#include "client/text/query_options.hpp"

namespace akin::window {
namespace {

constexpr int kErrorStatus = 2;

struct Options {
  std::vector<std::string> operands;
  FindOptions find;
  DupesOptions dupes;
  std::optional<std::string> request;
  bool wants_duplicates = false;
  bool wants_series = false;
  bool wants_card = false;
  bool version = false;

  Syntax syntax() {
    return {
        .usage = "[EXAMPLE]... [OPTION]... | (--dupes | --series | --missing) [DIR]... [OPTION]...",
        .description = "Shows similar or duplicate pictures in a window.",
        .parameters = joined({
            {{"", &operands, "EXAMPLE", "A picture to search with, or a folder to look in"}},
            find.parameters(),
            {{"--dupes", &wants_duplicates, "", "Show the duplicates in the folders"}},
            dupes.parameters(),
            {{"--series", &wants_series, "", "Show the bursts and repeated shots in the folders"},
             {"--missing", &wants_card, "", "Show the files that the library, --against, lacks"}},
            {{"--request", &request, "FILE", "Read a whole find, dupes or series request, as JSON"},
             {"--version", &version, "", "Name the release"}},
        }),
        .exclusive = {{"EXAMPLE", "--request"},
                      {"--dupes", "--request"},
                      {"--series", "--request"},
                      {"--missing", "--request"},
                      {"--dupes", "--series"},
                      {"--dupes", "--missing"},
                      {"--series", "--missing"},
                      {"--series", "--keep"},
                      {"--series", "--against"},
                      {"--request", "--keep"}}};
  }
};

/// A file manager names a file on a share by a URI such as smb://, for which GIO knows a path.
void make_local(std::string& argument) {
  const Owned<GFile> file(g_file_new_for_commandline_arg(argument.c_str()));
  const char* path = g_file_is_native(file.get()) != 0 ? nullptr : g_file_peek_path(file.get());
  argument = path == nullptr ? argument : path;
}

Request request_of(const Options& options) {
  if (options.request) {
    const FileDescriptor input = open_input(*options.request);
    return wire::parse_request(
        LineReader(input.get(), input_name(*options.request), kMaxRequestBytes).rest());
  }
  if (options.wants_series) {
    return Series{paths_from(options.operands)};
  }
  // A folder alone shows its duplicates too, and --keep must hold there.
  const DupesOptions& dupes = options.dupes;
  if (options.wants_duplicates || !dupes.keep.empty() || dupes.against || dupes.identical ||
      dupes.any) {
    return dupes.request(options.operands);
  }
  return options.find.request(options.operands, /*is_for_window=*/true);
}

void load_style() {
  const std::string_view style = embedded("style.css");
  const Owned<GtkCssProvider> provider(gtk_css_provider_new());
  gtk_css_provider_load_from_data(provider.get(), style.data(), static_cast<gssize>(style.size()));
  gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                             GTK_STYLE_PROVIDER(provider.get()),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

/// What is named decides, as when it is dropped on the window: a launcher takes folders too, and a
/// file manager's Scripts menu offers both entries for any file.
void follow_operands(Find& query, std::optional<Dupes>& duplicates) {
  const auto is_file = [](const Path& path) {
    return g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR) != 0;
  };
  if (!duplicates && query.in.empty()) {
    if (std::vector<Path> folders = folders_among(query.examples); !folders.empty()) {
      duplicates.emplace().folders = std::move(folders);
      query.examples.clear();
    }
  } else if (duplicates && !duplicates->against && !duplicates->folders.empty() &&
             std::ranges::all_of(duplicates->folders, is_file)) {
    for (const Path& file : duplicates->folders) {
      query.examples.push_back({file, {}});
    }
    duplicates.reset();
  }
}

/// Throws Error before it shows anything.
void show_what_is_asked(MainWindow& window, const Options& options, Find query) {
  if (options.wants_card) {
    const std::vector<Path> sources = paths_from(options.operands);
    const auto library =
        options.dupes.against ? std::optional(path_from(*options.dupes.against)) : std::nullopt;
    window.search(std::move(query));
    window.check_card(sources, library);
    return;
  }

  Request request = request_of(options);
  std::optional<Dupes> duplicates;
  if (auto* find = std::get_if<Find>(&request)) {
    query = std::move(*find);
  } else if (auto* dupes = std::get_if<Dupes>(&request)) {
    duplicates = std::move(*dupes);
  } else if (!std::holds_alternative<Series>(request)) {
    throw Error(ErrorCode::kBadRequest, "the window shows only a find, dupes or series request");
  }

  follow_operands(query, duplicates);
  window.search(std::move(query));
  if (duplicates) {
    window.review(std::move(*duplicates));
  } else if (auto* series = std::get_if<Series>(&request)) {
    window.review(std::move(*series));
  }
}

void start(MainWindow& window, Options options) {
  for (auto* names : {&options.operands, &options.find.in, &options.find.unlike}) {
    std::ranges::for_each(*names, make_local);
  }

  // A file manager has no terminal, so from here on errors belong in the window.
  const Find blank = FindOptions().request({}, /*is_for_window=*/true);
  try {
    show_what_is_asked(window, options, blank);
  } catch (const Error& error) {
    window.search(blank);
    window.report(error.what());
  }
  window.present();
}

void run(int argc, char** argv) {
  std::setlocale(LC_ALL, "");
  g_set_prgname("akin-window");
  g_set_application_name("akin");
  Options options;
  if (const Syntax syntax = options.syntax(); !parse("akin-window", syntax, {argv, argv + argc})) {
    std::fputs(help("akin-window", syntax).c_str(), stdout);
    return;
  }
  if (options.version) {
    std::puts("akin-window " AKIN_VERSION);
    return;
  }
  if (gtk_init_check() == 0) {
    throw Error(ErrorCode::kFailed,
                "there is no display to open a window on; 'akin find --html FILE' needs none");
  }
  load_style();
  follow_colour_scheme();

  bool is_open = true;
  MainWindow window([&] { is_open = false; });
  start(window, options);
  while (is_open) {
    g_main_context_iteration(nullptr, TRUE);
  }
  hand_over_clipboard();
}

}  // namespace
}  // namespace akin::window

int main(int argc, char** argv) {
  try {
    akin::window::run(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "akin-window: %s\n", akin::printable(error.what()).c_str());
    return akin::window::kErrorStatus;
  }
}
