#include "libsig/decode/heif/box.hpp"

#include <algorithm>

namespace sig {
namespace {

/// Side by side. Items are counted in 16 bits, and a phone writes a few dozen.
constexpr std::size_t kMostBoxes = UINT16_MAX;

/// Two sizes stand for others.
constexpr std::uint64_t kUpToTheEnd = 0;
constexpr std::uint64_t kLongSizeFollows = 1;

}  // namespace

void Box::skip(std::uint64_t bytes) {
  position_ += std::min(bytes, left());
}

std::uint64_t Box::number(std::size_t bytes) {
  const bool is_there = bytes > 0 && bytes <= std::min<std::uint64_t>(left(), 8);
  const std::uint64_t value = is_there ? source_->number(position_, bytes, std::endian::big) : 0;
  skip(bytes);
  return value;
}

std::string Box::text(std::size_t length) {
  const std::vector<std::uint8_t> letters = peek(length);
  skip(length);
  return {letters.begin(), letters.end()};
}

std::vector<std::uint8_t> Box::peek(std::uint64_t count) const {
  return left() == 0 ? std::vector<std::uint8_t>()
                     : source_->bytes(position_, std::min(count, left()));
}

std::vector<Box> Box::children() const {
  std::vector<Box> boxes;
  for (Box unread = *this; unread.left() > 0 && boxes.size() < kMostBoxes;) {
    Box box = unread;
    std::uint64_t size = box.number(4);
    box.kind_ = box.text(4);
    if (size == kLongSizeFollows) {
      size = box.number(8);
    } else if (size == kUpToTheEnd) {
      size = unread.left();
    }
    if (size < box.position_ - unread.position_ || size > unread.left()) {
      break;
    }

    unread.skip(size);
    box.end_ = unread.position_;
    boxes.push_back(std::move(box));
  }
  return boxes;
}

Box Box::child(std::string_view kind) const {
  return first_of(children(), kind);
}

Box first_of(const std::vector<Box>& boxes, std::string_view kind) {
  const auto found = std::ranges::find_if(boxes, [&](const Box& box) { return box.is(kind); });
  return found == boxes.end() ? Box() : *found;
}

}  // namespace sig
