#include "client/lib/staged_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

#include "client/lib/system_failure.hpp"

namespace akin {
namespace {

int rename_unless_taken(const char* from, const char* to) {
  const int outcome = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
  if (outcome == 0 || errno != EINVAL) {
    return outcome;
  }

  // NFS and most of FUSE lack that flag, and some of those have no hard links either.
  if (link(from, to) == 0) {
    return unlink(from);
  }
  if (struct stat facts{}; lstat(to, &facts) == 0) {
    errno = EEXIST;
  }
  return errno == ENOENT ? rename(from, to) : -1;
}

}  // namespace

void sync_folder(const Path& folder) {
  const FileDescriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened || (fsync(opened.get()) != 0 && errno != EINVAL && errno != EOPNOTSUPP)) {
    throw system_failure("write " + folder.native());
  }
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
  const bool is_placed = has_interim_name_
                             ? rename_unless_taken(interim_.c_str(), target.c_str()) == 0
                             : link_to(target);
  if (!is_placed && errno != EEXIST) {
    throw system_failure("write " + target.native());
  }
  has_interim_name_ = has_interim_name_ && !is_placed;
  return is_placed;
}

}  // namespace akin
