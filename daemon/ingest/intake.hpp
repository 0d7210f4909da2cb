#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "daemon/ingest/catalog.hpp"
#include "daemon/ingest/decoder_pool.hpp"
#include "daemon/ingest/store.hpp"
#include "daemon/watch/backlog.hpp"

namespace akind {

/// Takes files from the backlog to rows of the catalog, by the cheapest way that is sure: a stamp
/// that it knows, then bytes that it knows, and only then a decode.
class Intake {
 public:
  Intake(const Store& store, const Exclusions& exclusions, Backlog& backlog, unsigned workers)
      : store_(store), exclusions_(exclusions), backlog_(backlog), pool_(workers) {}

  const DecoderPool& pool() const { return pool_; }
  bool wants_more() const;

  void start(Catalog& catalog, std::string path, FileLook look);

  /// Carries on with the files that the decoders are done with.
  void collect(Catalog& catalog);

  /// Drops the files under way, after a failure that may have lost track of some.
  void abandon();

  std::size_t under_way() const { return under_way_.size(); }
  /// Whether a file within `folder` from `epoch` or earlier is under way.
  bool holds(Epoch epoch, std::string_view folder) const;

  /// How many files have become rows, and how many of them had to be decoded.
  std::uint64_t done() const { return done_; }
  std::uint64_t decoded() const { return decoded_; }
  /// Whether a row that a user may be waiting to see has changed since the last call.
  bool take_freshness() { return std::exchange(is_fresh_, false); }

 private:
  /// Where a file's row is or would be.
  struct Slot {
    FolderId folder = 0;
    std::optional<Row> row;
  };

  std::optional<Slot> slot_of(Catalog& catalog, const std::string& path) const;
  bool reuse_by_stamp(Catalog& catalog, const Slot& slot, const OpenFile& file);
  bool put_off(OpenFile& file);
  void try_again(OpenFile& file, Clock::duration delay);
  void carry_on(Catalog& catalog, OpenFile file, const std::optional<Reading>& reading);
  void put(Catalog& catalog, const Slot& slot, const OpenFile& file, Entry entry);
  void skip(Catalog& catalog, const Slot& slot, const OpenFile& file, const Reading& reading);
  void drop(Catalog& catalog, const Slot& slot, const OpenFile& file);

  const Store& store_;
  const Exclusions& exclusions_;
  Backlog& backlog_;
  DecoderPool pool_;
  std::map<std::string, Epoch, std::less<>> under_way_;
  /// Each content being decoded, with the other files that hold it.
  std::map<Content, std::vector<OpenFile>> twins_;
  std::size_t waiting_twins_ = 0;
  /// The contents that failed to decode since the backlog was last empty.
  std::map<Content, Reading> failures_;
  std::uint64_t done_ = 0;
  std::uint64_t decoded_ = 0;
  bool is_fresh_ = false;
};

}  // namespace akind
