#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/order.hpp"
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
  /// They must be made for the snapshot that is searched. `like` may be empty only with `words`.
  /// By meaning alone, each must have its vector.
  std::span<const Signature> like;
  std::span<const Signature> unlike;
  Order order;
  /// Checks one of `like`, by its position, against a picture at full size. Without it, their
  /// thumbnails decide.
  std::function<std::optional<sig::Findings>(std::size_t, PictureRow, const sig::Doubt&)> check{};
  /// Only by meaning.
  std::optional<sig::Words> words{};
};

/// The first `count` pictures of `among` for a query. All of those must have signatures.
std::vector<Candidate> find_candidates(const Snapshot& snapshot, const Query& query,
                                       std::size_t count, sig::RowSet among);

/// Whether find_candidates() puts identical pictures and copies first.
inline bool puts_copies_first(const Order& order) {
  return !order.ranking && order.basis != Basis::kMeaning;
}

/// The order of the ranking alone, without saying what each picture is.
std::vector<sig::LookAlike> rank_pictures(const Snapshot& snapshot, const Query& query,
                                          std::size_t count, const sig::RowSet& among);

}  // namespace akind
