#include "libsig/decode/heif/items.hpp"

#include <algorithm>

#include "libsig/decode/limits.hpp"

namespace sig {
namespace {

/// The table holds the colour profile, and a few dozen bytes an item.
constexpr std::uint64_t kMostTableBytes = 2 * kMaxProfileBytes;

/// What the offsets of an item's data count from.
constexpr std::uint64_t kInFile = 0;
constexpr std::uint64_t kInTable = 1;

/// Each box has a version from which on its item numbers are long.
std::size_t id_bytes(std::uint64_t version, std::uint64_t first_long_version) {
  return version < first_long_version ? 2 : 4;
}

}  // namespace

Items::Items(Source& file) : Items(file, Box(file).child("meta")) {}

Items::Items(Source& file, const Box& meta)
    : file_(file),
      table_bytes_(meta.left() <= kMostTableBytes ? meta.rest() : std::vector<std::uint8_t>()),
      table_(table_bytes_) {
  Box table(table_);
  table.version();
  const std::vector<Box> parts = table.children();

  Box primary = first_of(parts, "pitm");
  primary_ = primary.number(id_bytes(primary.version(), 1));
  read_kinds(first_of(parts, "iinf"));
  read_places(first_of(parts, "iloc"), meta.position() + first_of(parts, "idat").position());
  read_references(first_of(parts, "iref"));

  for (const Box& part : first_of(parts, "iprp").children()) {
    if (part.is("ipco")) {
      properties_ = part.children();
    } else if (part.is("ipma")) {
      read_links(part);
    }
  }
}

Item Items::item(ItemId id) const {
  const auto found = entries_.find(id);
  if (found == entries_.end()) {
    return {};
  }

  Item item{id, found->second.kind, {}};
  for (const std::size_t number : found->second.properties) {
    if (number >= 1 && number <= properties_.size()) {
      item.properties.push_back(properties_[number - 1]);
    }
  }
  return item;
}

std::vector<ItemId> Items::targets(std::string_view kind, ItemId from) const {
  const auto found = std::ranges::find_if(references_, [&](const Reference& reference) {
    return reference.kind == kind && reference.from == from;
  });
  return found == references_.end() ? std::vector<ItemId>() : found->to;
}

std::vector<ItemId> Items::referrers(std::string_view kind, ItemId to) const {
  std::vector<ItemId> found;
  for (const Reference& reference : references_) {
    if (reference.kind == kind && std::ranges::count(reference.to, to) > 0) {
      found.push_back(reference.from);
    }
  }
  return found;
}

std::vector<std::uint8_t> Items::data(ItemId id) const {
  const auto found = entries_.find(id);
  if (found == entries_.end()) {
    return {};
  }

  std::vector<std::uint8_t> bytes;
  Box pieces = found->second.pieces;
  for (std::uint64_t count = pieces.number(2); count > 0; --count) {
    pieces.skip(index_bytes_);
    const std::uint64_t offset = found->second.base + pieces.number(offset_bytes_);
    const std::uint64_t stated = pieces.number(length_bytes_);
    const std::uint64_t length = stated == 0 ? file_.size() - offset : stated;
    if (length > file_.size() - bytes.size()) {
      return {};
    }

    bytes.resize(bytes.size() + length);
    if (file_.read(offset, std::span(bytes).last(length)) != length) {
      return {};
    }
  }
  return bytes;
}

void Items::read_kinds(Box list) {
  list.skip(id_bytes(list.version(), 1));
  for (Box& entry : list.children()) {
    const ItemId id = entry.number(id_bytes(entry.version(), 3));
    const bool is_encrypted = entry.number(2) != 0;
    entries_[id].kind = is_encrypted ? "" : entry.text(4);
  }
}

void Items::read_places(Box list, std::uint64_t inner_data) {
  const std::uint64_t version = list.version();
  const std::uint64_t widths = list.number(2);
  offset_bytes_ = widths >> 12;
  length_bytes_ = widths >> 8 & 0xF;
  const std::size_t base_bytes = widths >> 4 & 0xF;
  index_bytes_ = version == 0 ? 0 : widths & 0xF;

  for (auto count = list.number(id_bytes(version, 2)); count > 0 && list.left() > 0; --count) {
    const auto entry = entries_.find(list.number(id_bytes(version, 2)));
    const std::uint64_t origin = version == 0 ? kInFile : list.number(2) & 0xF;
    const bool is_in_another_file = list.number(2) != 0;
    const std::uint64_t base = list.number(base_bytes);
    if (entry != entries_.end() && origin <= kInTable && !is_in_another_file) {
      entry->second.pieces = list;
      entry->second.base = base + (origin == kInTable ? inner_data : 0);
    }
    list.skip(list.number(2) * (index_bytes_ + offset_bytes_ + length_bytes_));
  }
}

void Items::read_links(Box list) {
  const std::uint64_t version = list.number(1);
  const bool has_long_numbers = (list.number(3) & 1) != 0;
  for (auto count = list.number(4); count > 0 && list.left() > 0; --count) {
    const auto entry = entries_.find(list.number(id_bytes(version, 1)));
    std::vector<std::uint16_t> numbers(list.number(1));
    for (std::uint16_t& number : numbers) {
      // The top bit says whether the property is essential.
      number = has_long_numbers ? list.number(2) & 0x7FFF : list.number(1) & 0x7F;
    }
    if (entry != entries_.end()) {
      entry->second.properties = std::move(numbers);
    }
  }
}

void Items::read_references(Box list) {
  const std::size_t bytes = id_bytes(list.version(), 1);
  for (Box& box : list.children()) {
    Reference reference{box.kind(), static_cast<ItemId>(box.number(bytes)), {}};
    for (auto count = box.number(2); count > 0 && box.left() > 0; --count) {
      reference.to.push_back(box.number(bytes));
    }
    references_.push_back(std::move(reference));
  }
}

}  // namespace sig
