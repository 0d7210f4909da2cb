#include "daemon/watch/watcher.hpp"

#include <fmt/format.h>

#include <vector>

#include "daemon/paths.hpp"
#include "daemon/watch/inotify.hpp"

namespace akind {
namespace {

using namespace std::chrono_literals;

// IN_CREATE is all that a new hard link gives, and IN_MODIFY all that truncate() does.
constexpr std::uint32_t kEvents = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_DELETE |
                                  IN_MOVE | IN_MOVE_SELF | IN_DELETE_SELF | IN_ONLYDIR |
                                  IN_EXCL_UNLINK;

// Long enough for the events of one save to merge, and for the file's stamp to settle.
constexpr auto kDebounce = 25ms;

// More than the kernel queues, so that one read takes in all that happened before it.
constexpr std::size_t kMostEvents = 1 << 20;

}  // namespace

Watcher::Watcher(Backlog& backlog, const Exclusions& exclusions)
    : backlog_(backlog), exclusions_(exclusions), inotify_(open_inotify()) {}

void Watcher::follow(const std::string& path, const FileDescriptor& folder, const Volume& volume) {
  const int watch = inotify_add_watch(inotify_.get(), folder.link().c_str(), kEvents);

  const auto known = by_path_.find(path);
  if (known == by_path_.end() || known->second != watch) {
    // Counted before the old paths go, since one of them may hold this very watch.
    const auto counted = watch < 0 ? by_watch_.end() : by_watch_.emplace(watch, nullptr);
    if (known != by_path_.end()) {
      forget(path);
    }
    const std::string& stored = by_path_.emplace(path, watch).first->first;
    if (watch >= 0) {
      counted->second = &stored;
    }
  }
  if (watch < 0 || !volume.reports_changes) {
    polled_.insert(path);
  } else {
    polled_.erase(path);
  }
}

Watcher::ByPath::iterator Watcher::drop(ByPath::iterator followed) {
  const int watch = followed->second;
  for (auto [at, end] = by_watch_.equal_range(watch); at != end; ++at) {
    if (at->second == &followed->first) {
      by_watch_.erase(at);
      break;
    }
  }
  if (watch >= 0 && !by_watch_.contains(watch)) {
    inotify_rm_watch(inotify_.get(), watch);
  }
  linking_.erase(followed->first);
  return by_path_.erase(followed);
}

void Watcher::note_links(const std::string& path, std::optional<std::uint32_t> passed_over) {
  if (passed_over) {
    linking_[path] = *passed_over;
  } else {
    linking_.erase(path);
  }
}

void Watcher::note_new_link(const std::string& folder, Epoch since) {
  if (linking_.emplace(folder, 0).second) {
    backlog_.add_folder(folder, {since, Descent::kNone});
  }
}

std::uint64_t Watcher::links_passed_over() const {
  std::uint64_t count = 0;
  for (const auto& [path, passed_over] : linking_) {
    count += passed_over;
  }
  return count;
}

void Watcher::forget(const std::string& path) {
  if (const auto followed = by_path_.find(path); followed != by_path_.end()) {
    drop(followed);
  }
  const auto retried = below(polled_, path);
  polled_.erase(retried.begin(), retried.end());
  polled_.erase(path);

  const auto inside = below(by_path_, path);
  for (auto followed = inside.begin(); followed != inside.end();) {
    followed = drop(followed);
  }
}

void Watcher::forget_outside(const Roots& roots) {
  std::erase_if(polled_,
                [&](const auto& path) { return roots.covering(path, exclusions_) == nullptr; });
  for (auto followed = by_path_.begin(); followed != by_path_.end();) {
    const bool wanted = roots.covering(followed->first, exclusions_) != nullptr;
    followed = wanted ? std::next(followed) : drop(followed);
  }
}

void Watcher::read() {
  std::vector<std::string> folders;
  read_events(inotify_, kMostEvents, [&](const inotify_event& event, std::string_view name) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) {
      for (const auto& [path, watch] : by_path_) {
        backlog_.add_folder(path, {backlog_.epoch()});
      }
      return;
    }

    // Copied, because handling an event may forget these paths.
    folders.clear();
    for (auto [at, end] = by_watch_.equal_range(event.wd); at != end; ++at) {
      folders.push_back(*at->second);
    }
    for (const std::string& folder : folders) {
      handle(folder, event, name);
    }
  });
}

void Watcher::handle(const std::string& folder, const inotify_event& event, std::string_view name) {
  const auto is = [&](std::uint32_t kinds) { return (event.mask & kinds) != 0; };
  if (!name.empty() && exclusions_.excludes(folder, name)) {
    return;
  }

  if (name.empty() || is(IN_ISDIR)) {
    const std::string path = name.empty() ? folder : join(folder, name);
    if (!is(IN_ATTRIB | IN_MODIFY | IN_CREATE)) {
      // A folder that was moved out of the tree would go on reporting under its old path.
      forget(path);
    }
    // A moved folder may hold files that someone was waiting for under its old name.
    backlog_.add_folder(path, {is(IN_MOVED_TO) ? 0 : backlog_.epoch(), Descent::kUnwatched});
    return;
  }

  // Until the crawl is over, or where changes go unreported, an edit may have come first unseen.
  if (is(IN_MOVED_FROM) && backlog_.folders() == 0 && !backlog_.has_found_files() &&
      !polled_.contains(folder)) {
    last_move_ = event.cookie;
  }
  const FileLook look{.since = backlog_.epoch(),
                      .written = is(IN_MODIFY | IN_CLOSE_WRITE),
                      .renamed = is(IN_MOVED_TO) && last_move_ == event.cookie,
                      .open = is(IN_CREATE | IN_MODIFY),
                      .fresh = true};
  // A deletion is due at once, to be seen before that of the folder around it.
  backlog_.hint_file(join(folder, name), look, Clock::now() + (is(IN_DELETE) ? 0ms : kDebounce));
}

std::string Watcher::problem() const {
  const std::size_t unwatched = by_path_.size() - by_watch_.size();
  if (unwatched == 0) {
    return {};
  }
  const char* cure = inotify_ ? "max_user_watches=1048576" : "max_user_instances=1024";
  return fmt::format(
      "the inotify limit is used up, so {} folders are polled and changes there show "
      "late; raise it with 'sudo sysctl fs.inotify.{}', then run 'akin stop'",
      unwatched, cure);
}

void Watcher::poll(std::string_view folder) {
  const auto look_at = [&](const std::string& path) {
    backlog_.add_folder(path, {backlog_.epoch(), Descent::kUnwatched});
  };
  std::ranges::for_each(below(polled_, folder), look_at);
  for (const auto& [path, passed_over] : below(linking_, folder)) {
    look_at(path);
  }
  for (std::string_view above = folder;; above = parent_of(above)) {
    if (polled_.contains(above) || linking_.contains(above)) {
      look_at(std::string(above));
    }
    if (above == "/") {
      break;
    }
  }
}

}  // namespace akind
