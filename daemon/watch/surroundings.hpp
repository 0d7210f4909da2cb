#pragma once

#include <set>
#include <string>
#include <vector>

#include "daemon/file_descriptor.hpp"
#include "daemon/watch/mounts.hpp"

namespace akind {

/// Hears of what no watch inside a tree does: a folder above it is moved, it comes back after an
/// absence, or something is mounted or unmounted. None of that needs a timer.
class Surroundings {
 public:
  Surroundings();

  /// Readable when one of the paths may lead somewhere else than it did.
  int paths_descriptor() const { return inotify_.get(); }
  /// Signals POLLPRI when the mounts change.
  int mounts_descriptor() const { return mount_changes_.descriptor(); }

  /// Guards these paths and no others. Call it before looking at them, and after each signal.
  void guard(const std::vector<std::string>& paths);

  /// Takes the queued events, and says whether any bears on a guarded path.
  bool paths_changed();

  /// The mount points that came or went since the last call.
  std::vector<std::string> changed_mounts();

 private:
  void guard_one(const std::string& path);

  FileDescriptor inotify_;
  std::set<int> watches_;
  /// The names that absent paths wait for.
  std::set<std::string, std::less<>> awaited_;
  MountChanges mount_changes_;
  /// The source and the place of each mount.
  std::set<std::pair<std::string, std::string>> mounts_;
};

}  // namespace akind
