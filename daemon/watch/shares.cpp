#include "daemon/watch/shares.hpp"

#include <fcntl.h>
#include <linux/magic.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "daemon/paths.hpp"
#include "daemon/watch/detached.hpp"
#include "daemon/watch/mounts.hpp"

namespace akind {
namespace {

constexpr auto kShareKinds = std::to_array<ShareKind>({
    {"nfs", NFS_SUPER_MAGIC},
    {"nfs4", NFS_SUPER_MAGIC},
    {"cifs", CIFS_SUPER_MAGIC, false},
    {"smb3", SMB2_SUPER_MAGIC, false},
    {"fuse", FUSE_SUPER_MAGIC, false},
    {"virtiofs", FUSE_SUPER_MAGIC, false},
    {"9p", V9FS_MAGIC, false},
    {"vboxsf", 0x786F4256, false},  // VirtualBox
    {"prl_fs", 0x7C7C6673, false},  // Parallels
    {"vmhgfs", 0xBACBACBC, false},  // VMware
    {"afs", AFS_FS_MAGIC},
    {"afs", AFS_SUPER_MAGIC},
    {"ceph", CEPH_SUPER_MAGIC},
    {"coda", CODA_SUPER_MAGIC},
    {"ocfs2", OCFS2_SUPER_MAGIC},
    {"gfs2", 0x01161970},
    {"gpfs", 0x47504653},
    {"lustre", 0x0BD00BD0},
    {"beegfs", 0x19830326},
    {"autofs", AUTOFS_SUPER_MAGIC},
});

/// Held by a thread for as long as its call lasts.
using CallToken = std::shared_ptr<const void>;

struct Mount {
  /// Null if it is no share.
  const ShareKind* kind = nullptr;
  std::weak_ptr<const void> hanging_call{};
};

class MountTable {
 public:
  static MountTable& current() {
    // Threads may still use it while the process exits.
    static auto* const table = new MountTable;
    return *table;
  }

  Mount holding(std::string_view path) {
    const std::scoped_lock lock(mutex_);
    return find(path);
  }

  void silence(std::string_view path, const CallToken& call) {
    const std::scoped_lock lock(mutex_);
    if (Mount& mount = find(path); mount.kind != nullptr && mount.hanging_call.expired()) {
      mount.hanging_call = call;
      has_silenced_ = true;
    }
  }

  /// Cheap, for what is asked of every file.
  bool may_have_silent_share() const { return has_silenced_; }

 private:
  Mount& find(std::string_view path) {
    if (changes_.take() || !is_read_) {
      read();
    }
    for (;; path = parent_of(path)) {
      if (const auto found = mounts_.find(path); found != mounts_.end()) {
        return found->second;
      }
      if (path.size() <= 1) {
        return mounts_["/"];
      }
    }
  }

  /// Forgets the silences, since mounting it anew is the usual cure for a dead share.
  void read() {
    const std::vector<MountEntry> table = read_mounts();
    is_read_ = !table.empty();
    mounts_.clear();
    for (const MountEntry& mount : table) {
      // "fuse.sshfs" is FUSE. "fuseblk" is a drive.
      const std::string_view type = mount.type;
      const auto* kind =
          std::ranges::find(kShareKinds, type.substr(0, type.find('.')), &ShareKind::name);
      mounts_[mount.place] = {kind == kShareKinds.end() ? nullptr : kind};
    }
  }

  std::mutex mutex_;
  MountChanges changes_;
  bool is_read_ = false;
  std::atomic<bool> has_silenced_ = false;
  std::map<std::string, Mount, std::less<>> mounts_;
};

}  // namespace

std::string path_of_open(int descriptor) {
  std::error_code closed;
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), closed);
}

const ShareKind* share_kind(std::uint64_t magic) {
  const auto* kind = std::ranges::find(kShareKinds, magic, &ShareKind::magic);
  return kind == kShareKinds.end() ? nullptr : kind;
}

bool is_on_share(std::string_view path) {
  return MountTable::current().holding(path).kind != nullptr;
}

bool is_silent(std::string_view path) {
  MountTable& table = MountTable::current();
  return table.may_have_silent_share() && !table.holding(path).hanging_call.expired();
}

bool is_silent(int descriptor) {
  return MountTable::current().may_have_silent_share() && is_silent(path_of_open(descriptor));
}

bool is_on_idle_automount(std::string_view path) {
  return MountTable::current().holding(path).kind == share_kind(AUTOFS_SUPER_MAGIC);
}

bool run_on_share(std::string_view path, std::function<void()> call,
                  std::chrono::seconds patience) {
  if (!is_silent(path)) {
    std::packaged_task<int()> task([call = std::move(call)] {
      call();
      return errno;
    });
    std::future<int> cause = task.get_future();
    const CallToken token = std::make_shared<char>();
    start_detached([token, task = std::move(task)]() mutable { task(); });

    if (cause.wait_for(patience) == std::future_status::ready) {
      errno = cause.get();
      return true;
    }
    MountTable::current().silence(path, token);
  }
  errno = ETIMEDOUT;
  return false;
}

bool blame_share(int descriptor) {
  const std::string path = path_of_open(descriptor);
  if (!is_on_share(path)) {
    return false;
  }
  if (!is_silent(path)) {
    const CallToken token = std::make_shared<char>();
    MountTable::current().silence(path, token);
    start_detached([token, file = FileDescriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, 0))] {
      std::vector<char> chunk(1 << 20);
      for (off_t offset = 0, length = 1; length > 0; offset += length) {
        length = pread(file.get(), chunk.data(), chunk.size(), offset);
      }
    });
  }
  return true;
}

void close_without_waiting(FileDescriptor file) {
  if (file && is_silent(file.get())) {
    start_detached([file = std::move(file)] {});
  }
}

}  // namespace akind
