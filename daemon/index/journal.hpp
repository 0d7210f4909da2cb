#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/index/folder.hpp"
#include "daemon/index/schema.hpp"

namespace akind {

/// Says that some pictures in a row now have an attribute, or that its columns start afresh.
struct Fill {
  /// Revisions that no maker has.
  static constexpr std::uint32_t kAbsent = 0;
  static constexpr std::uint32_t kOutdated = ~std::uint32_t{0};

  /// By Schema::key().
  std::uint32_t attribute = 0;
  std::uint32_t revision = kAbsent;
  PictureRow first = 0;
  std::uint32_t count = 0;
};

/// Extends the last of `fills` by one picture, or else adds another.
inline void add_fill(std::vector<Fill>& fills, std::uint32_t attribute, std::uint32_t revision,
                     PictureRow picture) {
  if (fills.empty() || fills.back().attribute != attribute || fills.back().revision != revision ||
      fills.back().first + fills.back().count != picture) {
    fills.push_back({attribute, revision, picture, 0});
  }
  ++fills.back().count;
}

/// What one commit changes besides adding rows: a record of the journal.
struct Changes {
  /// The whole records at the start of `journal`, which lies at `offset` of its column. Format 1
  /// has no twins and no fills. Throws DamagedIndex.
  static std::vector<Changes> decode(std::string_view journal, std::uint64_t offset,
                                     std::uint32_t format = kFormatVersion);
  /// The record to append at `offset` of the journal column.
  std::string encode(std::uint64_t offset) const;

  bool empty() const {
    return dead.empty() && skipped.empty() && folders.empty() && twins.empty() && fills.empty();
  }

  std::vector<FileRow> dead;
  /// New files that have no picture.
  std::vector<FileRow> skipped;
  /// New folders, whose ids follow on from the last, and changed ones.
  std::map<FolderId, Folder> folders;
  /// New files whose picture came with another one.
  std::vector<FileRow> twins;
  /// In the order in which they count.
  std::vector<Fill> fills;
};

/// What a journal adds up to.
struct JournalState {
  /// Takes in the `records` that led to a state with so many rows. Throws DamagedIndex.
  void apply(std::span<const Changes> records, const Schema& schema, std::size_t files,
             std::size_t pictures);

  /// Sets of files.
  sig::RowSet live;
  sig::RowSet skipped;
  sig::RowSet twins;
  /// Sets of pictures, by AttributeId. An outdated value is present, but not current.
  std::vector<sig::RowSet> present;
  std::vector<sig::RowSet> current;
  /// Shared between commits that change no folder.
  std::shared_ptr<const Folders> folders = std::make_shared<Folders>(empty_trees());
};

}  // namespace akind
