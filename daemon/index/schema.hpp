#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "daemon/index/attributes.hpp"
#include "daemon/index/entry.hpp"
#include "daemon/index/header.hpp"

namespace akind {

/// Names a column whose elements are of type `Cell`.
template <typename Cell>
struct Column {
  std::size_t id;
};

/// The columns that every index has. Those of the attributes follow.
namespace column {

inline constexpr Column<char> kText{0};
inline constexpr Column<char> kJournal{1};
/// A cell for each file.
inline constexpr Column<FileRecord> kFile{2};
inline constexpr Column<FolderId> kFolder{3};
inline constexpr Column<std::uint32_t> kInodeKey{4};
inline constexpr Column<PictureRow> kPictureOfFile{5};
/// From here on, a cell for each picture.
inline constexpr Column<PictureRecord> kPicture{6};
inline constexpr Column<std::uint32_t> kContentKey{7};

inline constexpr std::size_t kFixed = 8;

}  // namespace column

/// The bytes in use of each column, wherever they are held.
struct Table {
  template <typename Cell>
  std::span<const Cell> operator[](Column<Cell> column) const {
    const std::string_view held = bytes[column.id];
    return {reinterpret_cast<const Cell*>(held.data()), held.size() / sizeof(Cell)};
  }

  std::vector<std::string_view> bytes;
};

/// The columns of an index that holds some attributes, as one model derives them. Immutable.
class Schema {
 public:
  /// `attributes` start with the standard ones, and must outlive this.
  explicit Schema(const Attributes& attributes = standard_attributes(),
                  std::shared_ptr<const sig::Model> model = sig::Model::built_in());

  const Attributes& attributes() const { return *attributes_; }
  const std::shared_ptr<const sig::Model>& model() const { return model_; }

  AttributeSet all() const { return (1UL << attributes_->size()) - 1; }
  AttributeSet derived() const { return derived_; }
  AttributeSet deferred() const { return deferred_; }
  /// Those that the network makes, and those derived from them.
  AttributeSet of_network() const { return of_network_; }

  /// Empty ones, by id.
  const std::vector<StoredColumn>& columns() const { return columns_; }
  /// An attribute's parts start here, and are followed by a column of their checksums.
  std::size_t first_column(AttributeId id) const { return first_columns_[id]; }
  std::size_t checksum_column(AttributeId id) const { return first_columns_[id + 1] - 1; }

  /// How the journal and the log of imports name an attribute, whatever its place in the table.
  std::uint32_t key(AttributeId id) const { return keys_[id]; }
  std::optional<AttributeId> with_key(std::uint32_t key) const;

  /// `stored` with these columns. An attribute that it lacks, or has in another version, gets empty
  /// ones, which stay so until its first value. Throws DamagedIndex.
  Header conform(Header stored) const;

  /// Makes the derived attributes of `values` from the others.
  void derive(Values& values) const;

 private:
  const Attributes* attributes_;
  std::shared_ptr<const sig::Model> model_;
  std::vector<StoredColumn> columns_;
  /// And one for the end.
  std::vector<std::size_t> first_columns_;
  std::vector<std::uint32_t> keys_;
  AttributeSet derived_;
  AttributeSet deferred_;
  AttributeSet of_network_;
};

}  // namespace akind
