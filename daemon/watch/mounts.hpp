#pragma once

#include <string>
#include <vector>

#include "daemon/file_descriptor.hpp"

// The kernel's table of mounts. Nothing here touches a mounted file system.
namespace akind {

struct MountEntry {
  std::string source;
  std::string place;
  std::string type;
};

/// In the order of mounting. Empty if the table cannot be read.
std::vector<MountEntry> read_mounts();

/// Hears of each mount and unmount.
class MountChanges {
 public:
  MountChanges();

  /// Signals POLLPRI after a change, to the first poll() that asks.
  int descriptor() const { return table_.get(); }
  /// Whether there was one since the last call.
  bool take();

 private:
  FileDescriptor table_;
};

}  // namespace akind
