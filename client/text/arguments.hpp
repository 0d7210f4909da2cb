#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "akin/protocol.hpp"
#include "client/protocol/file_descriptor.hpp"

/// Files as users name them: a path, a file:// URI, or "-" for standard input. All throw Error.
namespace akin {

/// The largest picture that fits a request as base64.
inline constexpr std::size_t kMaxExampleBytes = 190'000'000;

/// Absolute, but not canonical: that is left to the daemon.
Path path_from(std::string_view argument);
std::vector<Path> paths_from(const std::vector<std::string>& arguments);

/// Whether only this process can read it: standard input, another descriptor, or a pipe.
bool is_stream(std::string_view argument);

/// Reads a stream to its end, and only names any other file.
Example example_from(std::string_view argument);
std::vector<Example> examples_from(const std::vector<std::string>& arguments);

FileDescriptor open_input(std::string_view argument);

/// What to call the argument in a message.
std::string input_name(std::string_view argument);

}  // namespace akin
