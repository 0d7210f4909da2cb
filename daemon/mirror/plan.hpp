#pragma once

#include <optional>
#include <vector>

#include "daemon/query/example.hpp"
#include "daemon/query/order.hpp"

namespace akind {

/// A query for a database, with its examples and words read.
struct ReadQuery {
  /// The wanted ones, and then the unwanted. Their codes are the built-in model's.
  std::vector<Example> examples;
  std::optional<sig::Meaning> words;
  Order order;
};

/// Refuses what `find` would, and what would take too many rows.
ReadQuery read_query(const akin::Find& request, const Context& context);

/// What to ask a database for, so that rank_records() answers as a search of all its rows would.
/// Leaves the plan's `examples` empty.
akin::SearchPlan plan_search(const akin::PlanSearch& request, const ReadQuery& query);

}  // namespace akind
