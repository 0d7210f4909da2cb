#pragma once

#include "akin/protocol.hpp"

/// Moving one file without ever replacing another.
namespace akin::tidy {

/// Whether anything has this name, be it a link to nowhere. Throws Error if the disk cannot tell.
bool is_taken(const Path& path);

/// The top folder of the mount or subvolume on which `folder` lies, or would if it were made.
/// Within that, a file can be renamed.
Path drive_of(const Path& folder);

/// What a drive may not keep of a file that passes through it.
struct Properties {
  /// Nanoseconds since 1970.
  std::int64_t modified = 0;
  std::uint32_t mode = 0;
};

/// Makes the folders above `to`, and renames the file. To another drive it copies it, with its
/// dates, mode and extended attributes, and removes it only once the copy is on the disk and has
/// been read back. Throws Error, and then has moved nothing. A copy gets `properties`, if given.
void move_file(const Path& from, const Path& to, const std::optional<Properties>& properties = {});

/// Removes the unfinished copy that a move to `to` leaves if it is killed.
void remove_draft(const Path& to);

}  // namespace akin::tidy
