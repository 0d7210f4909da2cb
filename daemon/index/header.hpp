#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "daemon/index/columns.hpp"

namespace akind {

/// The index was written in a format that only a later release reads.
class NewerIndex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::size_t kPage = 4096;
inline constexpr std::size_t kSlotBytes = 4 * kPage;
inline constexpr std::size_t kHeaderBytes = 2 * kSlotBytes;

/// A run of pages of the file.
struct Extent {
  std::uint32_t first = 0;
  std::uint32_t pages = 0;

  bool operator==(const Extent&) const = default;

  std::uint64_t offset() const { return std::uint64_t{first} * kPage; }
  std::uint64_t bytes() const { return std::uint64_t{pages} * kPage; }
};

/// Where a column is: its extents in order, of which the first `used` bytes count.
struct ColumnPlace {
  std::uint64_t used = 0;
  std::vector<Extent> extents;

  std::uint64_t capacity() const;
};

/// What one commit says of the file. See docs/index-format.md.
struct Header {
  /// Reads the newest whole slot from the first kHeaderBytes of a file. A column that this release
  /// would write differently is left empty, and its maker 0. Throws DamagedIndex or NewerIndex.
  static Header parse(std::span<const std::byte> slots, std::uint64_t file_bytes);

  /// The start of the slot at slot_offset().
  std::vector<std::byte> serialize() const;

  /// Commits take turns between the slots.
  std::uint64_t slot_offset() const { return commit % 2 * kSlotBytes; }
  std::size_t rows() const { return columns[column::kFacts.id].used / sizeof(Facts); }
  /// The end of the last extent.
  std::uint64_t file_bytes() const;

  std::uint64_t commit = 0;
  /// When a row first died since the file was written, in seconds since 1970; 0 if none has.
  std::int64_t first_death = 0;
  Makers makers;
  std::array<ColumnPlace, column::kCount> columns;
};

}  // namespace akind
