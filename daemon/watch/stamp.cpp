#include "daemon/watch/stamp.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include <bit>

namespace akind {
namespace {

std::int64_t nanoseconds(const statx_timestamp& time) {
  // Unsigned, so that an absurd date wraps round instead of overflowing.
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

std::optional<FileStatus> status_of(int at, const char* name) {
  struct statx found {};
  const int flags = AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT | AT_EMPTY_PATH;
  if (statx(at, name, flags, STATX_BASIC_STATS | STATX_BTIME, &found) != 0) {
    return std::nullopt;
  }

  const std::int64_t born = (found.stx_mask & STATX_BTIME) != 0 ? nanoseconds(found.stx_btime) : 0;
  return FileStatus{
      .stamp = {found.stx_ino, born, found.stx_size, nanoseconds(found.stx_mtime),
                nanoseconds(found.stx_ctime)},
      .kind = S_ISREG(found.stx_mode)   ? Kind::kFile
              : S_ISDIR(found.stx_mode) ? Kind::kFolder
                                        : Kind::kOther,
      .links = found.stx_nlink,
      .is_mount = (found.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0,
  };
}

bool is_renamed(const Stamp& before, const Stamp& now) {
  // Without a birth time, a new file that reuses the inode number could pass for the old one.
  return before.inode == now.inode && before.born == now.born && before.size == now.size &&
         before.modified == now.modified && (now.born != 0 || before.changed == now.changed);
}

bool is_unchanged(const Stamp& before, const Stamp& now, bool stable_inodes) {
  return before.size == now.size && before.modified == now.modified &&
         before.changed == now.changed &&
         (!stable_inodes || (before.inode == now.inode && before.born == now.born));
}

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
  return volume;
}

}  // namespace akind
