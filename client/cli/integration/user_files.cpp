#include "client/cli/integration/user_files.hpp"

#include <fmt/core.h>

#include <sstream>

#include "client/cli/files.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/programs.hpp"
#include "client/text/embedded.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr std::string_view kSignature =
    "Written by akin integrate, which may replace or remove it.";

bool is_signed(const std::string& content) {
  return content.find(kSignature) != std::string::npos;
}

/// The path goes between double quotes in desktop entries, XML, Python, sh and systemd units.
std::string quotable_folder() {
  std::string folder = program_folder();
  if (folder.find_first_of("\"'`$%&<>\\") != std::string::npos || printable(folder) != folder) {
    throw Error(ErrorCode::kFailed,
                fmt::format("file managers cannot run a program in {}; install akin under a path "
                            "without quotes or any of $%&<>\\",
                            folder));
  }
  return folder;
}

}  // namespace

std::string filled_in(std::string_view name) {
  std::string text(embedded(name));
  for (const auto& [mark, program] :
       {std::pair<std::string_view, const char*>("@AKIN_WINDOW@", "/akin-window"),
        {"@AKIND_PATH@", "/akind"}}) {
    const std::string path = quotable_folder() + program;
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += path.size()) {
      text.replace(at, mark.size(), path);
    }
  }
  return text;
}

void add_user_file(const Path& path, std::string content, bool is_executable) {
  const std::optional<std::string> old = read_file(path);
  // Where akin is installed under ~/.local, the file is there already, without the signature.
  if (old == content) {
    return;
  }
  if (old && !is_signed(*old)) {
    notify(fmt::format("left {} as it is, since akin integrate did not write it", path.native()));
    return;
  }

  content += content.starts_with('<') ? fmt::format("<!-- {} -->\n", kSignature)
                                      : fmt::format("# {}\n", kSignature);
  if (old != content) {
    replace_file(path, content, static_cast<std::filesystem::perms>(is_executable ? 0755 : 0644));
    print(fmt::format("wrote    {}\n", shown_path(path)));
  }
}

void remove_user_file(const Path& path) {
  if (const std::optional<std::string> old = read_file(path); old && is_signed(*old)) {
    std::filesystem::remove(path);
    print(fmt::format("removed  {}\n", printable(path.native())));
  }
}

std::optional<std::string> read_system_file(const char* variable, const char* fallback,
                                            const Path& name) {
  const char* value = std::getenv(variable);
  std::istringstream folders(value != nullptr && *value != '\0' ? value : fallback);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (folder.starts_with('/') && access((folder / name).c_str(), R_OK) == 0) {
      return read_file(folder / name);
    }
  }
  return std::nullopt;
}

}  // namespace akin::cli
