#include "client/tidy/file_move.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <chrono>
#include <cstring>
#include <tuple>

#include "client/lib/staged_file.hpp"
#include "client/lib/system_failure.hpp"
#include "client/lib/write_all.hpp"
#include "client/tidy/digest.hpp"
#include "client/tidy/disk_checks.hpp"

namespace akin::tidy {
namespace {

/// Hidden, so that it is never indexed. A run copies one file at a time.
Path draft_for(const Path& to) {
  return to.parent_path() / ".akin-draft";
}

/// As `mv` does, it passes over what the other drive cannot hold.
void copy_properties(int from, const struct stat& status, int to) {
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t end = flistxattr(from, names.data(), names.size());
  for (ssize_t at = 0; at < end; at += std::strlen(&names[at]) + 1) {
    if (const ssize_t length = fgetxattr(from, &names[at], value.data(), value.size());
        length >= 0) {
      fsetxattr(to, &names[at], value.data(), length, 0);
    }
  }
  std::ignore = fchown(to, status.st_uid, status.st_gid);
  fchmod(to, status.st_mode & ACCESSPERMS);
  const std::array times{status.st_atim, status.st_mtim};
  if (futimens(to, times.data()) != 0 && (errno == ENOSPC || errno == EDQUOT || errno == EIO)) {
    throw system_failure("give its copy its date");
  }
}

void write_copy(const Path& from, const FileDescriptor& copy, const std::string& name,
                const std::optional<Properties>& properties) {
  const FileDescriptor source = open_to_read(from);
  struct stat status {};
  if (!source || fstat(source.get(), &status) != 0) {
    throw system_failure("read it");
  }
  const Digest digest = whole_digest_of(
      source, status.st_size, [&](std::string_view block) { write_all(copy, block, name); });
  if (digest.cause != 0) {
    throw system_failure("read it", digest.cause);
  }
  if (fsync(copy.get()) != 0) {
    throw system_failure("write " + name);
  }

  // Otherwise it would be read back from memory.
  posix_fadvise(copy.get(), 0, 0, POSIX_FADV_DONTNEED);
  if (!digest.matches(whole_digest_of(copy, status.st_size, {}))) {
    throw Error(ErrorCode::kFailed, "its copy on the other drive differs from it");
  }
  if (properties) {
    const std::chrono::nanoseconds date(properties->modified);
    const auto seconds = std::chrono::floor<std::chrono::seconds>(date);
    status.st_mtim = {seconds.count(), (date - seconds).count()};
    status.st_mode = properties->mode;
  }
  copy_properties(source.get(), status, copy.get());
}

/// Leaves nothing if it throws.
void copy_if_free(const Path& from, const Path& to, const std::optional<Properties>& properties) {
  const std::string name = "in " + to.parent_path().native();
  std::error_code not_a_link;
  if (const Path target = read_symlink(from, not_a_link); !not_a_link) {
    if (symlink(target.c_str(), to.c_str()) != 0) {
      throw system_failure("make a link " + name);
    }
    return;
  }

  StagedFile copy(draft_for(to), S_IRUSR | S_IWUSR);
  write_copy(from, copy.file(), name, properties);
  if (!copy.place(to)) {
    throw system_failure("write " + name, EEXIST);
  }
}

void move_to_other_drive(const Path& from, const Path& to,
                         const std::optional<Properties>& properties) {
  const std::optional<Stamp> before = stamp_of(from);
  copy_if_free(from, to, properties);
  try {
    sync_folder(to.parent_path());
    if (stamp_of(from) != before) {
      throw Error(ErrorCode::kFailed, "it changed while it was being copied");
    }
    if (unlink(from.c_str()) != 0) {
      throw system_failure("take it out of its folder");
    }
  } catch (const Error&) {
    // A share may report a failure of what it has done, and then the copy is all that is left.
    if (is_taken(from)) {
      unlink(to.c_str());
    }
    throw;
  }
}

}  // namespace

bool is_taken(const Path& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0) {
    return true;
  }
  if (errno != ENOENT && errno != ENOTDIR) {
    throw system_failure("look into " + path.parent_path().native());
  }
  return false;
}

Path drive_of(const Path& folder) {
  const auto place_of = [](const Path& path) {
    struct statx facts {};
    const bool exists = statx(AT_FDCWD, path.c_str(), 0, STATX_MNT_ID, &facts) == 0;
    return std::tuple(exists, facts.stx_dev_major, facts.stx_dev_minor, facts.stx_mnt_id);
  };

  Path top = folder;
  while (top.has_relative_path() && !std::get<bool>(place_of(top))) {
    top = top.parent_path();
  }
  for (const auto place = place_of(top);
       top.has_relative_path() && place_of(top.parent_path()) == place;) {
    top = top.parent_path();
  }
  return top;
}

void move_file(const Path& from, const Path& to, const std::optional<Properties>& properties) {
  make_folders(to.parent_path());
  const int cause = rename_if_free(from, to);
  if (cause == EXDEV) {
    move_to_other_drive(from, to, properties);
  } else if (cause != 0) {
    throw system_failure("move it to " + to.parent_path().native(), cause);
  }
}

void remove_draft(const Path& to) {
  unlink(draft_for(to).c_str());
}

}  // namespace akin::tidy
