#include "daemon/index/disk.hpp"

#include <fcntl.h>

#include <fstream>
#include <sstream>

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

std::size_t Disk::write(int file, std::string_view bytes, std::uint64_t offset) {
  return checked(pwrite(file, bytes.data(), bytes.size(), offset), "write akin's data");
}

void Disk::truncate(int file, std::uint64_t length) {
  checked(ftruncate(file, length), "write akin's data");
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

void Disk::write_all(int file, std::string_view bytes, std::uint64_t offset) {
  for (std::size_t done = 0; done < bytes.size();) {
    done += write(file, bytes.substr(done), offset + done);
  }
}

void Disk::replace(const std::filesystem::path& path, std::string_view bytes) {
  replace(path, [&](int draft) { write_all(draft, bytes, 0); });
}

void Disk::replace(const std::filesystem::path& path, const std::function<void(int)>& fill) {
  try {
    const FileDescriptor draft = create(draft_of(path));
    fill(draft.get());
    sync(draft.get());
    rename(draft_of(path), path);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(draft_of(path), ignored);
    throw;
  }
  sync_folder(path.parent_path());
}

std::optional<std::string> read_if_present(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    return std::nullopt;
  }
  const std::ifstream file(path, std::ios::binary);
  checked(file ? 0 : -1, "read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::filesystem::path draft_of(std::filesystem::path path) {
  return path += ".new";
}

}  // namespace akind
