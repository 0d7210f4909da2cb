#include "daemon/watch/links.hpp"

#include <fcntl.h>

#include <deque>
#include <filesystem>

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
      return parts.empty() && status->kind == Kind::kFile ? LinkTarget{status, place}
                                                          : LinkTarget{};
    }
    place = without_dots(place / parts.front());
  }
  return {};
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
