#pragma once

#include <string>
#include <string_view>

namespace akin::window {

/// A text in three parts, of which the outer two are also in another text.
struct Contrast {
  std::string before;
  std::string differing;
  std::string after;
};

/// Splits at any of `separators`, so that what differs is whole words or whole folders. Equal texts
/// are all `before`.
Contrast contrast(std::string_view text, std::string_view other, std::string_view separators);

}  // namespace akin::window
