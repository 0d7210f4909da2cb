#include "daemon/watch/stamp.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "daemon/watch/links.hpp"

namespace akind {
namespace {

std::int64_t nanoseconds(const statx_timestamp& time) {
  // Unsigned, so that an absurd date wraps round instead of overflowing.
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

FileDescriptor open_if_as_stamped(const std::string& path, const Stamp& stamp) {
  // Opening a device may do something, so the kind of file is checked first.
  const FileDescriptor handle(open(path.c_str(), O_PATH | O_CLOEXEC));
  const auto status = handle ? status_of(handle.get()) : std::nullopt;
  if (!status || status->kind != Kind::kFile || status->stamp.size != stamp.size ||
      status->stamp.modified != stamp.modified) {
    return {};
  }
  // Only a file's owner may ask for O_NOATIME.
  const int number = open(handle.link().c_str(), O_RDONLY | O_NOATIME | O_CLOEXEC);
  return FileDescriptor(number >= 0 ? number : open(handle.link().c_str(), O_RDONLY | O_CLOEXEC));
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
              : S_ISLNK(found.stx_mode) ? Kind::kLink
                                        : Kind::kOther,
      .links = found.stx_nlink,
      .is_mount = (found.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0,
      .device = std::uint64_t{found.stx_dev_major} << 32 | found.stx_dev_minor,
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

FileDescriptor open_unchanged(const std::string& path, const Stamp& stamp) {
  return ask_about_file(path, [path, stamp] { return open_if_as_stamped(path, stamp); });
}

}  // namespace akind
