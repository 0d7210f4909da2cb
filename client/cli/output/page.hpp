#pragma once

#include <string>
#include <string_view>

#include "client/lib/descriptor.hpp"

namespace akin::cli {

/// Makes any bytes safe as the text of an element or of a quoted attribute, in HTML and in XML.
std::string escape_markup(std::string_view text);

/// Throws Error if writing a page there would destroy something that is not a page: in
/// "akin find --html a.jpg b.jpg", a.jpg is a picture.
void check_page_target(const std::string& target);

/// A self-contained HTML file that only its owner can read. "-" is standard output.
class Page {
 public:
  Page(const std::string& target, std::string_view title, std::string_view subtitle);

  void write(std::string_view markup);
  void finish();

 private:
  std::string target_;
  Descriptor file_;
};

}  // namespace akin::cli
