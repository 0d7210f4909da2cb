#include "client/desktop/window/review/contrast.hpp"

#include <algorithm>

namespace akin::window {

Contrast contrast(std::string_view text, std::string_view other, std::string_view separators) {
  const auto is_boundary = [&](std::string_view whole, std::size_t at) {
    return at == 0 || at == whole.size() || separators.find(whole[at]) != std::string_view::npos ||
           separators.find(whole[at - 1]) != std::string_view::npos;
  };

  std::size_t start = std::ranges::mismatch(text, other).in1 - text.begin();
  while (!is_boundary(text, start) || !is_boundary(other, start)) {
    --start;
  }

  const auto tail = std::mismatch(text.rbegin(), std::reverse_iterator(text.begin() + start),
                                  other.rbegin(), std::reverse_iterator(other.begin() + start));
  std::size_t shared = tail.first - text.rbegin();
  while (!is_boundary(text, text.size() - shared) || !is_boundary(other, other.size() - shared)) {
    --shared;
  }

  const std::size_t end = text.size() - shared;
  return {std::string(text.substr(0, start)), std::string(text.substr(start, end - start)),
          std::string(text.substr(end))};
}

}  // namespace akin::window
