#include "client/cli/output/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "client/cli/output/terminal.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr int kWidestBar = 30;
constexpr int kUsualColumns = 80;

/// Often enough to look smooth, seldom enough for a slow link.
constexpr std::chrono::milliseconds kRedrawInterval(50);

/// When the bar that is on the screen was drawn.
std::optional<std::chrono::steady_clock::time_point> bar_drawn;

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                         : kUsualColumns;
}

void draw_bar(const Progress& progress, std::string (*phrase)(std::uint64_t)) {
  static const bool is_shown = takes_escapes(STDERR_FILENO);
  const auto now = std::chrono::steady_clock::now();
  if (!is_shown || (bar_drawn && now - *bar_drawn < kRedrawInterval)) {
    return;
  }

  const std::uint64_t total = std::max({progress.total, progress.done, std::uint64_t{1}});
  const std::string stage = printable(progress.stage);
  const std::string figures = fmt::format("{:3}%  {} of {}", 100 * progress.done / total,
                                          phrase(progress.done), phrase(total));

  // A line that wraps could not be erased.
  const int columns = terminal_columns() - 1;
  const int room = columns - static_cast<int>(stage.size() + figures.size() + sizeof " [] ");
  const std::size_t width = std::clamp(room, 0, kWidestBar);
  const std::string filled(width * progress.done / total, '#');
  const std::string line = fmt::format("{} [{:-<{}}] {}", stage, filled, width, figures);

  print_to_stderr(fmt::format("{}{}", kEraseLine, line.substr(0, columns)));
  bar_drawn = now;
}

}  // namespace

void show_progress(const Progress& progress) {
  draw_bar(progress, number_phrase);
}

void show_byte_progress(const Progress& progress) {
  draw_bar(progress, size_phrase);
}

void erase_progress() {
  if (std::exchange(bar_drawn, std::nullopt)) {
    print_to_stderr(kEraseLine);
  }
}

}  // namespace akin::cli
