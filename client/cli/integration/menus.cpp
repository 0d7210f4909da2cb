#include "client/cli/integration/menus.hpp"

#include <fmt/format.h>
#include <glob.h>

#include "client/cli/files.hpp"
#include "client/cli/integration/thunar.hpp"
#include "client/cli/integration/user_files.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/xdg.hpp"
#include "client/text/embedded.hpp"
#include "client/text/pieces.hpp"

namespace akin::cli {
namespace {

struct MenuFile {
  std::string entry;
  Path path;
  bool is_executable = false;
  bool is_needed = true;
};

/// Whether a file manager has the plug-in that loads extensions written in Python.
bool loads_python(std::string_view manager) {
  const std::string pattern =
      fmt::format("/usr/lib*/{{,*/}}{0}/extensions-*/lib{0}-python.so", manager);
  glob_t found{};
  const bool exists = glob(pattern.c_str(), GLOB_BRACE, nullptr, &found) == 0;
  globfree(&found);
  return exists;
}

std::vector<MenuFile> menu_files() {
  std::vector<MenuFile> files;
  const std::vector<std::string> places = pieces_of(embedded("places.txt"), " \n");
  for (std::size_t at = 0; at < places.size(); at += 2) {
    const std::string& entry = places[at];
    const std::string& place = places.at(at + 1);
    const auto installed = read_first(xdg::data_dirs(), place);
    files.push_back({.entry = entry,
                     .path = xdg::data_home() / place,
                     // Dolphin runs a user's entry only if it is executable.
                     .is_executable = place.starts_with("kio/"),
                     .is_needed = installed != filled_in(entry)});
  }

  for (const auto& [manager, folder] :
       {std::pair("nautilus", xdg::data_home()), {"caja", xdg::config_home()}}) {
    for (const char* label : {"Find Similar Images", "Find Duplicate Images",
                              "Find Series of Shots", "Find Files Not in My Library"}) {
      files.push_back({.entry = "menu-script.sh",
                       .path = folder / manager / "scripts" / label,
                       .is_executable = true,
                       .is_needed = !loads_python(manager)});
    }
  }
  return files;
}

/// Thunar reads only the first list that it finds, so the user's starts as a copy of the system's.
void set_thunar_actions(const std::string& actions) {
  const Path name = "Thunar/uca.xml";
  const Path path = xdg::config_home() / name;
  const std::string seed =
      read_first(xdg::config_dirs(), name).value_or(std::string(kNoThunarActions));
  const std::string old = read_file(path).value_or(seed);

  std::string merged;
  try {
    merged = with_thunar_actions(old, actions);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("left {} as it is: {}", path.native(), error.what()));
  }

  if (merged == old) {
    return;
  }
  if (merged == seed && !is_symlink(path)) {
    remove(path);
  } else {
    using std::filesystem::perms;
    replace_file(path, merged, perms::owner_read | perms::owner_write);
  }
  print(fmt::format("updated  {}\n", shown_path(path)));
}

}  // namespace

void add_menus() {
  for (const MenuFile& file : menu_files()) {
    file.is_needed ? add_user_file(file.path, filled_in(file.entry), file.is_executable)
                   : remove_user_file(file.path);
  }
  set_thunar_actions(filled_in("thunar-actions.xml"));
}

void remove_menus() {
  for (const MenuFile& file : menu_files()) {
    remove_user_file(file.path);
  }
  set_thunar_actions("");
}

}  // namespace akin::cli
