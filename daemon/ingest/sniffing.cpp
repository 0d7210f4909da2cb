#include "daemon/ingest/sniffing.hpp"

#include <fcntl.h>

#include <array>

#include "daemon/watch/shares.hpp"
#include "libsig/decode/format.hpp"

namespace akind {

FileDescriptor open_quietly(int at, const char* name) {
  const int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const int number = openat(at, name, flags | O_NOATIME);
  // Only a file's owner may ask for O_NOATIME.
  return FileDescriptor(number < 0 && errno == EPERM ? openat(at, name, flags) : number);
}

FileType sniff(const FileDescriptor& file) {
  std::array<std::byte, sig::kSniffBytes> start{};
  const ssize_t length = file ? pread(file.get(), start.data(), start.size(), 0) : -1;
  if (length < 0) {
    return FileType::kUnreadable;
  }
  const bool is_picture = sig::sniff(std::span(start).first(length)) != sig::Format::kNone;
  return is_picture ? FileType::kPicture : FileType::kOther;
}

SniffedFile open_and_sniff(const std::string& path) {
  return ask_about(path, [path] {
    SniffedFile file{open_quietly(AT_FDCWD, path.c_str())};
    file.type = sniff(file.descriptor);
    return file;
  });
}

}  // namespace akind
