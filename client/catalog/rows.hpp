#pragma once

#include <span>
#include <vector>

#include "client/catalog/hosts.hpp"

/// Records to rows of the tables, and back.
namespace akin::catalog {

struct RowCounts {
  std::uint64_t stored = 0;
  std::uint64_t removed = 0;
};

/// Applies a page of the host's feed. Doing so twice does no harm.
RowCounts apply_changes(Database& database, const Host& host, std::span<const Change> changes);

/// In no order, and only those of `hosts`.
std::vector<HostedRecord> fetch_records(Database& database, const Partitions& partitions,
                                        std::span<const Host> hosts,
                                        std::span<const std::uint64_t> ids);

}  // namespace akin::catalog
