#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/cli/files.hpp"

namespace akin::cli {

/// Makes any bytes safe as the text of an element or of a quoted attribute, in HTML and in XML.
std::string escape_markup(std::string_view text);

/// A self-contained HTML file that only its owner can read. It appears whole, at finish(), or not
/// at all. Every step throws Error.
class Page {
 public:
  /// "-" is standard output. Make the page before the work that fills it, since this refuses a
  /// place that cannot be written, and a file that is no page: in "akin find --html a.jpg b.jpg",
  /// a.jpg is a picture.
  explicit Page(const std::string& target);

  void begin(std::string_view title, std::string_view subtitle);
  void write(std::string_view markup);
  void finish();

 private:
  std::string target_;
  /// One of the two: a pipe or a device cannot be replaced.
  std::optional<AtomicFile> atomic_file_;
  FileDescriptor stream_;
};

}  // namespace akin::cli
