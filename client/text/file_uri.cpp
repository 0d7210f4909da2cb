// Boost.URL would do this, but it starts the iostreams, and so adds a sixth to the time of a run.

#include "client/text/file_uri.hpp"

#include <fmt/format.h>
#include <strings.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace akin {
namespace {

bool is_alphanumeric_or(std::string_view marks, unsigned char byte) {
  return (byte < 0x80 && std::isalnum(byte) != 0) ||
         marks.find(static_cast<char>(byte)) != std::string_view::npos;
}

std::string with_escapes(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    if (is_alphanumeric_or("/-._~", byte)) {
      escaped += static_cast<char>(byte);
    } else {
      escaped += fmt::format("%{:02X}", byte);
    }
  }
  return escaped;
}

/// As in a browser, a % that starts no escape stands for itself.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return plain;
}

[[noreturn]] void refuse_uri(std::string_view uri, std::string_view problem) {
  throw Error(ErrorCode::kBadRequest, fmt::format("{} {}", uri, problem));
}

}  // namespace

std::string file_uri(const Path& path, std::string_view host) {
  return "file://" + with_escapes(host) + with_escapes(path.native());
}

std::optional<Path> path_in_uri(std::string_view text) {
  const std::size_t colon = text.find(":/");
  const auto suits_a_scheme = [](char letter) { return is_alphanumeric_or("+-", letter); };
  if (colon == std::string_view::npos ||
      !std::ranges::all_of(text.substr(0, colon), suits_a_scheme)) {
    return std::nullopt;
  }

  const std::string scheme(text.substr(0, colon));
  const bool is_file = strcasecmp(scheme.c_str(), "file") == 0;
  std::string_view rest = text.substr(colon + 1);
  if (rest.starts_with("//")) {
    const std::string_view host = rest.substr(2, rest.find('/', 2) - 2);
    rest.remove_prefix(2 + host.size());
    if (scheme.starts_with("http")) {
      refuse_uri(text,
                 "is a web address, and akin downloads nothing; save the picture, or pipe it in "
                 "and name it as -");
    }
    if (!is_file || rest.empty() || !(host.empty() || host == "localhost" || host == host_name())) {
      refuse_uri(text, "names no file on this machine; give its path, where it is mounted");
    }
  } else if (!is_file) {
    return std::nullopt;
  }

  const std::string path = without_escapes(rest);
  if (path.find('\0') != std::string::npos) {
    refuse_uri(text, "holds a NUL, which no path can");
  }
  return path;
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace akin
