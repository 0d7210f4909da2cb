#include "client/protocol/utf8.hpp"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>

namespace akin {

std::optional<char32_t> take_character(std::string_view& text) {
  namespace utf = boost::nowide::utf;

  const char* next = text.data();
  const utf::code_point character = utf::utf_traits<char>::decode(next, next + text.size());
  if (character == utf::illegal || character == utf::incomplete) {
    text.remove_prefix(1);
    return std::nullopt;
  }
  text.remove_prefix(next - text.data());
  return character;
}

bool is_utf8(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  text.remove_prefix(std::ranges::find_if_not(text, is_ascii) - text.begin());

  while (!text.empty()) {
    if (!take_character(text)) {
      return false;
    }
  }
  return true;
}

std::string to_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char* start = text.data();
    if (take_character(text)) {
      result.append(start, text.data());
    } else {
      result += "\uFFFD";
    }
  }
  return result;
}

}  // namespace akin
