#include "libsig/decode/heif/references.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace sig {
namespace {

/// Side by side. A phone writes a few dozen.
constexpr std::size_t kMostBoxes = 4096;

/// Some boxes start with a byte of version and three of flags.
constexpr std::uint64_t kVersionBytes = 4;

struct Box {
  std::array<std::uint8_t, 4> kind{};
  std::uint64_t kind_offset = 0;
  std::uint64_t content = 0;
  std::uint64_t end = 0;

  bool is(std::string_view name) const { return std::ranges::equal(kind, name); }
};

/// Up to the first one that does not fit.
std::vector<Box> boxes_between(Source& source, std::uint64_t start, std::uint64_t end) {
  std::vector<Box> boxes;
  while (start < end && boxes.size() < kMostBoxes) {
    Box box{.kind_offset = start + 4, .content = start + 8};
    source.read(box.kind_offset, box.kind);
    std::uint64_t size = source.number(start, 4, std::endian::big);
    if (size == 1) {
      size = source.number(box.content, 8, std::endian::big);
      box.content += 8;
    }
    if (size < box.content - start || size > end - start) {
      break;
    }

    box.end = start + size;
    boxes.push_back(box);
    start = box.end;
  }
  return boxes;
}

/// An empty box if there is none.
Box box_named(const std::vector<Box>& boxes, std::string_view name) {
  const auto found = std::ranges::find_if(boxes, [&](const Box& box) { return box.is(name); });
  return found == boxes.end() ? Box{} : *found;
}

std::size_t item_number_bytes(Source& source, const Box& box) {
  return source.number(box.content, 1, std::endian::big) == 0 ? 2 : 4;
}

}  // namespace

std::vector<std::uint64_t> needless_references(Source& source) {
  const Box meta = box_named(boxes_between(source, 0, source.size()), "meta");
  const std::vector<Box> parts = boxes_between(source, meta.content + kVersionBytes, meta.end);
  const Box primary_box = box_named(parts, "pitm");
  const std::uint64_t primary =
      source.number(primary_box.content + kVersionBytes, item_number_bytes(source, primary_box),
                    std::endian::big);

  const Box list = box_named(parts, "iref");
  const std::size_t item_bytes = item_number_bytes(source, list);
  std::vector<std::uint64_t> offsets;
  for (const Box& reference : boxes_between(source, list.content + kVersionBytes, list.end)) {
    // The item that refers, a count, and the items that it refers to.
    const std::uint64_t count_offset = reference.content + item_bytes;
    const bool is_to_primary_alone =
        source.number(count_offset, 2, std::endian::big) == 1 &&
        source.number(count_offset + 2, item_bytes, std::endian::big) == primary;
    if (reference.is("cdsc") ||
        ((reference.is("auxl") || reference.is("thmb")) && !is_to_primary_alone)) {
      offsets.push_back(reference.kind_offset);
    }
  }
  return offsets;
}

}  // namespace sig
