#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace akin {

/// Reads a file descriptor, which it does not own. Throws Error when that fails or a limit is
/// passed.
class LineReader {
 public:
  /// `name` is for messages.
  LineReader(int fd, std::string name, std::size_t longest_line);

  /// The next line with its newline, which the last one may lack. Valid until the next call.
  std::optional<std::string_view> next();

  /// Everything that is left, which counts as one line.
  std::string rest();

 private:
  /// False at the end. `part` goes before the name, to say what is too long.
  bool fill(const char* part);

  int fd_;
  std::string name_;
  std::size_t longest_line_;
  std::string buffer_;
  /// Where the bytes not handed out yet start.
  std::size_t start_ = 0;
};

}  // namespace akin
