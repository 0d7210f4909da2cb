#include "client/cli/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>

#include "client/lib/line_reader.hpp"
#include "client/lib/system_failure.hpp"
#include "client/text/arguments.hpp"

namespace akin::cli {
namespace {

/// Only settings are read whole.
constexpr std::size_t kLargestSettings = 10'000'000;

}  // namespace

void write_all(const Descriptor& file, std::string_view content, const std::string& name) {
  while (!content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file.get(), content.data(), content.size()));
    if (written < 0) {
      throw system_failure("write " + name);
    }
    content.remove_prefix(written);
  }
}

std::optional<std::string> read_file(const Path& path) {
  if (!std::filesystem::exists(path)) {
    return std::nullopt;
  }
  return LineReader(open_input(path.native()).get(), path, kLargestSettings).rest();
}

void replace_file(const Path& path, std::string_view content, std::filesystem::perms mode) {
  namespace fs = std::filesystem;
  const Path target = fs::weakly_canonical(path);
  fs::create_directories(target.parent_path());
  if (const fs::file_status old = fs::status(target); fs::exists(old)) {
    mode = old.permissions();
  }

  std::string draft = target.parent_path() / ".akin-XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) {
    throw system_failure("write " + path.native());
  }
  try {
    write_all(file, content, path);
    if (fchmod(file.get(), static_cast<mode_t>(mode)) != 0 || fsync(file.get()) != 0 ||
        rename(draft.c_str(), target.c_str()) != 0) {
      throw system_failure("write " + path.native());
    }
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace akin::cli
