#pragma once

#include <cstdint>
#include <string>

#include "client/protocol/companions.hpp"
#include "daemon/file_descriptor.hpp"

namespace akind {

using akin::has_picture_suffix;
using akin::has_raw_suffix;

/// Opens for reading without blocking on a pipe or changing the access time.
FileDescriptor open_quietly(int at, const char* name);

enum class FileType : std::uint8_t { kPicture, kOther, kUnreadable };

/// What a file's first bytes say. For kUnreadable the cause is in errno.
FileType sniff(const FileDescriptor& file);

struct SniffedFile {
  FileDescriptor descriptor{};
  FileType type = FileType::kUnreadable;
};

/// Both, without hanging along with a share. `path` is no symbolic link.
SniffedFile open_and_sniff(const std::string& path);

}  // namespace akind
