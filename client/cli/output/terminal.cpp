#include "client/cli/output/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "client/cli/output/progress.hpp"
#include "client/lib/system_failure.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

const char* program_name = "akin";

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

void set_program_name(const char* name) {
  program_name = name;
}

void notify(std::string_view message) {
  flush_output();
  notify_failure(message);
}

void notify_failure(std::string_view reason) {
  erase_progress();
  std::fflush(stdout);
  print_to_stderr(fmt::format("{}: {}\n", program_name, printable(reason)));
}

bool takes_escapes(int fd) {
  const char* kind = std::getenv("TERM");
  return isatty(fd) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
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

  // With the host, a terminal that shows a remote session does not open a local file of that name.
  static const std::string host = host_name();
  return fmt::format("\x1b]8;;{}\x1b\\{}\x1b]8;;\x1b\\", file_uri(path, host),
                     printable(path.native()));
}

}  // namespace akin::cli
