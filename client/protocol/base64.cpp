#include "client/protocol/base64.hpp"

#include <boost/beast/core/detail/base64.hpp>

namespace akin {

namespace base64 = boost::beast::detail::base64;

void append_base64(std::string& text, std::span<const std::byte> bytes) {
  const std::size_t start = text.size();
  text.resize(start + base64::encoded_size(bytes.size()));
  base64::encode(text.data() + start, bytes.data(), bytes.size());
}

std::optional<std::vector<std::byte>> from_base64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('=') + 1);

  // decoded_size() counts whole groups of four characters only.
  std::vector<std::byte> bytes(base64::decoded_size(text.size() + 3));
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  if (read != text.size() || read % 4 == 1) {
    return std::nullopt;
  }
  bytes.resize(written);
  return bytes;
}

}  // namespace akin
