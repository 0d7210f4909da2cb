#include "client/cli/integration/user_files.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "client/cli/files.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/lib/programs.hpp"
#include "client/text/embedded.hpp"
#include "client/text/phrases.hpp"
#include "client/text/pieces.hpp"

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
  const std::string folder = quotable_folder();
  boost::replace_all(text, "@AKIN_WINDOW@", folder + "/akin-window");
  boost::replace_all(text, "@AKIND_PATH@", folder + "/akind");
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

std::optional<std::string> read_first(std::string_view folders, const Path& name) {
  for (const std::string& folder : pieces_of(folders, ":")) {
    if (folder.starts_with('/') && access((folder / name).c_str(), R_OK) == 0) {
      return read_file(folder / name);
    }
  }
  return std::nullopt;
}

}  // namespace akin::cli
