#pragma once

#include <cstdint>
#include <string>

#include "akin/protocol.hpp"

/// The trash of freedesktop.org's specification, which all Linux file managers share. A trashed
/// file lies in a folder `files`, and a note of where it came from in `info` beside that.
namespace akin::tidy {

/// The `files` folder of the trash for a drive_of(), which is made if need be. Throws Error.
Path open_trash(const Path& drive);

inline constexpr std::string_view kNoteSuffix = ".trashinfo";

Path note_path(const Path& trashed);

/// The local time, as a note has it.
std::string deletion_date(std::int64_t seconds);

std::string note_text(const Path& original, const Path& trashed, const std::string& date);

/// Reserves the name. Throws Error if it is taken.
void write_note(const Path& trashed, const std::string& text);

/// Empty if there is none.
std::string read_note(const Path& trashed);

}  // namespace akin::tidy
