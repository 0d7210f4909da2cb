#include "libsig/decode/boxes.hpp"

#include <algorithm>

namespace sig {

Box box_at(Source& source, std::uint64_t start, std::uint64_t end) {
  Box box{.kind_offset = start + 4, .content = start + 8};
  source.read(box.kind_offset, box.kind);
  std::uint64_t size = source.number(start, 4, std::endian::big);
  if (size == 1) {
    size = source.number(box.content, 8, std::endian::big);
    box.content += 8;
  }
  box.end = size == 0 && box.kind[0] != 0 ? end : start + std::min(size, UINT64_MAX - start);
  return box;
}

std::vector<Box> boxes_between(Source& source, std::uint64_t start, std::uint64_t end) {
  std::vector<Box> boxes;
  while (start < end && boxes.size() < kMostBoxes) {
    const Box box = box_at(source, start, end);
    if (box.end < box.content || box.end > end) {
      break;
    }
    boxes.push_back(box);
    start = box.end;
  }
  return boxes;
}

Box box_named(const std::vector<Box>& boxes, std::string_view name) {
  const auto found = std::ranges::find_if(boxes, [&](const Box& box) { return box.is(name); });
  return found == boxes.end() ? Box{} : *found;
}

}  // namespace sig
