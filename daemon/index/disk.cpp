#include "daemon/index/disk.hpp"

#include <fcntl.h>

namespace akind {

Disk& Disk::real() {
  static Disk disk;
  return disk;
}

FileDescriptor Disk::create(const std::filesystem::path& path) {
  std::filesystem::remove(path);
  const int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
  return FileDescriptor(checked(::open(path.c_str(), flags, 0600), "create " + path.string()));
}

void Disk::allocate(int file, std::uint64_t offset, std::uint64_t length) {
  int cause = EINTR;
  while (cause == EINTR) {
    cause = posix_fallocate(file, offset, length);
  }
  if (cause != 0) {
    throw std::system_error(cause, std::generic_category(), "cannot grow the index");
  }
}

std::size_t Disk::write(int file, std::span<const std::byte> bytes, std::uint64_t offset) {
  return checked(pwrite(file, bytes.data(), bytes.size(), offset), "write akin's data");
}

void Disk::sync(int file) {
  checked(fdatasync(file), "write akin's data");
}

void Disk::rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  checked(::rename(from.c_str(), to.c_str()), "replace " + to.string());
}

void Disk::sync_folder(const std::filesystem::path& folder) {
  const std::string action = "write to " + folder.string();
  const FileDescriptor opened(checked(::open(folder.c_str(), O_RDONLY | O_CLOEXEC), action));
  checked(fsync(opened.get()), action);
}

void Disk::write_all(int file, std::span<const std::byte> bytes, std::uint64_t offset) {
  for (std::size_t done = 0; done < bytes.size();) {
    done += write(file, bytes.subspan(done), offset + done);
  }
}

void Disk::replace(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  const FileDescriptor draft = create(draft_of(path));
  write_all(draft.get(), bytes, 0);
  sync(draft.get());
  rename(draft_of(path), path);
  sync_folder(path.parent_path());
}

std::filesystem::path draft_of(std::filesystem::path path) {
  return path += ".new";
}

}  // namespace akind
