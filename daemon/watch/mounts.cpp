#include "daemon/watch/mounts.hpp"

#include <fcntl.h>
#include <mntent.h>
#include <poll.h>

#include <climits>
#include <memory>

namespace akind {
namespace {

constexpr const char* kMountTable = "/proc/self/mounts";

}  // namespace

std::vector<MountEntry> read_mounts() {
  const std::unique_ptr<FILE, int (*)(FILE*)> table(setmntent(kMountTable, "re"), endmntent);
  std::vector<MountEntry> mounts;
  std::string line(4 * PATH_MAX, '\0');
  mntent mount{};
  while (table && getmntent_r(table.get(), &mount, line.data(), static_cast<int>(line.size()))) {
    mounts.push_back({mount.mnt_fsname, mount.mnt_dir, mount.mnt_type});
  }
  return mounts;
}

MountChanges::MountChanges() : table_(open(kMountTable, O_RDONLY | O_CLOEXEC)) {}

bool MountChanges::take() {
  pollfd changed{table_.get(), POLLPRI, 0};
  return poll(&changed, 1, 0) > 0;
}

}  // namespace akind
