#include "client/cli/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "client/cli/signals.hpp"
#include "client/lib/line_reader.hpp"
#include "client/lib/system_failure.hpp"
#include "client/text/arguments.hpp"

namespace akin::cli {
namespace {

/// Only settings are read whole.
constexpr std::size_t kLargestSettings = 10'000'000;

/// The name of the AtomicFile that is being written, where a signal handler can read it; else
/// empty.
std::array<char, PATH_MAX> temporary_name;

void remove_temporary() {
  unlink(temporary_name.data());
  temporary_name[0] = '\0';
}

/// The signals that end a process in ordinary use.
void remove_temporary_on_signals() {
  handle_signals({SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ}, [](int received) {
    remove_temporary();
    std::signal(received, SIG_DFL);
    std::raise(received);
  });
}

}  // namespace

AtomicFile::AtomicFile(const Path& path) {
  std::error_code failure;
  target_ = std::filesystem::weakly_canonical(path, failure);
  // A rename would pass over the mode of a file that is read-only.
  if (failure || (access(target_.c_str(), W_OK) != 0 && errno != ENOENT)) {
    throw system_failure("write " + path.native(), failure ? failure.value() : errno);
  }

  remove_temporary_on_signals();
  const std::string pattern = target_.parent_path() / ".akin-XXXXXX";
  temporary_name[pattern.copy(temporary_name.data(), temporary_name.size() - 1)] = '\0';
  file_ = FileDescriptor(mkostemp(temporary_name.data(), O_CLOEXEC));
  if (!file_) {
    temporary_name[0] = '\0';
    throw system_failure("write " + path.native());
  }
}

AtomicFile::~AtomicFile() {
  remove_temporary();
}

void AtomicFile::commit() {
  if (fsync(file_.get()) != 0 || rename(temporary_name.data(), target_.c_str()) != 0) {
    throw system_failure("write " + target_.native());
  }
  temporary_name[0] = '\0';
}

std::optional<std::string> read_file(const Path& path) {
  if (!std::filesystem::exists(path)) {
    return std::nullopt;
  }
  return LineReader(open_input(path.native()).get(), path, kLargestSettings).rest();
}

void replace_file(const Path& path, std::string_view content, std::filesystem::perms mode) {
  namespace fs = std::filesystem;
  fs::create_directories(path.parent_path());
  if (const fs::file_status old = fs::status(path); fs::exists(old)) {
    mode = old.permissions();
  }

  AtomicFile replacement(path);
  write_all(replacement.file(), content, path);
  if (fchmod(replacement.file().get(), static_cast<mode_t>(mode)) != 0) {
    throw system_failure("write " + path.native());
  }
  replacement.commit();
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace akin::cli
