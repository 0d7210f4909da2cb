#include "client/tidy/missing/survival.hpp"

#include <linux/magic.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <chrono>

namespace akin::tidy::card {
namespace {

using namespace std::chrono_literals;

/// These may give one file two inode numbers.
constexpr auto kInventInodes = std::to_array<std::uint32_t>(
    {FUSE_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC, V9FS_MAGIC});

/// These do not, but may show the files of another file system too.
constexpr auto kShowOthers = std::to_array<std::uint32_t>(
    {NFS_SUPER_MAGIC, CEPH_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC, ECRYPTFS_SUPER_MAGIC});

/// SMB keeps times in the first of these steps, and a view that drops fractions of a second keeps
/// them in the second at worst.
constexpr std::chrono::nanoseconds kFineStep = 100ns;
constexpr std::chrono::nanoseconds kCoarseStep = 2s;

bool may_be_equal(const timespec& a, const timespec& b) {
  const auto apart = std::chrono::duration<double>(static_cast<double>(a.tv_sec - b.tv_sec)) +
                     std::chrono::nanoseconds(a.tv_nsec - b.tv_nsec);
  return std::chrono::abs(apart) < (a.tv_nsec == 0 || b.tv_nsec == 0 ? kCoarseStep : kFineStep);
}

struct Mount {
  explicit Mount(const Entry& file) {
    const Path place =
        file.kind == Entry::Kind::kLink ? Path(file.path).parent_path() : Path(file.path);
    struct statfs facts {};
    const bool is_known = statfs(place.c_str(), &facts) == 0;
    const auto type = static_cast<std::uint32_t>(facts.f_type);
    invents_inodes = !is_known || std::ranges::count(kInventInodes, type) > 0;
    is_view = (invents_inodes || std::ranges::count(kShowOthers, type) > 0) &&
              major(file.status.st_dev) == 0;
  }

  bool invents_inodes;
  /// It has no disk of its own.
  bool is_view;
};

/// Of the folder that really holds the file.
std::optional<struct stat> folder_of(const Entry& file) {
  std::error_code failure;
  const Path folder = std::filesystem::canonical(file.path, failure).parent_path();
  struct stat facts {};
  return stat(folder.c_str(), &facts) == 0 ? std::optional(facts) : std::nullopt;
}

/// Whether the two lie in different folders, by `are_alike`.
bool lie_apart(const Entry& a, const Entry& b, auto are_alike) {
  const auto first = folder_of(a);
  const auto second = folder_of(b);
  return first && second && !are_alike(*first, *second);
}

}  // namespace

bool may_go_with(const Entry& other, const Entry& source) {
  if (source.is_symbolic && source.kind == Entry::Kind::kFile) {
    return false;
  }

  const struct stat& a = other.status;
  const struct stat& b = source.status;
  const bool share_device = a.st_dev == b.st_dev;
  if (share_device && a.st_ino == b.st_ino) {
    const auto is_one = [](auto& x, auto& y) { return x.st_ino == y.st_ino; };
    return a.st_nlink < 2 || Mount(source).invents_inodes || !lie_apart(other, source, is_one);
  }
  if (!may_be_equal(a.st_mtim, b.st_mtim)) {
    return false;
  }

  const Mount first(other);
  const Mount second(source);
  if (share_device ? !first.invents_inodes : !first.is_view && !second.is_view) {
    return false;
  }

  // A copy can be given its source's modification time, but not its change time. Some file systems
  // keep none, and report the one for the other.
  const auto has_change_time = [&](const struct stat& file, const Mount& mount) {
    const bool are_equal =
        file.st_ctim.tv_sec == file.st_mtim.tv_sec && file.st_ctim.tv_nsec == file.st_mtim.tv_nsec;
    return !are_equal || (!mount.is_view && !share_device);
  };
  if (has_change_time(a, first) && has_change_time(b, second)) {
    return may_be_equal(a.st_ctim, b.st_ctim);
  }

  // A view of a disk shows its folders' dates too. Two views of a cloud may each invent their own.
  const auto have_one_date = [](auto& x, auto& y) { return may_be_equal(x.st_mtim, y.st_mtim); };
  return (first.is_view && second.is_view && !share_device) ||
         !lie_apart(other, source, have_one_date);
}

}  // namespace akin::tidy::card
