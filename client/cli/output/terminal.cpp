#include "client/cli/output/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <span>

#include "client/lib/descriptor.hpp"
#include "client/lib/system_failure.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr int kWidestBar = 30;
constexpr int kUsualColumns = 80;

/// A table of labels can borrow hundreds.
constexpr std::size_t kMostNamedFolders = 3;

/// Often enough to look smooth, seldom enough for a slow link.
constexpr std::chrono::milliseconds kRedrawInterval(50);

/// When the bar that is on the screen was drawn.
std::optional<std::chrono::steady_clock::time_point> bar_drawn;

bool takes_escapes(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                         : kUsualColumns;
}

/// Quoted if a shell would need that, so that a suggested command can be pasted.
std::string shell_word(const std::string& word) {
  if (word.find_first_of(" \t\n!\"#$&'()*;<>?[\\]^`{|}~") == std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
  }
  return quoted + "'";
}

}  // namespace

void print(std::string_view text) {
  erase_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw system_failure("write the output");
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    throw system_failure("write the output");
  }
}

void print_to_stderr(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void notify(std::string_view message) {
  erase_progress();
  // Where both streams go to one place, the notice belongs after the results so far.
  if (std::fflush(stdout) != 0) {
    print_to_stderr(fmt::format("akin: {}\n", system_failure("write the output").what()));
  }
  print_to_stderr(fmt::format("akin: {}\n", printable(message)));
}

void notify_borrowed(const std::vector<Path>& folders) {
  if (folders.empty()) {
    return;
  }
  flush_output();

  std::string command = "akin watch";
  for (const Path& folder : std::span(folders).first(std::min(folders.size(), kMostNamedFolders))) {
    command.append(" ").append(shell_word(folder));
  }
  notify(folders.size() == 1
             ? "this folder is not watched, and is forgotten after a day unused. To keep it: " +
                   command
             : fmt::format(
                   "{} are not watched, and are forgotten after a day unused. To keep them: {}{}",
                   count_phrase(folders.size(), "folder"), command,
                   folders.size() > kMostNamedFolders ? " ..." : ""));
}

void notify_pending(std::uint64_t count) {
  if (count > 0) {
    flush_output();
    notify(
        fmt::format("{} pending, so this may be incomplete; 'akin wait' returns when the index "
                    "is current",
                    pending_phrase(count)));
  }
}

void notify_offline(Client& client) {
  std::vector<FolderStatus> offline = client.call(Status()).folders;
  std::erase_if(offline, [](const FolderStatus& folder) {
    return folder.borrowed || folder.state != FolderState::kOffline;
  });
  if (!offline.empty()) {
    flush_output();
    const std::size_t others = offline.size() - 1;
    notify(
        fmt::format("{} {} offline, and not searched; see 'akin status'", offline[0].path.native(),
                    others == 0 ? "is" : "and " + count_phrase(others, "other folder") + " are"));
  }
}

bool output_is_terminal() {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  return is_terminal;
}

std::string shown_path(const Path& path) {
  static const bool has_links = takes_escapes(STDOUT_FILENO);
  if (!has_links || !path.is_absolute()) {
    return printable(path.native());
  }
  return fmt::format("\x1b]8;;{}\x1b\\{}\x1b]8;;\x1b\\", file_uri(path), printable(path.native()));
}

void show_progress(const Progress& progress) {
  static const bool is_shown = takes_escapes(STDERR_FILENO);
  const auto now = std::chrono::steady_clock::now();
  if (!is_shown || (bar_drawn && now - *bar_drawn < kRedrawInterval)) {
    return;
  }

  const std::uint64_t total = std::max({progress.total, progress.done, std::uint64_t{1}});
  const std::string stage = printable(progress.stage);
  const std::string figures = fmt::format("{:3}%  {} of {}", 100 * progress.done / total,
                                          number_phrase(progress.done), number_phrase(total));

  // A line that wraps could not be erased.
  const int columns = terminal_columns() - 1;
  const int room = columns - static_cast<int>(stage.size() + figures.size() + sizeof " [] ");
  const std::size_t width = std::clamp(room, 0, kWidestBar);
  const std::string filled(width * progress.done / total, '#');
  const std::string line = fmt::format("{} [{:-<{}}] {}", stage, filled, width, figures);

  print_to_stderr(fmt::format("{}{}", kEraseLine, line.substr(0, columns)));
  bar_drawn = now;
}

void erase_progress() {
  if (std::exchange(bar_drawn, std::nullopt)) {
    print_to_stderr(kEraseLine);
  }
}

}  // namespace akin::cli
