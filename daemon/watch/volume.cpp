#include "daemon/watch/volume.hpp"

#include <blkid/blkid.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <xxhash.h>

#include <bit>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "daemon/file_descriptor.hpp"

namespace akind {
namespace {

/// The UUID of the file system on a block device, or nothing.
std::string read_uuid(dev_t device) {
  const std::unique_ptr<char, void (*)(void*)> name(blkid_devno_to_devname(device), free);
  const std::unique_ptr<blkid_struct_probe, void (*)(blkid_probe)> probe(
      name ? blkid_new_probe_from_filename(name.get()) : nullptr, blkid_free_probe);
  if (const char* uuid = nullptr;
      probe && blkid_do_safeprobe(probe.get()) == 0 &&
      blkid_probe_lookup_value(probe.get(), "UUID", &uuid, nullptr) == 0) {
    return uuid;
  }

  // Most users may not read the device, but udev has done so for them.
  std::error_code missing;
  for (const auto& link : std::filesystem::directory_iterator("/dev/disk/by-uuid", missing)) {
    if (struct stat target{}; stat(link.path().c_str(), &target) == 0 && target.st_rdev == device) {
      return link.path().filename();
    }
  }
  return {};
}

/// Remembers each device's serial until something is mounted or unmounted.
std::uint64_t serial_of(dev_t device) {
  static std::mutex mutex;
  static std::map<dev_t, std::uint64_t> known;
  static const FileDescriptor mounts(open("/proc/self/mounts", O_RDONLY | O_CLOEXEC));

  std::unique_lock lock(mutex);
  if (pollfd changed{mounts.get(), POLLPRI, 0}; poll(&changed, 1, 0) > 0) {
    known.clear();
  }
  if (!known.contains(device)) {
    // A device that hangs must hold up only those who ask about it.
    lock.unlock();
    const std::string uuid = read_uuid(device);
    lock.lock();
    known[device] = uuid.empty() ? 0 : XXH3_64bits(uuid.data(), uuid.size());
  }
  return known[device];
}

}  // namespace

Volume volume_of(int descriptor) {
  struct statfs found {};
  fstatfs(descriptor, &found);
  Volume volume;
  volume.type = static_cast<std::uint32_t>(found.f_type);
  volume.id = std::bit_cast<std::uint64_t>(found.f_fsid) + volume.type;

  switch (volume.type) {
    case PROC_SUPER_MAGIC:
    case SYSFS_MAGIC:
      volume.holds_files = false;
      break;
    case MSDOS_SUPER_MAGIC:
    case EXFAT_SUPER_MAGIC:
      volume.stable_inodes = false;
      break;
    case FUSE_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case V9FS_MAGIC:
      volume.stable_inodes = false;
      [[fallthrough]];
    case NFS_SUPER_MAGIC:
    case CEPH_SUPER_MAGIC:
    case AFS_FS_MAGIC:
    case CODA_SUPER_MAGIC:
    case OCFS2_SUPER_MAGIC:
      volume.reports_changes = false;
      break;
    default:
      break;
  }

  if (!volume.reports_changes || !volume.stable_inodes) {
    struct stat status {};
    volume.is_view = fstat(descriptor, &status) != 0 || major(status.st_dev) == 0;
    volume.serial = volume.is_view || volume.stable_inodes ? 0 : serial_of(status.st_dev);
    volume.id += volume.serial;
  }
  volume.is_view |= volume.type == OVERLAYFS_SUPER_MAGIC || volume.type == ECRYPTFS_SUPER_MAGIC;
  return volume;
}

}  // namespace akind
