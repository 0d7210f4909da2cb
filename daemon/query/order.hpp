#pragma once

#include <optional>
#include <string>

#include "daemon/index/view.hpp"

namespace akind {

/// The best ranking goes by both, as far as meaning is known.
enum class Basis : std::uint8_t { kBest, kLook, kMeaning };

/// What `by` asks for. By look, and in the best ranking, identical pictures and copies come first.
struct Order {
  bool may_use_meaning() const { return basis != Basis::kLook; }

  Basis basis = Basis::kBest;
  /// Only with kLook: the short codes to rank by instead.
  std::optional<sig::Ranking> ranking{};
};

/// Refuses what does not parse.
Order parse_order(const std::string& text);

/// While meaning is off, the best ranking is by look, and one by meaning is refused. `purpose`
/// starts that sentence.
Order possible_order(Order order, const View& view, std::string_view purpose);

}  // namespace akind
