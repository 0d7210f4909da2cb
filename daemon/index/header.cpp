#include "daemon/index/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "daemon/index/checksum.hpp"

namespace akind {
namespace {

static_assert(std::endian::native == std::endian::little, "the index is little-endian");

constexpr std::array<char, 8> kMagic{'a', 'k', 'i', 'n', 'i', 'd', 'x', '\n'};

/// The first four fields keep their place and meaning in every version of the format.
struct SlotStart {
  /// Of the rest of the slot, up to `length`.
  std::uint64_t checksum = 0;
  std::array<char, 8> magic = kMagic;
  std::uint32_t format = kFormatVersion;
  std::uint32_t length = 0;
  std::uint64_t commit = 0;
  std::int64_t first_death = 0;
};

/// Followed by its extents.
struct ColumnStart {
  std::array<char, 16> name{};
  std::uint64_t version = 0;
  std::uint64_t used = 0;
  std::uint32_t width = 0;
  std::uint32_t extents = 0;
};

/// The bytes in use of the newest slot that is whole.
std::string_view newest_slot(std::string_view slots) {
  std::string_view newest;
  std::uint64_t newest_commit = 0;
  for (std::size_t offset = 0; offset + kSlotBytes <= slots.size(); offset += kSlotBytes) {
    const auto start = ByteReader(slots.substr(offset)).take<SlotStart>();
    const std::string_view slot = slots.substr(offset, start.length);
    if (start.magic != kMagic || start.length < sizeof start || start.length > kSlotBytes ||
        start.checksum != checksum(slot.substr(sizeof start.checksum))) {
      continue;
    }
    if (start.format > kFormatVersion) {
      throw NewerIndex(fmt::format("is in format {}, and this akin reads only up to {}",
                                   start.format, kFormatVersion));
    }
    if (newest.empty() || start.commit > newest_commit) {
      newest = slot;
      newest_commit = start.commit;
    }
  }
  return newest;
}

StoredColumn take_column(ByteReader& slot) {
  const auto start = slot.take<ColumnStart>();
  StoredColumn column{{start.name.data(), strnlen(start.name.data(), start.name.size())},
                      start.width,
                      start.version,
                      start.used};
  while (column.extents.size() < start.extents && !slot.has_failed()) {
    column.extents.push_back(slot.take<Extent>());
  }
  return column;
}

}  // namespace

std::uint64_t StoredColumn::capacity() const {
  std::uint64_t bytes = 0;
  for (const Extent& extent : extents) {
    bytes += extent.bytes();
  }
  return bytes;
}

Header Header::parse(std::string_view slots, std::uint64_t file_bytes) {
  ByteReader slot(newest_slot(slots));
  const auto start = slot.take<SlotStart>();
  Header header{start.format, start.commit, start.first_death, kHeaderBytes, 0, {}};
  if (header.format > 1) {
    header.file_bytes = slot.take<std::uint64_t>();
    header.import_bytes = slot.take<std::uint64_t>();
  }

  std::uint64_t capacity = kHeaderBytes;
  bool is_sound = true;
  while (!slot.rest().empty()) {
    const StoredColumn& column = header.columns.emplace_back(take_column(slot));
    capacity += column.capacity();
    is_sound &= column.used <= column.capacity();
    for (const Extent& extent : column.extents) {
      is_sound &= extent.pages > 0 && extent.offset() >= kHeaderBytes;
      header.file_bytes = std::max(header.file_bytes, extent.offset() + extent.bytes());
    }
  }

  if (slot.has_failed() || !is_sound || capacity > header.file_bytes) {
    throw DamagedIndex("its header is damaged");
  }
  if (header.file_bytes > file_bytes) {
    throw DamagedIndex("it has been cut short");
  }
  return header;
}

std::string Header::serialize() const {
  std::string rest(bytes_of(std::array{file_bytes, import_bytes}));
  for (const StoredColumn& column : columns) {
    const auto extents = static_cast<std::uint32_t>(column.extents.size());
    ColumnStart start{{}, column.version, column.used, column.width, extents};
    column.name.copy(start.name.data(), start.name.size());
    rest += bytes_of(start);
    rest += bytes_of_all(column.extents);
  }

  const auto length = static_cast<std::uint32_t>(sizeof(SlotStart) + rest.size());
  if (length > kSlotBytes) {
    throw std::length_error("the index has more extents than its header can list");
  }
  const SlotStart start{.length = length, .commit = commit, .first_death = first_death};
  rest.insert(0, bytes_of(start).substr(sizeof start.checksum));
  return std::string(bytes_of(checksum(rest))) + rest;
}

const StoredColumn* Header::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &StoredColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

std::size_t Header::rows_of(std::string_view name) const {
  const StoredColumn* column = find(name);
  return column == nullptr || column->width == 0 ? 0 : column->used / column->width;
}

}  // namespace akind
