#pragma once

#include <cstdint>
#include <string_view>

#include "daemon/file_descriptor.hpp"

namespace akind {

/// Whether a name claims a picture. Content decides what is indexed; this only decides whether a
/// file that is none is worth reporting.
bool has_picture_suffix(std::string_view name);
bool has_raw_suffix(std::string_view name);

/// Opens for reading without blocking on a pipe or changing the access time.
FileDescriptor open_quietly(int at, const char* name);

enum class FileType : std::uint8_t { kPicture, kOther, kUnreadable };

/// What a file's first bytes say. For kUnreadable the cause is in errno.
FileType sniff(const FileDescriptor& file);

}  // namespace akind
