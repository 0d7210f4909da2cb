#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/catalog/schema.hpp"

namespace akin::catalog {

using Ids = std::vector<std::uint64_t>;

/// The statements that narrow a catalogue down to the rows that are worth ranking. Call them within
/// one transaction. Each keeps to the files that pass the query's filters.
class Narrowing {
 public:
  /// With `hosts`, only the files of those pass.
  Narrowing(Database& database, const Partitions& partitions, const Find& query,
            const SearchPlan& plan, const std::optional<Ids>& hosts);

  /// Up to `most` files with the bytes of one of `examples`.
  Ids identical(std::span<const Record> examples, std::size_t most);

  /// The `most` files whose keypoints fit the probes best.
  Ids likely_copies(std::span<const KeyProbe> probes, std::size_t most);

  Ids nearest(const Shortlist& shortlist);

  /// How many files have no vector of meaning.
  std::uint64_t uncovered();

 private:
  void require(const std::string& condition);
  void require_folders(const std::vector<Path>& folders);
  /// With `only_near`, it takes half the time, and may give too few.
  Ids nearest_by_codes(const Shortlist& shortlist, bool only_near);
  Ids nearest_by_vector(const Shortlist& shortlist, const Ids& among);
  /// For a statement that an index should answer, whatever the table's statistics say.
  Result look_up(const std::string& statement, const Parameters& parameters);

  Database& database_;
  const Partitions& partitions_;
  /// Of akin.files, each after an AND. A statement's own parameters follow theirs.
  std::string conditions_;
  Parameters parameters_;
};

/// Every name that some file's camera has.
std::vector<std::string> list_cameras(Database& database, const Partitions& partitions);

}  // namespace akin::catalog
