#include "daemon/watch/surroundings.hpp"

#include <algorithm>

#include "daemon/paths.hpp"
#include "daemon/watch/inotify.hpp"
#include "daemon/watch/shares.hpp"

namespace akind {
namespace {

std::set<std::pair<std::string, std::string>> sources_and_places() {
  std::set<std::pair<std::string, std::string>> mounts;
  for (MountEntry& mount : read_mounts()) {
    // Something mounted over the same kind of thing must still count as a change.
    while (!mounts.emplace(mount.source, mount.place).second) {
      mount.source += '+';
    }
  }
  return mounts;
}

}  // namespace

Surroundings::Surroundings() : inotify_(open_inotify()), mounts_(sources_and_places()) {}

void Surroundings::guard(const std::vector<std::string>& paths) {
  for (const int watch : watches_) {
    inotify_rm_watch(inotify_.get(), watch);
  }
  watches_.clear();
  awaited_.clear();
  for (const std::string& path : paths) {
    guard_one(path);
  }
}

void Surroundings::guard_one(const std::string& path) {
  const auto add = [&](const std::string& at, std::uint32_t events) {
    const int watch = inotify_add_watch(inotify_.get(), at.c_str(), events | IN_MASK_ADD);
    if (watch >= 0) {
      watches_.insert(watch);
    }
    return watch >= 0;
  };

  // Only a folder that lacks the next part is asked about its entries, so that what is
  // saved in a home folder wakes nobody.
  std::string folder = "/";
  for (const std::string_view part : parts_of(path)) {
    const std::string next = join(folder, part);
    // What is on a share is polled. A watch could hang there, or wake an automounter.
    if (is_on_share(next)) {
      return;
    }
    if (!add(next, IN_MOVE_SELF | IN_DELETE_SELF)) {
      awaited_.emplace(part);
      add(folder, IN_CREATE | IN_MOVED_TO | IN_ATTRIB);
      // It may have appeared just before that watch did.
      if (!add(next, IN_MOVE_SELF | IN_DELETE_SELF) && errno != EACCES) {
        return;
      }
    }
    folder = next;
  }

  // IN_DELETE_SELF waits until no shell sits in the deleted folder any more. This does not.
  awaited_.emplace(name_of(path));
  add(std::string(parent_of(path)), IN_DELETE);
}

bool Surroundings::paths_changed() {
  bool changed = false;
  read_events(inotify_, SIZE_MAX, [&](const inotify_event& event, std::string_view name) {
    const bool current = watches_.contains(event.wd) || (event.mask & IN_Q_OVERFLOW) != 0;
    changed |= current && (name.empty() || awaited_.contains(name));
  });
  return changed;
}

std::vector<std::string> Surroundings::changed_mounts() {
  auto mounts = sources_and_places();
  std::vector<std::pair<std::string, std::string>> changed;
  std::ranges::set_symmetric_difference(mounts, mounts_, std::back_inserter(changed));
  mounts_ = std::move(mounts);

  std::vector<std::string> places;
  places.reserve(changed.size());
  for (auto& [source, place] : changed) {
    places.push_back(std::move(place));
  }
  return places;
}

}  // namespace akind
