#include "client/cli/output/notices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "client/cli/output/terminal.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

/// A table of labels can borrow hundreds.
constexpr std::size_t kMostNamedFolders = 3;

}  // namespace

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

void Omissions::notify(const std::string& cure) const {
  if (pending > 0) {
    cli::notify(
        pending_phrase(pending) +
        " pending, so this may be incomplete; 'akin wait' returns when the index is current");
  }
  if (uncovered > 0) {
    cli::notify(
        count_phrase(uncovered, "picture") +
        " not searched, as their meaning is not known yet; 'akin status' shows how far that is");
  }
  if (!offline.empty()) {
    cli::notify(offline_phrase(offline) + "; " + cure);
  }
}

std::string Omissions::remark() const {
  return (pending == 0 ? "" : " Still to be indexed: " + pending_phrase(pending) + ".") +
         (uncovered == 0
              ? ""
              : " Not yet searchable by meaning: " + count_phrase(uncovered, "picture") + ".") +
         (offline.empty() ? "" : " " + offline_phrase(offline) + ".");
}

std::string suggestion(std::string command, const std::vector<Path>& folders) {
  for (const Path& folder : std::span(folders).first(std::min(folders.size(), kMostNamedFolders))) {
    command.append(" ").append(shell_word(folder));
  }
  return folders.size() > kMostNamedFolders ? command + " ..." : command;
}

void notify_borrowed(const std::vector<Path>& folders) {
  const std::string command = suggestion("akin watch", folders);
  if (folders.size() == 1) {
    notify("this folder is not watched, and is forgotten after a day unused. To keep it: " +
           command);
  } else if (!folders.empty()) {
    notify(fmt::format("{} are not watched, and are forgotten after a day unused. To keep them: {}",
                       count_phrase(folders.size(), "folder"), command));
  }
}

void notify_skipped(std::uint64_t files) {
  if (files > 0) {
    notify(fmt::format("left out {} that could not be read; 'akin status --skipped' says why",
                       count_phrase(files, "file")));
  }
}

void notify_missing(const std::vector<Path>& files) {
  std::vector<Path> unread;
  for (const Path& path : files) {
    std::error_code missing;
    if (is_symlink(path, missing) && is_directory(path, missing)) {
      notify(fmt::format("left out {}, a link to a folder; link to its pictures instead",
                         path.native()));
    } else {
      unread.push_back(path);
    }
  }
  if (!unread.empty()) {
    notify(fmt::format("left out {} that could not be found or read as pictures, such as {}",
                       count_phrase(unread.size(), "labelled file"), unread.front().native()));
  }
}

}  // namespace akin::cli
