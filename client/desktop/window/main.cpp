#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>

#include "client/desktop/window/main_window.hpp"
#include "client/desktop/window/session.hpp"
#include "client/desktop/window/transfer.hpp"
#include "client/text/arguments.hpp"
#include "client/text/embedded.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

/// A few screens. "Show More" asks for five times as many.
constexpr int kWindowCount = 200;
constexpr int kErrorStatus = 2;

/// GOption's targets, which last as long as the process.
struct Options {
  char** operands = nullptr;
  char** unlike = nullptr;
  char** in = nullptr;
  char* by = nullptr;
  int count = kWindowCount;
  gboolean dupes = FALSE;
  char* against = nullptr;
  gboolean identical = FALSE;
  gboolean version = FALSE;
};

/// A file manager names a file on a share by a URI such as smb://, for which GIO knows a path.
std::string local_name(const char* argument) {
  const Owned<GFile> file(g_file_new_for_commandline_arg(argument));
  const char* path = g_file_is_native(file.get()) != 0 ? nullptr : g_file_peek_path(file.get());
  return path == nullptr ? argument : path;
}

std::vector<std::string> names_in(char** list) {
  std::vector<std::string> names;
  for (; list != nullptr && *list != nullptr; ++list) {
    names.push_back(local_name(*list));
  }
  return names;
}

/// What is named decides, as when it is dropped on the window: a launcher takes folders too, and a
/// file manager's Scripts menu offers both entries for any file.
bool asks_for_duplicates(const Options& options, const std::vector<std::string>& operands) {
  const auto are_all = [&](GFileTest kind) {
    return !operands.empty() && std::ranges::all_of(operands, [=](const std::string& operand) {
      return g_file_test(path_from(operand).c_str(), kind) != 0;
    });
  };
  return options.dupes != 0 ? options.against != nullptr || !are_all(G_FILE_TEST_IS_REGULAR)
                            : options.in == nullptr && are_all(G_FILE_TEST_IS_DIR);
}

/// Prints the help and exits, if asked to.
Options parse_options(int argc, char** argv) {
  Options options;
  const std::array<GOptionEntry, 10> entries = {{
      {"unlike", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.unlike,
       "Rank pictures like this one lower", "FILE"},
      {"in", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.in, "Keep only matches below DIR", "DIR"},
      {"count", 'n', 0, G_OPTION_ARG_INT, &options.count, "Show this many matches at first (200)",
       "COUNT"},
      {"by", 0, 0, G_OPTION_ARG_STRING, &options.by, "Rank by these codes", "RANKING"},
      {"dupes", 0, 0, G_OPTION_ARG_NONE, &options.dupes, "Show the duplicates in the folders",
       nullptr},
      {"against", 0, 0, G_OPTION_ARG_FILENAME, &options.against,
       "Show only the files that DIR has already", "DIR"},
      {"identical", 0, 0, G_OPTION_ARG_NONE, &options.identical,
       "Group only files with equal bytes", nullptr},
      {"version", 0, 0, G_OPTION_ARG_NONE, &options.version, "Name the release", nullptr},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.operands, nullptr,
       "[EXAMPLE...] | --dupes [DIR...]"},
      {},
  }};

  const std::unique_ptr<GOptionContext, Release<g_option_context_free>> context(
      g_option_context_new(nullptr));
  g_option_context_set_summary(context.get(), "Shows similar or duplicate pictures in a window.");
  g_option_context_add_main_entries(context.get(), entries.data(), nullptr);
  if (Failure failure; g_option_context_parse(context.get(), &argc, &argv, failure.out()) == 0) {
    throw Error(ErrorCode::kBadRequest, failure.message());
  }
  return options;
}

void load_style() {
  const std::string_view style = embedded("style.css");
  const Owned<GtkCssProvider> provider(gtk_css_provider_new());
  gtk_css_provider_load_from_data(provider.get(), style.data(), static_cast<gssize>(style.size()));
  gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                             GTK_STYLE_PROVIDER(provider.get()),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

void start(MainWindow& window, const Options& options) {
  Find query;
  query.count = options.count;
  query.by = options.by == nullptr ? "" : options.by;
  std::optional<Dupes> duplicates;
  std::optional<std::string> problem;

  // A file manager has no terminal, so from here on errors belong in the window.
  try {
    query.in = paths_from(names_in(options.in));
    query.unlike = examples_from(names_in(options.unlike));
    const std::vector<std::string> operands = names_in(options.operands);
    if (asks_for_duplicates(options, operands)) {
      duplicates = Dupes{
          .folders = paths_from(operands),
          .against = options.against ? std::optional(path_from(options.against)) : std::nullopt,
          .identical = options.identical != 0};
    } else {
      query.examples = examples_from(operands);
    }
  } catch (const Error& error) {
    problem = error.what();
  }

  window.search(std::move(query));
  if (duplicates) {
    window.find_duplicates(std::move(*duplicates));
  }
  if (problem) {
    window.report(*problem);
  }
  window.present();
}

void run(int argc, char** argv) {
  std::setlocale(LC_ALL, "");
  g_set_prgname("akin-window");
  g_set_application_name("akin");
  const Options options = parse_options(argc, argv);
  if (options.version != 0) {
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
