#include "client/text/arguments.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <span>

#include "client/lib/line_reader.hpp"
#include "client/lib/system_failure.hpp"

namespace akin {
namespace {

constexpr std::string_view kFileScheme = "file://";

bool is_this_host(std::string_view host) {
  utsname system{};
  return host.empty() || host == "localhost" || (uname(&system) == 0 && host == system.nodename);
}

std::string path_in_uri(std::string_view uri) {
  const std::size_t slash = uri.find('/', kFileScheme.size());
  if (slash == std::string_view::npos ||
      !is_this_host(uri.substr(kFileScheme.size(), slash - kFileScheme.size()))) {
    throw Error(ErrorCode::kBadRequest, fmt::format("{} names no file on this machine", uri));
  }

  // As in a browser, a % that starts no escape stands for itself.
  std::string path;
  for (std::size_t at = slash; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = uri.data() + at + 1;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[at];
    at += is_escape ? 2 : 0;
  }
  if (path.find('\0') != std::string::npos) {
    throw Error(ErrorCode::kBadRequest, fmt::format("{} holds a NUL, which no path can", uri));
  }
  return path;
}

}  // namespace

Path path_from(std::string_view argument) {
  if (argument.empty()) {
    throw Error(ErrorCode::kBadRequest, "a file or folder was given an empty name");
  }
  if (argument.starts_with(kFileScheme)) {
    return path_in_uri(argument);
  }
  if (argument.starts_with("http://") || argument.starts_with("https://")) {
    throw Error(ErrorCode::kBadRequest,
                fmt::format("{} is a web address, and akin downloads nothing; save the picture, or "
                            "pipe it in and name it as -",
                            argument));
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

  const Descriptor input = open_input(argument);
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

Descriptor open_input(std::string_view argument) {
  // /dev/stdin cannot be opened where it is a socket.
  Descriptor input(argument == "-" || argument == "/dev/stdin"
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

std::string file_uri(const Path& path) {
  constexpr std::string_view kPlainMarks = "/-._~";

  std::string uri(kFileScheme);
  for (const char letter : path.native()) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte < 0x80 && std::isalnum(byte) != 0) || kPlainMarks.find(letter) != std::string::npos) {
      uri += letter;
    } else {
      uri += fmt::format("%{:02X}", byte);
    }
  }
  return uri;
}

}  // namespace akin
