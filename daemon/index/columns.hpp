#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "daemon/index/entry.hpp"

namespace akind {

/// What made a column. Each of the first three parts of a row has a checksum, its seal.
enum class Part : std::uint8_t {
  kFacts,
  /// Made by the extractor.
  kSignature,
  /// Made by the model.
  kCodes,
  /// The seals themselves, the text and the journal.
  kOther,
};

using Seals = std::array<std::uint32_t, 3>;

/// The versions of the extractor and the model that made the columns of an index.
struct Makers {
  std::uint64_t extractor = 0;
  std::uint64_t model = 0;

  bool operator==(const Makers&) const = default;

  std::uint64_t of(Part part) const {
    return part == Part::kSignature ? extractor : part == Part::kCodes ? model : 0;
  }
};

/// Names a column whose elements are of type `Cell`.
template <typename Cell>
struct Column {
  std::size_t id;
};

namespace column {

inline constexpr Column<char> kText{0};
inline constexpr Column<std::byte> kJournal{1};
/// From here on each column has one cell a row.
inline constexpr Column<Seals> kSeals{2};
inline constexpr Column<Facts> kFacts{3};
inline constexpr Column<FolderId> kFolder{4};
inline constexpr Column<std::uint32_t> kInodeKey{5};
inline constexpr Column<std::uint32_t> kContentKey{6};
inline constexpr Column<std::uint64_t> kHash{7};
inline constexpr Column<sig::WideCode> kWide{8};
inline constexpr Column<sig::Embedding> kEmbedding{9};
inline constexpr Column<sig::Descriptor> kDescriptor{10};
inline constexpr Column<sig::CopySketch> kCopySketch{11};
inline constexpr Column<sig::CopyThumbnail> kCopyPrint{12};

constexpr Column<std::uint32_t> property(std::size_t family) {
  return {13 + family};
}
constexpr Column<std::uint64_t> copy_key(std::size_t word) {
  return {16 + word};
}

inline constexpr std::size_t kCount = copy_key(sig::kCopyKeyWords).id;

}  // namespace column

/// Calls `visit(column, cell)` for each cell that an entry holds as it is stored.
template <typename AnyEntry, typename Visit>
void for_each_cell(AnyEntry& entry, Visit visit) {
  visit(column::kFacts, entry.facts);
  visit(column::kFolder, entry.folder);
  visit(column::kHash, entry.codes.hash);
  visit(column::kWide, entry.codes.wide);
  visit(column::kEmbedding, entry.codes.embedding);
  visit(column::kDescriptor, entry.signature.appearance.descriptor);
  visit(column::kCopySketch, entry.signature.copy.sketch);
  visit(column::kCopyPrint, entry.signature.copy.thumbnail);
  for (std::size_t family = 0; family < sig::kFamilies.size(); ++family) {
    visit(column::property(family), entry.signature.appearance.properties[family]);
  }
  for (std::size_t word = 0; word < sig::kCopyKeyWords; ++word) {
    visit(column::copy_key(word), entry.signature.copy.keys[word]);
  }
}

struct ColumnSpec {
  std::string name;
  std::uint32_t width = 0;
  Part part = Part::kOther;
};

/// The columns that this release writes, by id.
const std::array<ColumnSpec, column::kCount>& column_specs();

/// The bytes in use of each column, wherever they are held. Reads are safe whatever those bytes
/// are. A column that an older release did not write as this one does is empty.
struct Table {
  std::array<std::span<const std::byte>, column::kCount> bytes;
  /// What the offsets in `Facts` count from, for a table that continues another.
  std::uint64_t text_base = 0;

  template <typename Cell>
  std::span<const Cell> operator[](Column<Cell> column) const {
    const auto held = bytes[column.id];
    return {reinterpret_cast<const Cell*>(held.data()), held.size() / sizeof(Cell)};
  }

  std::size_t rows() const { return (*this)[column::kFacts].size(); }
  std::string_view name(Row row) const;
  std::string_view reason(Row row) const;
  Entry entry(Row row) const;

  /// What the seal of one part of a row should be.
  std::uint32_t seal(Row row, Part part) const;
};

}  // namespace akind
