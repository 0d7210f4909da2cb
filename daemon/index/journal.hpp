#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "daemon/index/folder.hpp"

namespace akind {

/// What one commit changes besides adding rows.
struct Changes {
  std::vector<Row> dead;
  /// New rows that have no signature.
  std::vector<Row> blank;
  /// New folders, whose ids follow on from the last, and changed ones.
  std::map<FolderId, Folder> folders;

  bool empty() const { return dead.empty() && blank.empty() && folders.empty(); }

  /// The record to append at `offset` of the journal column.
  std::vector<std::byte> encode(std::uint64_t offset) const;
};

/// What a journal adds up to.
struct Ledger {
  /// Reads the records of `journal` that it has not read yet. Throws DamagedIndex.
  void replay(std::span<const std::byte> journal, std::size_t rows);

  sig::RowSet live;
  /// The live rows that have a signature.
  sig::RowSet searchable;
  /// Shared between commits that change no folder.
  std::shared_ptr<const Folders> folders = std::make_shared<Folders>(1);
  std::size_t journal_read = 0;
};

}  // namespace akind
