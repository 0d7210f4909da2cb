#pragma once

#include <cstdint>
#include <string>

namespace akind {

/// How a file system differs from a plain local one.
struct Volume {
  std::uint64_t type = 0;
  /// Differs between file systems. For some kinds it also changes from one mount to the next.
  std::uint64_t id = 0;
  /// Where inodes do not last, a hash of what the file system was named when it was made, which
  /// tells one memory card from the next in the same slot. 0 if there is none to be had.
  std::uint64_t serial = 0;
  /// False for the kernel's views of itself, such as /proc.
  bool holds_files = true;
  /// Whether inotify hears of every change, which it does not for those made behind its back.
  bool reports_changes = true;
  /// Whether a file keeps its inode number from one mount to the next.
  bool stable_inodes = true;
  /// Whether it may only be showing the files of another file system, having no disk of its own.
  bool is_view = false;
};

Volume volume_of(int descriptor);

/// What the drive of an open folder is called. Empty if it has no label, or is the system's own.
std::string label_of(int descriptor, const Volume& volume);

}  // namespace akind
