#include "daemon/watch/links.hpp"

#include <fcntl.h>
#include <mntent.h>

#include <algorithm>
#include <climits>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "daemon/file_descriptor.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/detached.hpp"
#include "daemon/watch/volume.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

// Less than a folder's own, or a share would go offline for its links. A disk that wakes later
// loses nothing.
constexpr std::chrono::seconds kLinkPatience{10};
// As in the kernel.
constexpr int kMostHops = 40;

/// One thread's way through some links. It outlives the caller if the thread hangs.
struct Walk {
  std::vector<std::string> paths;
  Exclusions exclusions;

  std::mutex mutex{};
  std::condition_variable has_ended{};
  std::vector<LinkTarget> targets{};
  /// The real path that is being looked at.
  std::string place{};
  bool is_abandoned = false;
};

/// The mount points in which a thread hangs.
class Hangs {
 public:
  static Hangs& all() {
    // Threads may still use it while the process exits.
    static auto* const hangs = new Hangs;
    return *hangs;
  }

  void add(const std::string& place, const std::shared_ptr<Walk>& walk) {
    std::string mount_point = mount_point_of(place);
    const std::scoped_lock lock(mutex_);
    walks_[std::move(mount_point)] = walk;
  }

  bool cover(std::string_view path) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(walks_, [](const auto& hang) { return hang.second.expired(); });
    return std::ranges::any_of(walks_,
                               [&](const auto& hang) { return is_within(path, hang.first); });
  }

 private:
  /// By the table of mounts, since the file system itself cannot be asked.
  static std::string mount_point_of(const std::string& path) {
    const std::unique_ptr<FILE, int (*)(FILE*)> table(setmntent("/proc/self/mounts", "re"),
                                                      endmntent);
    std::string longest;
    mntent mount{};
    std::string line(4 * PATH_MAX, '\0');
    while (table && getmntent_r(table.get(), &mount, line.data(), static_cast<int>(line.size()))) {
      if (const std::string_view point = mount.mnt_dir;
          is_within(path, point) && point.size() > longest.size()) {
        longest = point;
      }
    }
    return longest.size() > 1 ? longest : path;
  }

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Walk>> walks_;
};

/// A drive takes whole folders along, or leaves its mount point empty.
bool may_return(int cause, const std::string& missing, bool is_last) {
  std::error_code ignored;
  if (cause == ENOENT) {
    return !is_last || fs::is_empty(parent_of(missing), ignored);
  }
  return cause != ENOTDIR && cause != ENAMETOOLONG && cause != EACCES;
}

LinkTarget file_at(const std::string& place, const FileStatus& status, const std::string& link,
                   const Exclusions& exclusions) {
  if (status.kind != Kind::kFile || status.stamp.size == 0 ||
      !exclusions.allows_link(parent_of(link), place)) {
    return {};
  }
  // Reading some of the kernel's own files blocks, or takes away what is read.
  const FileDescriptor file(open(place.c_str(), O_PATH | O_CLOEXEC));
  return file && volume_of(file.get()).holds_files ? LinkTarget{status, place} : LinkTarget{};
}

/// As realpath(), but it tells `walk` of each step before it takes it.
LinkTarget follow(const std::string& link, Walk& walk) {
  std::string place(parent_of(link));
  std::deque<fs::path> parts{name_of(link)};
  for (int hops = 0; !parts.empty() && hops <= kMostHops;) {
    place = without_dots(place / parts.front());
    parts.pop_front();
    if (Hangs::all().cover(place)) {
      return {.is_away = true};
    }
    {
      const std::scoped_lock lock(walk.mutex);
      walk.place = place;
    }

    const auto status = status_of(AT_FDCWD, place.c_str());
    if (!status) {
      return {.is_away = may_return(errno, place, parts.empty())};
    }
    if (status->kind == Kind::kLink) {
      std::error_code failure;
      const fs::path text = fs::read_symlink(place, failure);
      parts.insert(parts.begin(), text.begin(), text.end());
      place = std::string(parent_of(place));
      ++hops;
    } else if (parts.empty() || status->kind != Kind::kFolder) {
      return parts.empty() ? file_at(place, *status, link, walk.exclusions) : LinkTarget{};
    }
  }
  return {};
}

void follow_all(const std::shared_ptr<Walk>& walk) {
  for (const std::string& path : walk->paths) {
    LinkTarget target = follow(path, *walk);
    const std::scoped_lock lock(walk->mutex);
    if (walk->is_abandoned) {
      return;
    }
    walk->targets.push_back(std::move(target));
  }
  walk->has_ended.notify_one();
}

}  // namespace

std::vector<LinkTarget> follow_links(const std::vector<std::string>& paths,
                                     const Exclusions& exclusions) {
  std::vector<LinkTarget> targets;
  while (targets.size() < paths.size()) {
    const std::shared_ptr<Walk> walk(
        new Walk{{paths.begin() + std::ssize(targets), paths.end()}, exclusions});
    start_detached([walk] { follow_all(walk); });

    std::unique_lock lock(walk->mutex);
    const auto is_done = [&] { return walk->targets.size() == walk->paths.size(); };
    for (std::size_t seen = 0; !walk->is_abandoned && !is_done(); seen = walk->targets.size()) {
      walk->is_abandoned =
          !walk->has_ended.wait_for(lock, kLinkPatience, is_done) && walk->targets.size() == seen;
    }
    std::ranges::move(walk->targets, std::back_inserter(targets));
    if (walk->is_abandoned) {
      targets.push_back({.is_away = true});
      if (!walk->place.empty()) {
        Hangs::all().add(walk->place, walk);
      }
    }
  }
  return targets;
}

}  // namespace akind
