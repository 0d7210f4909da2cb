#pragma once

#include <string_view>

/// Folders that a program fills and empties, and not their owner. They are known by their names, in
/// any letter case. Paths here are absolute and lead through no link.
namespace akin {

/// Whether no crawl enters a folder of this name. Bins whose names an album might have are entered.
bool is_system_folder(std::string_view name);

/// The word of Match::has for a file whose stand-in may not last.
inline constexpr const char* kSaferPlace = "a safer place";

/// The innermost bin above a file, or nothing. A bin is any folder whose files are not meant to
/// last: a trash, a snapshot, a cache, or what has been tidied away.
std::string_view bin_of(std::string_view file);

/// Whether `stand_in` lies in a bin that `file` is not in.
bool is_in_other_bin(std::string_view stand_in, std::string_view file);

/// The outermost bundle above a file, or nothing. That is a folder such as Apple's "Photos
/// Library.photoslibrary", which breaks if a file is taken out, and whose program may drop any.
std::string_view bundle_of(std::string_view file);

}  // namespace akin
