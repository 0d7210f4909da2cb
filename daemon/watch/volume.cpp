#include "daemon/watch/volume.hpp"

#include <blkid/blkid.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <xxhash.h>

#include <array>
#include <bit>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "daemon/file_descriptor.hpp"
#include "daemon/watch/mounts.hpp"
#include "daemon/watch/shares.hpp"

namespace akind {
namespace {

/// What a file system was given when it was made. Either may be empty.
struct Tags {
  std::string uuid;
  std::string label;
};

/// The name of udev's link to a device in `folder`, without its escapes such as \x20.
std::string udev_name(dev_t device, const char* folder) {
  constexpr std::size_t kEscapeLength = 4;
  std::error_code missing;
  for (const auto& link : std::filesystem::directory_iterator(folder, missing)) {
    if (struct stat target{}; stat(link.path().c_str(), &target) == 0 && target.st_rdev == device) {
      std::string name = link.path().filename();
      for (auto at = name.find("\\x"); at != std::string::npos; at = name.find("\\x", at + 1)) {
        const auto byte = std::strtol(name.substr(at + 2, 2).c_str(), nullptr, 16);
        name.replace(at, kEscapeLength, 1, static_cast<char>(byte));
      }
      return name;
    }
  }
  return {};
}

Tags read_tags(dev_t device) {
  const std::unique_ptr<char, void (*)(void*)> name(blkid_devno_to_devname(device), free);
  const std::unique_ptr<blkid_struct_probe, void (*)(blkid_probe)> probe(
      name ? blkid_new_probe_from_filename(name.get()) : nullptr, blkid_free_probe);
  const bool is_probed = probe && blkid_do_safeprobe(probe.get()) == 0;

  // Most users may not read the device, but udev has done so for them.
  const auto tag = [&](const char* key, const char* links) {
    const char* value = nullptr;
    return is_probed && blkid_probe_lookup_value(probe.get(), key, &value, nullptr) == 0
               ? std::string(value)
               : udev_name(device, links);
  };
  return {tag("UUID", "/dev/disk/by-uuid"), tag("LABEL", "/dev/disk/by-label")};
}

/// Remembers each block device's tags until something is mounted or unmounted.
Tags tags_of(dev_t device) {
  static std::mutex mutex;
  static std::map<dev_t, Tags> known;
  static MountChanges mount_changes;

  std::unique_lock lock(mutex);
  if (mount_changes.take()) {
    known.clear();
  }
  if (!known.contains(device)) {
    // A device that hangs must hold up only those who ask about it.
    lock.unlock();
    Tags tags = read_tags(device);
    lock.lock();
    known[device] = std::move(tags);
  }
  return known[device];
}

std::uint64_t serial_of(dev_t device) {
  const std::string uuid = tags_of(device).uuid;
  return uuid.empty() ? 0 : XXH3_64bits(uuid.data(), uuid.size());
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
    default:
      if (const ShareKind* share = share_kind(volume.type)) {
        volume.reports_changes = false;
        volume.stable_inodes = share->has_stable_inodes;
      }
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

std::string label_of(int descriptor, const Volume& volume) {
  struct stat own {};
  struct stat top {};
  if (volume.is_view || fstat(descriptor, &own) != 0 ||
      (stat("/", &top) == 0 && top.st_dev == own.st_dev)) {
    return {};
  }
  // Btrfs has no one device to ask. It answers this, as ext4 and XFS do.
  if (std::array<char, FSLABEL_MAX + 1> label{};
      volume.reports_changes && ioctl(descriptor, FS_IOC_GETFSLABEL, label.data()) == 0) {
    return label.data();
  }
  return major(own.st_dev) == 0 ? std::string() : tags_of(own.st_dev).label;
}

}  // namespace akind
