#include "daemon/spellings.hpp"

#include <pwd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <iomanip>
#include <memory>
#include <optional>
#include <set>
#include <sstream>

#include "client/protocol/xdg.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

/// As many as the kernel follows in one path.
constexpr int kMostLinks = 40;

std::string normalised(std::string text, utf8proc_uint8_t* (*form)(const utf8proc_uint8_t*)) {
  if (std::ranges::all_of(text, isascii)) {
    return text;
  }
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> result(
      form(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : text;
}

std::optional<std::string> home_of(const std::string& user) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwnam_r(user.c_str(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? std::optional<std::string>(found->pw_dir) : std::nullopt;
}

/// XDG_PICTURES_DIR and its like are seldom in the environment, but in a file of the desktop's.
std::optional<std::string> folder_in(const std::string& variable) {
  if (const auto folder = akin::xdg::folder_from(variable.c_str())) {
    return *folder;
  }
  const auto home = akin::xdg::folder_from("HOME");
  if (!home) {
    return std::nullopt;
  }
  std::ifstream file(akin::xdg::config_home() / "user-dirs.dirs");
  for (std::string line, value; std::getline(file, line);) {
    if (line.starts_with(variable + "=")) {
      std::istringstream(line.substr(variable.size() + 1)) >> std::quoted(value);
      return value.starts_with("$HOME") ? value.replace(0, value.find('/'), *home) : value;
    }
  }
  return std::nullopt;
}

std::string unescaped(std::string uri) {
  for (auto at = uri.find('%'); at != std::string::npos && at + 2 < uri.size();
       at = uri.find('%', at + 1)) {
    unsigned char byte = 0;
    const char* digits = &uri[at + 1];
    if (std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      uri.replace(at, 3, 1, static_cast<char>(byte));
    }
  }
  return uri;
}

std::filesystem::path follow(const std::filesystem::path& path, int& links_left) {
  std::filesystem::path followed;
  for (const std::filesystem::path& name : path) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(followed / name, not_a_link);
    followed = not_a_link || --links_left < 0 ? (followed / name).lexically_normal()
                                              : follow(followed / target, links_left);
  }
  return followed;
}

}  // namespace

std::string composed(std::string text) {
  return normalised(std::move(text), utf8proc_NFC);
}

std::vector<std::string> unicode_forms(std::string_view path) {
  if (std::ranges::all_of(path, isascii)) {
    return {std::string(path)};
  }
  const std::string name(name_of(path));
  std::vector<std::string> forms;
  for (const std::string& parent : unicode_forms(parent_of(path))) {
    for (const std::string& form : std::set{name, composed(name), normalised(name, utf8proc_NFD)}) {
      forms.push_back(join(parent, form));
    }
  }
  return forms;
}

std::vector<std::string> expand_braces(const std::string& text) {
  for (auto close = text.find('}'); close != std::string::npos; close = text.find('}', close + 1)) {
    const auto open = text.find_last_of("{}", close - 1);
    if (open >= close || text[open] != '{' || text.find(',', open) > close) {
      continue;
    }
    std::vector<std::string> all;
    for (std::size_t from = open + 1; from <= close;) {
      const auto to = text.find_first_of(",}", from);
      const std::string one =
          text.substr(0, open) + text.substr(from, to - from) + text.substr(close + 1);
      std::ranges::move(expand_braces(one), std::back_inserter(all));
      from = to + 1;
    }
    return all;
  }
  return {text};
}

std::string expand_start(const std::string& text) {
  constexpr std::string_view kScheme = "file://";
  if (const auto top = text.find('/', kScheme.size());
      text.starts_with(kScheme) && top != std::string::npos) {
    return unescaped(text.substr(top));
  }

  const std::string start = text.substr(0, text.find('/'));
  std::optional<std::string> folder;
  if (start.starts_with('~') && start != text) {
    folder = start == "~" ? folder_in("HOME") : home_of(start.substr(1));
  } else if (start.starts_with('$')) {
    folder =
        folder_in(start.starts_with("${") ? start.substr(2, start.size() - 3) : start.substr(1));
  }
  if (!folder) {
    return text;
  }
  const std::size_t rest = text.find_first_not_of('/', start.size());
  return std::filesystem::path(*folder) / text.substr(std::min(rest, text.size()));
}

std::string follow_links(const std::filesystem::path& path) {
  int links_left = kMostLinks;
  return without_dots(follow(path, links_left));
}

}  // namespace akind
