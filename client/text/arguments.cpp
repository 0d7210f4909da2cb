#include "client/text/arguments.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <span>

#include "client/lib/line_reader.hpp"
#include "client/lib/system_failure.hpp"
#include "client/text/file_uri.hpp"

namespace akin {

Path path_from(std::string_view argument) {
  if (argument.empty()) {
    throw Error(ErrorCode::kBadRequest, "a file or folder was given an empty name");
  }
  if (std::optional<Path> path = path_in_uri(argument)) {
    return std::move(*path);
  }
  return std::filesystem::absolute(argument);
}

std::vector<Path> paths_from(const std::vector<std::string>& arguments) {
  std::vector<Path> paths(arguments.size());
  std::ranges::transform(arguments, paths.begin(), path_from);
  return paths;
}

bool is_stream(std::string_view argument) {
  struct stat facts {};
  return argument == "-" || argument == "/dev/stdin" || argument.starts_with("/dev/fd/") ||
         argument.starts_with("/proc/self/fd/") ||
         (stat(std::string(argument).c_str(), &facts) == 0 && S_ISFIFO(facts.st_mode));
}

Example example_from(std::string_view argument) {
  if (!is_stream(argument)) {
    return {.path = path_from(argument), .bytes = {}};
  }

  const FileDescriptor input = open_input(argument);
  const std::string name = input_name(argument);
  if (isatty(input.get()) != 0) {
    throw Error(ErrorCode::kBadRequest, name + " is a terminal; pipe a picture in, or name a file");
  }
  const std::string content = LineReader(input.get(), name, kMaxExampleBytes).rest();
  if (content.empty()) {
    throw Error(ErrorCode::kNotAPicture, name + " is empty, or has been read already");
  }
  const auto bytes = std::as_bytes(std::span(content));
  return {.path = {}, .bytes = Bytes(bytes.begin(), bytes.end())};
}

std::vector<Example> examples_from(const std::vector<std::string>& arguments) {
  std::vector<Example> examples(arguments.size());
  std::ranges::transform(arguments, examples.begin(), example_from);
  return examples;
}

FileDescriptor open_input(std::string_view argument) {
  // /dev/stdin cannot be opened where it is a socket.
  FileDescriptor input(argument == "-" || argument == "/dev/stdin"
                           ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                           : open(path_from(argument).c_str(), O_RDONLY | O_CLOEXEC));
  if (!input) {
    throw system_failure("read " + input_name(argument));
  }
  return input;
}

std::string input_name(std::string_view argument) {
  return std::string(argument == "-" ? "standard input" : argument);
}

}  // namespace akin
