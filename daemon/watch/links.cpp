#include "daemon/watch/links.hpp"

#include <fcntl.h>

#include <deque>
#include <filesystem>
#include <set>

#include "daemon/file_descriptor.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/volume.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

// Less than a folder's own, or a share would go offline for its links. A disk that wakes later
// loses nothing.
constexpr std::chrono::seconds kLinkPatience = kSharePatience / 2;
// As in the kernel.
constexpr int kMostHops = 40;

/// A drive takes whole folders along, or leaves its mount point empty.
bool may_return(int cause, const std::string& missing, bool is_last) {
  if (cause == ENOENT) {
    return !is_last || !ask_about(
                           missing,
                           [missing] {
                             std::error_code ignored;
                             return !fs::is_empty(parent_of(missing), ignored);
                           },
                           kLinkPatience);
  }
  return cause != ENOTDIR && cause != ENAMETOOLONG && cause != EACCES;
}

/// One step of a walk.
struct Node {
  std::optional<FileStatus> status;
  fs::path link_text;
};

Node node_at(const std::string& place) {
  Node node{status_of(AT_FDCWD, place.c_str()), {}};
  if (std::error_code failure; node.status && node.status->kind == Kind::kLink) {
    node.link_text = fs::read_symlink(place, failure);
  }
  return node;
}

/// Reading some of the kernel's own files blocks, or takes away what is read.
bool is_kernel_file(const std::string& place) {
  return !is_on_share(place) &&
         !volume_of(FileDescriptor(open(place.c_str(), O_PATH | O_CLOEXEC)).get()).holds_files;
}

/// The paths of the subfolders and of the symbolic links in a folder, but for hidden ones.
std::vector<std::string> ways_on_from(const std::string& folder) {
  std::vector<std::string> ways;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); entry != end(entry);
       entry.increment(failure)) {
    if (std::error_code gone; !name_of(entry->path().native()).starts_with('.') &&
                              (entry->is_symlink(gone) || entry->is_directory(gone))) {
      ways.push_back(entry->path());
    }
  }
  return ways;
}

}  // namespace

// As realpath(), which would not tell which file system each step enters.
LinkTarget resolve(const std::string& path) {
  std::string place = path;
  std::deque<fs::path> parts;
  for (int hops = 0; hops <= kMostHops; parts.pop_front()) {
    const auto [status, text] = ask_about(
        place, [place] { return node_at(place); }, kLinkPatience);
    if (!status) {
      const int cause = errno;
      return {.path = place, .is_away = may_return(cause, place, parts.empty())};
    }
    if (status->kind == Kind::kLink && !text.empty()) {
      parts.insert(parts.begin(), text.begin(), text.end());
      place = std::string(parent_of(place));
      ++hops;
    } else if (parts.empty() || status->kind != Kind::kFolder) {
      const bool is_file = status->kind == Kind::kFile;
      return parts.empty() && (is_file || status->kind == Kind::kFolder)
                 ? LinkTarget{is_file ? status : std::nullopt, place, false, !is_file}
                 : LinkTarget{};
    }
    place = without_dots(place / parts.front());
  }
  return {};
}

std::vector<std::string> linked_from(const std::string& top) {
  std::vector<std::string> targets;
  std::set<std::string> seen{top};
  for (std::vector<std::string> open{top}; !open.empty();) {
    const std::string folder = std::move(open.back());
    open.pop_back();
    for (const std::string& way : ask_about(folder, [folder] { return ways_on_from(folder); })) {
      const LinkTarget target = resolve(way);
      if ((!target.status && !target.is_folder) || is_within(top, target.path) ||
          !seen.insert(target.path).second) {
        continue;
      }
      if (target.path != way) {
        targets.push_back(target.path);
      }
      if (target.is_folder) {
        open.push_back(target.path);
      }
    }
  }
  return targets;
}

LinkTarget follow_link(const std::string& link, const Exclusions& exclusions) {
  LinkTarget target = resolve(link);
  const bool is_passed_over =
      target.status &&
      (target.status->stamp.size == 0 || !exclusions.allows_link(parent_of(link), target.path) ||
       is_kernel_file(target.path));
  return is_passed_over ? LinkTarget{} : target;
}

}  // namespace akind
