#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/ingest/view.hpp"

#include "akin/protocol.hpp"

namespace akind {

struct Hit {
  Row row = 0;
  akin::Relation relation = akin::Relation::kSimilar;
  float score = 0;
  std::vector<std::string> differences;
};

struct Query {
  /// Their codes must be those of the view's model. `like` must not be empty.
  std::span<const Entry> like;
  std::span<const Entry> unlike;
  /// Where the examples lie, by which an imported row is known for one of them.
  std::span<const std::string> paths;
  /// Nothing for the best ranking: identical files, then copies, then look-alikes.
  std::optional<sig::Ranking> ranking;
  /// Takes a full-size check at one of `like`, by its position, and a row. Without it, prints
  /// decide.
  std::function<std::optional<sig::Findings>(std::size_t, Row, const sig::Doubt&)> look{};
};

/// Nothing for "", "default" and "best". Refuses what does not parse.
std::optional<sig::Ranking> parse_ranking(const std::string& text);

/// The first `count` rows of `among` for a query. An example is never one, under any of its names.
std::vector<Hit> search(const View& view, const Query& query, std::size_t count, sig::RowSet among);

}  // namespace akind
