#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace akind {

/// The index was written in a format that only a later release reads.
class NewerIndex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr std::uint32_t kFormatVersion = 2;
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

/// What a column is, and where: its extents in order, of which the first `used` bytes count.
struct StoredColumn {
  std::string name;
  std::uint32_t width = 0;
  /// Of the maker of its attribute.
  std::uint64_t version = 0;
  std::uint64_t used = 0;
  std::vector<Extent> extents{};

  std::uint64_t capacity() const;
};

/// What one commit says of the file. See docs/index-format.md.
struct Header {
  /// Reads the newest whole slot from the first kHeaderBytes of a file, in any format up to
  /// kFormatVersion. Throws DamagedIndex or NewerIndex.
  static Header parse(std::string_view slots, std::uint64_t file_bytes);

  /// The start of the slot at slot_offset().
  std::string serialize() const;

  /// Commits take turns between the slots.
  std::uint64_t slot_offset() const { return commit % 2 * kSlotBytes; }

  /// Null, and 0, if there is no such column.
  const StoredColumn* find(std::string_view name) const;
  std::size_t rows_of(std::string_view name) const;

  std::uint32_t format = kFormatVersion;
  std::uint64_t commit = 0;
  /// When a row first died since the file was written, in seconds since 1970; 0 if none has.
  std::int64_t first_death = 0;
  /// The end of the last extent, which may be that of a column that was dropped.
  std::uint64_t file_bytes = kHeaderBytes;
  /// The length of the log of imports when the rows were last level with it.
  std::uint64_t import_bytes = 0;
  std::vector<StoredColumn> columns{};
};

}  // namespace akind
