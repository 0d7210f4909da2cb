#include "daemon/index/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

namespace akind {
namespace {

static_assert(std::endian::native == std::endian::little, "the index is little-endian");

constexpr std::array<char, 8> kMagic{'a', 'k', 'i', 'n', 'i', 'd', 'x', '\n'};

/// The first four fields keep their place and meaning in every version of the format.
struct SlotStart {
  /// Of the rest of the slot, up to `length`.
  std::uint64_t checksum = 0;
  std::array<char, 8> magic = kMagic;
  std::uint32_t version = kFormatVersion;
  std::uint32_t length = 0;
  std::uint64_t commit = 0;
  std::int64_t first_death = 0;
};

/// Followed by its extents.
struct ColumnStart {
  std::array<char, 16> name{};
  std::uint64_t maker = 0;
  std::uint64_t used = 0;
  std::uint32_t width = 0;
  std::uint32_t extents = 0;
};

template <typename Value>
Value take_from(std::span<const std::byte>& rest) {
  if (rest.size() < sizeof(Value)) {
    throw DamagedIndex("its header is damaged");
  }
  Value value;
  std::memcpy(&value, rest.data(), sizeof value);
  rest = rest.subspan(sizeof value);
  return value;
}

/// The bytes in use of the newest slot that is whole.
std::span<const std::byte> newest_slot(std::span<const std::byte> slots) {
  std::span<const std::byte> newest;
  std::uint64_t newest_commit = 0;
  for (std::size_t offset = 0; offset + kSlotBytes <= slots.size(); offset += kSlotBytes) {
    const auto slot = slots.subspan(offset, kSlotBytes);
    auto rest = slot;
    const auto start = take_from<SlotStart>(rest);
    if (start.magic != kMagic || start.length < sizeof start || start.length > kSlotBytes ||
        start.checksum != checksum(slot.first(start.length).subspan(sizeof start.checksum))) {
      continue;
    }
    if (start.version > kFormatVersion) {
      throw NewerIndex(fmt::format("is in format {}, and this akin reads only up to {}",
                                   start.version, kFormatVersion));
    }
    if (newest.empty() || start.commit > newest_commit) {
      newest = slot.first(start.length);
      newest_commit = start.commit;
    }
  }
  return newest;
}

/// Settles who made the columns of `part`. They count only if all are there and agree.
std::uint64_t maker_of(Part part, Header& header, std::span<const std::uint64_t> makers) {
  const auto& specs = column_specs();
  std::optional<std::uint64_t> maker;
  for (std::size_t id = 0; id < specs.size(); ++id) {
    if (specs[id].part == part) {
      maker = maker.value_or(makers[id]) == makers[id] ? makers[id] : 0;
    }
  }
  for (std::size_t id = 0; id < specs.size(); ++id) {
    if (specs[id].part == part && maker == 0) {
      header.columns[id] = {};
    }
  }
  return maker.value_or(0);
}

void require_sound(const Header& header, std::uint64_t file_bytes) {
  if (header.file_bytes() > file_bytes) {
    throw DamagedIndex("it has been cut short");
  }

  std::uint64_t capacity = 0;
  bool sound = true;
  for (std::size_t id = 0; id < column::kCount; ++id) {
    const ColumnSpec& spec = column_specs()[id];
    const ColumnPlace& place = header.columns[id];
    const bool made = spec.part == Part::kSignature || spec.part == Part::kCodes;
    const bool by_row = id >= column::kSeals.id && (!made || header.makers.of(spec.part) != 0);
    capacity += place.capacity();
    sound &= place.used <= place.capacity();
    sound &= !by_row || place.used == header.rows() * spec.width;
    for (const Extent& extent : place.extents) {
      sound &= extent.pages > 0 && extent.offset() >= kHeaderBytes;
    }
  }
  if (!sound || capacity > file_bytes) {
    throw DamagedIndex("its columns do not fit together");
  }
}

}  // namespace

std::uint64_t ColumnPlace::capacity() const {
  std::uint64_t bytes = 0;
  for (const Extent& extent : extents) {
    bytes += extent.bytes();
  }
  return bytes;
}

std::uint64_t Header::file_bytes() const {
  std::uint64_t end = kHeaderBytes;
  for (const ColumnPlace& place : columns) {
    for (const Extent& extent : place.extents) {
      end = std::max(end, extent.offset() + extent.bytes());
    }
  }
  return end;
}

Header Header::parse(std::span<const std::byte> slots, std::uint64_t file_bytes) {
  auto rest = newest_slot(slots);
  const auto start = take_from<SlotStart>(rest);
  Header header;
  header.commit = start.commit;
  header.first_death = start.first_death;

  const auto& specs = column_specs();
  std::array<std::uint64_t, column::kCount> makers{};
  while (!rest.empty()) {
    const auto stored = take_from<ColumnStart>(rest);
    ColumnPlace place{stored.used, {}};
    for (std::uint32_t extent = 0; extent < stored.extents; ++extent) {
      place.extents.push_back(take_from<Extent>(rest));
    }

    const std::string name(stored.name.data(), strnlen(stored.name.data(), stored.name.size()));
    const auto* spec = std::ranges::find(specs, name, &ColumnSpec::name);
    if (spec != specs.end() && spec->width == stored.width) {
      header.columns[spec - specs.begin()] = std::move(place);
      makers[spec - specs.begin()] = stored.maker;
    }
  }

  header.makers = {maker_of(Part::kSignature, header, makers),
                   maker_of(Part::kCodes, header, makers)};
  require_sound(header, file_bytes);
  return header;
}

std::vector<std::byte> Header::serialize() const {
  std::vector<std::byte> slot(sizeof(SlotStart));
  const auto put = [&](std::span<const std::byte> bytes) {
    slot.insert(slot.end(), bytes.begin(), bytes.end());
  };
  for (std::size_t id = 0; id < columns.size(); ++id) {
    const ColumnSpec& spec = column_specs()[id];
    const auto extents = static_cast<std::uint32_t>(columns[id].extents.size());
    ColumnStart stored{{}, makers.of(spec.part), columns[id].used, spec.width, extents};
    spec.name.copy(stored.name.data(), stored.name.size());
    put(bytes_of(stored));
    put(std::as_bytes(std::span(columns[id].extents)));
  }
  if (slot.size() > kSlotBytes) {
    throw std::length_error("the index has more extents than its header can list");
  }

  const auto length = static_cast<std::uint32_t>(slot.size());
  const SlotStart start{.length = length, .commit = commit, .first_death = first_death};
  std::memcpy(slot.data(), &start, sizeof start);
  const std::uint64_t sum = checksum(std::span(slot).subspan(sizeof sum));
  std::memcpy(slot.data(), &sum, sizeof sum);
  return slot;
}

}  // namespace akind
