#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "akin/protocol.hpp"

/// What the files themselves say, whatever the index and the kernel's caches hold. All of these
/// follow symbolic links.
namespace akin::tidy {

/// A file as it was when a plan was made.
struct KnownFile {
  std::string path;
  std::uint64_t size = 0;
  /// Nanoseconds since 1970.
  std::int64_t modified = 0;
  /// As in a Match. Empty for a companion, which has not been read.
  std::string content = {};
};

struct Stamp {
  bool operator==(const Stamp&) const = default;

  /// Device and inode. Two names that differ in these may still be one file, as through FUSE.
  std::pair<std::uint64_t, std::uint64_t> identity;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  /// Renaming a file under any of its names sets this.
  std::int64_t changed = 0;
};

/// Both open the file afresh, and give nothing unless it is a regular one that can be read.
std::optional<Stamp> stamp_of(const std::string& path);
std::optional<KnownFile> look_at(const std::string& path);

/// Read anew. Empty if it cannot be, or has another size.
std::string content_of(const KnownFile& file);

/// Nothing unless the file has the size, the date and any content that it is known by.
std::optional<Stamp> read_if_unchanged(const KnownFile& file);

/// False too if either cannot be read.
bool have_equal_bytes(const std::string& first, const std::string& second);

}  // namespace akin::tidy
