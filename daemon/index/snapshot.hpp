#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/index/batch.hpp"
#include "daemon/index/mapping.hpp"
#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/hamming/ranking.hpp"
#include "libsig/match/meaning/search.hpp"
#include "libsig/match/similar/look_alikes.hpp"

namespace akind {

class Lookups;

/// Completes "is ...", such as "cut short". Empty for kNone.
std::string_view state_of(sig::Damage damage);

/// One member of an attribute, for each picture.
template <Plain Field>
struct FieldColumn {
  Field operator[](PictureRow row) const {
    Field field;
    std::memcpy(&field, cells + row * width + offset, sizeof field);
    return field;
  }

  const char* cells = nullptr;
  std::size_t width = 0;
  std::size_t offset = 0;
};

/// The index as it stood at one commit. Immutable, so any thread may read it; its mapping lives
/// until the last holder lets go. Reads are safe whatever the file holds, and those that are said
/// to verify throw DamagedIndex when a checksum fails.
class Snapshot {
 public:
  /// Tells whether a value is intact, for a file that has checksums of another kind.
  using Verifier = std::function<bool(PictureRow, AttributeId)>;

  /// Reads the journal and no rows. `previous` is an earlier commit to the same file, if any.
  Snapshot(const FileDescriptor& file, Schema schema, Header header,
           const Snapshot* previous = nullptr);
  /// For a file of an earlier format. `verifier` owns what `table` points to.
  Snapshot(Schema schema, Header header, Table table, JournalState state, Verifier verifier);

  const Schema& schema() const { return schema_; }
  const sig::Model& model() const { return *schema_.model(); }
  const Header& header() const { return header_; }
  const std::shared_ptr<const Folders>& folders() const { return state_.folders; }
  /// Equal for snapshots whose row numbers mean the same, and different after a rewrite.
  std::uint64_t generation() const { return generation_; }
  Batch next_batch() const { return {files(), pictures()}; }
  /// Every column, unverified.
  const Table& table() const { return table_; }

  /// Null unless the index is large. Later commits to the same file have them too.
  const Lookups* lookups() const;
  Snapshot with_lookups(std::shared_ptr<const Lookups> lookups) const;

  // The files.

  /// Dead ones included.
  std::size_t files() const { return table_[column::kFile].size(); }
  const sig::RowSet& live() const { return state_.live; }
  /// The live files that could not be read.
  sig::RowSet skipped() const { return state_.skipped & state_.live; }
  const sig::RowSet& twins() const { return state_.twins; }
  /// The live files whose pictures have a signature.
  const sig::RowSet& searchable() const { return searchable_; }

  std::span<const FileRecord> file_column() const { return table_[column::kFile]; }
  std::span<const FolderId> folder_column() const { return table_[column::kFolder]; }
  std::span<const PictureRow> picture_column() const { return table_[column::kPictureOfFile]; }
  std::string_view name(FileRow row) const;
  FileEntry unverified_file(FileRow row) const;
  bool is_intact(FileRow row) const;
  /// These two verify.
  FileEntry file(FileRow row) const;
  std::string path(FileRow row) const;

  /// The newest file of those that `fits`, which is asked only about the ones that may have the
  /// inode of `stamp`, or that have `name` in `folder`. Dead ones are not passed over.
  using Fits = std::function<bool(sig::Row)>;
  std::optional<FileRow> find_file(const Stamp& stamp, const Fits& fits) const;
  std::optional<FileRow> find_file(FolderId folder, std::string_view name, const Fits& fits) const;

  // The pictures.

  /// Those whose files have all died included.
  std::size_t pictures() const { return table_[column::kPicture].size(); }
  sig::RowSet pictures_of(const sig::RowSet& files) const;
  const sig::RowSet& present(AttributeId id) const { return state_.present[id]; }
  const sig::RowSet& current(AttributeId id) const { return state_.current[id]; }
  bool has_signature(PictureRow row) const;
  std::optional<PictureRow> find_picture(const Content& content) const;

  /// The first asks about the picture's own record, the second about a value that it has.
  bool has_intact_record(PictureRow row) const;
  bool is_intact(PictureRow row, AttributeId id) const;

  /// These verify. A value that is asked for by name must be present.
  const PictureRecord& picture(PictureRow row) const;
  const Content& content(PictureRow row) const { return picture(row).content; }
  Values values(PictureRow row, AttributeSet left_out = {}) const;
  void verify(PictureRow row, AttributeId id) const;
  template <typename Value>
  Value get(PictureRow row, Attribute<Value> attribute) const {
    Value value;
    read(row, attribute.id, reinterpret_cast<char*>(&value));
    return value;
  }

  /// All zero while it is not known.
  sig::FileInfo info(PictureRow row) const {
    return present(attribute::kInfo.id).contains(row) ? get(row, attribute::kInfo)
                                                      : sig::FileInfo();
  }
  sig::Damage damage(PictureRow row) const;
  sig::RowSet damaged_pictures() const;

  /// For the scans, unverified. Only the cells of pictures that have a signature mean anything.
  sig::ShortCodeColumns short_codes() const;
  sig::CodeColumns codes() const;
  sig::CopyColumns copies() const;
  /// Only the cells of pictures that have attribute::kMeaningCodes mean anything.
  sig::MeaningColumns meanings() const;

  /// For a scan too. It may be read only for pictures that have the attribute, and the member must
  /// lie within one column.
  template <typename Value, typename Field>
  FieldColumn<Field> field(Attribute<Value> attribute, Field Value::*member) const {
    const Value sample{};
    std::size_t offset = bytes_of(sample.*member).data() - bytes_of(sample).data();
    std::size_t column = schema_.first_column(attribute.id);
    for (; offset >= schema_.columns()[column].width; ++column) {
      offset -= schema_.columns()[column].width;
    }
    return {table_.bytes[column].data(), schema_.columns()[column].width, offset};
  }

 private:
  template <typename Cell>
  std::span<const Cell> part(AttributeId id, std::size_t number) const {
    return table_[Column<Cell>{schema_.first_column(id) + number}];
  }
  std::string_view cell(std::size_t column, PictureRow row) const;
  void read(PictureRow row, AttributeId id, char* value) const;
  sig::RowSet find_searchable() const;

  Schema schema_;
  Header header_;
  std::shared_ptr<const Mapping> mapping_;
  Table table_;
  JournalState state_;
  Verifier verifier_;
  std::uint64_t generation_;
  sig::RowSet searchable_;
  std::shared_ptr<const Lookups> lookups_;
};

}  // namespace akind
