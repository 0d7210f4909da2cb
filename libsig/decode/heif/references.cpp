#include "libsig/decode/heif/references.hpp"

#include <algorithm>
#include <string>

#include "libsig/decode/boxes.hpp"

namespace sig {
namespace {

std::size_t item_number_bytes(Source& source, const Box& box) {
  return source.number(box.content, 1, std::endian::big) == 0 ? 2 : 4;
}

std::vector<Box> parts_of_meta(Source& source) {
  const Box meta = box_named(boxes_between(source, 0, source.size()), "meta");
  return boxes_between(source, meta.content + kBoxVersionBytes, meta.end);
}

}  // namespace

std::vector<std::uint64_t> needless_references(Source& source) {
  const std::vector<Box> parts = parts_of_meta(source);
  const Box primary_box = box_named(parts, "pitm");
  const std::uint64_t primary =
      source.number(primary_box.content + kBoxVersionBytes, item_number_bytes(source, primary_box),
                    std::endian::big);

  const Box list = box_named(parts, "iref");
  const std::size_t item_bytes = item_number_bytes(source, list);
  std::vector<std::uint64_t> offsets;
  for (const Box& reference : boxes_between(source, list.content + kBoxVersionBytes, list.end)) {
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

bool has_only_other_codecs(Source& source) {
  const Box list = box_named(parts_of_meta(source), "iinf");
  const std::vector<Box> items = boxes_between(
      source, list.content + kBoxVersionBytes + item_number_bytes(source, list), list.end);
  const auto is_known = [&](const Box& item) {
    // Its number, which is long from version 3 on, that of its protection, and its type.
    const bool is_long = source.number(item.content, 1, std::endian::big) >= 3;
    const auto bytes = source.bytes(item.content + kBoxVersionBytes + (is_long ? 6 : 4), 4);
    const std::string type(bytes.begin(), bytes.end());
    return type == "hvc1" || type == "av01";
  };
  return !items.empty() && items.back().end == list.end && std::ranges::none_of(items, is_known);
}

}  // namespace sig
