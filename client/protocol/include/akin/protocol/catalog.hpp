#pragma once

#include "akin/protocol/records.hpp"
#include "akin/protocol/search.hpp"

#pragma GCC visibility push(default)

/// A search among records that a database holds. The daemon says which rows to fetch, and then
/// ranks those. Both steps use the built-in model, so that all machines agree.
namespace akin {

/// The Hamming distance from `bits` to one of a row's codes, times `weight`.
struct CodeDistance {
  /// "color", "texture", "shape" or "hash"; or "look" or "meaning" for the signs of that vector.
  std::string code;
  /// A '0' or a '1' for each, from the first dimension or the highest bit on.
  std::string bits;
  std::uint32_t weight = 1;
  /// Distances of one level are added. Each level breaks the ties of the one before.
  std::uint32_t level = 0;
  AKIN_FIELDS(code, bits, weight, level);
};

/// The `scanned` rows that are nearest by `distances`, and of those the `kept` nearest by vector.
struct Shortlist {
  std::vector<CodeDistance> distances;
  std::uint32_t scanned = 0;
  /// "look" or "meaning"; empty if all are kept.
  std::string vector = {};
  std::vector<float> direction = {};
  /// Whether the greatest dot product is nearest, and not the greatest cosine.
  bool by_product = false;
  std::uint32_t kept = 0;
  /// Whether it is only of the rows that have no vector of meaning.
  bool uncovered = false;
  AKIN_FIELDS(distances, scanned, vector, direction, by_product, kept, uncovered);
};

/// A copy is likely to have a key that differs from `key` only in a few of the `loose` bits.
struct KeyProbe {
  std::uint64_t key = 0;
  std::uint64_t loose = 0;
  AKIN_FIELDS(key, loose);
};

struct SearchPlan {
  /// As in a ChangesSummary. Rows of another space cannot be ranked.
  std::string space;
  /// The query's examples and then its `unlike`, and the network's vector of its words.
  std::vector<Record> examples;
  std::vector<float> words;
  std::vector<Shortlist> shortlists;
  /// Empty unless identical files and copies come first.
  std::vector<KeyProbe> probes;
  /// Those of the request's that pass the query's filter.
  std::vector<std::string> cameras;
  AKIN_FIELDS(space, examples, words, shortlists, probes, cameras);
};

struct PlanSearch {
  static constexpr const char* kOp = "plan-search";
  using Result = SearchPlan;

  Find query;
  /// The names of cameras that the database has.
  std::vector<std::string> cameras = {};
  AKIN_FIELDS(query, cameras);
};

struct HostedRecord {
  std::string host;
  Record record;
  AKIN_FIELDS(host, record);
};

/// Answers a query from `rows` alone. They have passed its filters, but for `min_score`.
struct RankRecords {
  static constexpr const char* kOp = "rank-records";
  /// The stored thumbnail of each match, in order, if asked for.
  using Item = Preview;
  using Result = Answer;

  Find query;
  /// These two from the SearchPlan, so that nothing is decoded twice.
  std::vector<Record> examples;
  std::vector<float> words;
  std::vector<HostedRecord> rows;
  /// This machine, on which an example is not its own match.
  std::string host = {};
  bool thumbnails = false;
  AKIN_FIELDS(query, examples, words, rows, host, thumbnails);
};

}  // namespace akin

#pragma GCC visibility pop
