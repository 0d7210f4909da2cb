#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "daemon/index/batch.hpp"
#include "daemon/index/header.hpp"
#include "daemon/index/journal.hpp"
#include "daemon/index/mapping.hpp"
#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/hamming/ranking.hpp"
#include "libsig/match/similar/look_alikes.hpp"

namespace akind {

/// The index as it stood at one commit. Immutable, so any thread may read it; its mapping lives
/// until the last holder lets go. What checks a seal throws DamagedIndex when it is broken.
class Snapshot {
 public:
  /// Reads the journal and no rows. `previous` is an earlier commit to the same file, if any.
  Snapshot(const FileDescriptor& file, const Header& header, const Snapshot* previous);

  const Header& header() const { return header_; }
  std::size_t rows() const { return table_.rows(); }
  const sig::RowSet& live() const { return ledger_.live; }
  /// The live rows that have a signature.
  const sig::RowSet& searchable() const { return ledger_.searchable; }
  const std::shared_ptr<const Folders>& folders() const { return ledger_.folders; }

  /// Equal for snapshots whose row numbers mean the same, and different after a rewrite.
  std::uint64_t generation() const { return generation_; }

  /// The cells, dead rows included, unchecked.
  const Table& table() const { return table_; }
  const Facts& facts(Row row) const { return table_[column::kFacts][row]; }
  sig::ShortCodeColumns short_codes() const;
  sig::CodeColumns codes() const;
  sig::CopyColumns copies() const;

  /// Checks the seal of the row's facts.
  std::string path(Row row) const;
  /// Checks every seal of the row.
  Entry entry(Row row) const;
  void verify(Row row) const;
  void verify(Row row, Part part) const;

  /// The rows, dead ones included, whose cell in a column of keys is `key`.
  std::vector<Row> rows_with(Column<std::uint32_t> keys, std::uint32_t key, std::size_t from = 0,
                             std::size_t end = SIZE_MAX) const;

  Batch next_batch() const { return {rows(), table_[column::kText].size()}; }

 private:
  Header header_;
  std::shared_ptr<const Mapping> mapping_;
  Table table_;
  Ledger ledger_;
  std::uint64_t generation_;
};

}  // namespace akind
