#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "akin/protocol.hpp"

/// What the files themselves say, whatever the index and the kernel's caches hold.
namespace akin::tidy {

struct Stamp {
  /// Device and inode. Two names that differ in these may still be one file, as through FUSE.
  std::pair<std::uint64_t, std::uint64_t> identity;
  /// The change time, in seconds and nanoseconds. Renaming a file under any of its names sets it.
  std::pair<std::int64_t, std::uint32_t> changed;
};

/// Opens the file afresh, through any symbolic link, and reads all of it. Nothing unless it is a
/// regular file with the size, the date and the content that were indexed.
std::optional<Stamp> read_if_unchanged(const Match& file);

/// False too if either cannot be read.
bool have_equal_bytes(const Path& first, const Path& second);

}  // namespace akin::tidy
