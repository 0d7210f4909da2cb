#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/catalog/database.hpp"

/// The catalogue's tables, which docs/catalog.md describes.
namespace akin::catalog {

inline constexpr int kSchemaVersion = 1;

/// A row's id is its host's, followed by this many bits of its id in that host's feed.
inline constexpr int kFeedIdBits = 40;

/// Gives each of `servers`, which are postgres_fdw's, one partition. With none, the database holds
/// the only one itself. False if the catalogue was there already. Throws Error.
bool create_catalog(Database& database, const std::vector<std::string>& servers);

/// The tables of a catalogue that is there.
class Partitions {
 public:
  /// Throws Error unless the database has a catalogue of this version.
  explicit Partitions(Database& database);

  int count() const { return count_; }

  /// The UNION ALL of a query for each partition, in which "_#" ends the names of its tables.
  /// postgres_fdw passes the LIMIT and the joins of such a query on, and not those of one that
  /// names the whole table.
  std::string each(const std::string& query) const;

 private:
  int count_ = 0;
};

}  // namespace akin::catalog
