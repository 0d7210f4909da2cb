#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/signature.hpp"

namespace akind {

/// A picture that answers a query. Which files hold it is for the caller to say.
struct Candidate {
  PictureRow picture = 0;
  akin::Relation relation = akin::Relation::kSimilar;
  float score = 0;
  std::vector<std::string> differences;
};

struct Query {
  /// They must be made for the snapshot that is searched. `like` must not be empty.
  std::span<const Signature> like;
  std::span<const Signature> unlike;
  /// Nothing for the best ranking: identical pictures, then copies, then look-alikes.
  std::optional<sig::Ranking> ranking;
  /// Checks one of `like`, by its position, against a picture at full size. Without it, their
  /// thumbnails decide.
  std::function<std::optional<sig::Findings>(std::size_t, PictureRow, const sig::Doubt&)> check{};
};

/// Nothing for "", "default" and "best". Refuses what does not parse.
std::optional<sig::Ranking> parse_ranking(const std::string& text);

/// The first `count` pictures of `among` for a query. All of those must have signatures.
std::vector<Candidate> find_candidates(const Snapshot& snapshot, const Query& query,
                                       std::size_t count, sig::RowSet among);

/// The order that find_candidates() gives by a ranking, without saying what each picture is.
std::vector<sig::Ranked> rank_by_codes(const Snapshot& snapshot, const Query& query,
                                       std::size_t count, const sig::RowSet& among);

}  // namespace akind
