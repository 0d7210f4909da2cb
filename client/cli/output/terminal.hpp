#pragma once

#include <string>
#include <string_view>

#include "akin/protocol.hpp"

/// Results go to standard output; progress, notices and errors to standard error.
namespace akin::cli {

/// Buffered. Both throw Error if the output cannot be written.
void print(std::string_view text);
void flush_output();

void print_to_stderr(std::string_view text);

/// For notices, in place of "akin". It must last.
void set_program_name(const char* name);

/// One line, "akin: MESSAGE", made printable. It follows the results so far, and so throws as
/// flush_output() does.
void notify(std::string_view message);

/// The same for the failure that ends the command. Does not throw.
void notify_failure(std::string_view reason);

/// Whether the file descriptor is a terminal that understands escape sequences.
bool takes_escapes(int fd);

bool output_is_terminal();

/// Printable, and on a terminal a hyperlink.
std::string shown_path(const Path& path);

}  // namespace akin::cli
