#include "client/lib/staged_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

#include "client/lib/system_failure.hpp"

namespace akin {

int rename_if_free(const Path& from, const Path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) {
    return 0;
  }
  // NFS and many FUSE servers do not know that flag. There, only a look beforehand is possible.
  if (errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP) {
    return errno;
  }
  if (struct stat status{}; lstat(to.c_str(), &status) == 0) {
    return EEXIST;
  }
  return errno == ENOENT && rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
}

void sync_folder(const Path& folder) {
  const FileDescriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened || (fsync(opened.get()) != 0 && errno != EINVAL && errno != EOPNOTSUPP)) {
    throw system_failure("write " + folder.native());
  }
}

void make_folders(const Path& folder) {
  if (std::error_code unreadable; is_directory(folder, unreadable)) {
    return;
  }
  make_folders(folder.parent_path());
  if (mkdir(folder.c_str(), ACCESSPERMS) != 0) {
    throw system_failure("make the folder " + folder.native());
  }
  sync_folder(folder.parent_path());
}

StagedFile::StagedFile(Path interim, mode_t mode) : interim_(std::move(interim)) {
  unlink(interim_.c_str());

  const Path folder = interim_.parent_path();
  file_ = FileDescriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  if (!file_) {
    file_ = FileDescriptor(open(interim_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
    has_interim_name_ = true;
  }
  if (!file_) {
    throw system_failure("write in " + folder.native());
  }
}

StagedFile::~StagedFile() {
  file_ = FileDescriptor();
  if (has_interim_name_) {
    unlink(interim_.c_str());
  }
}

bool StagedFile::link_to(const Path& name) const {
  return linkat(AT_FDCWD, file_.link().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void StagedFile::replace(const Path& target) {
  has_interim_name_ = has_interim_name_ || link_to(interim_);
  if (!has_interim_name_ || rename(interim_.c_str(), target.c_str()) != 0) {
    throw system_failure("write " + target.native());
  }
  has_interim_name_ = false;
}

bool StagedFile::place(const Path& target) {
  const int cause = has_interim_name_ ? rename_if_free(interim_, target)
                    : link_to(target) ? 0
                                      : errno;
  if (cause != 0 && cause != EEXIST) {
    throw system_failure("write " + target.native(), cause);
  }
  has_interim_name_ = has_interim_name_ && cause != 0;
  return cause == 0;
}

}  // namespace akin
