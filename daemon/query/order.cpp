#include "daemon/query/order.hpp"

#include <boost/algorithm/string.hpp>

#include "daemon/query/meaning.hpp"

namespace akind {

Order parse_order(const std::string& text) {
  const std::string name = boost::to_lower_copy(boost::trim_copy(text));
  if (text.empty() || name == "default" || name == "best") {
    return {};
  }
  if (name == "look" || name == "meaning") {
    return {name == "look" ? Basis::kLook : Basis::kMeaning};
  }
  auto ranking = sig::Ranking::parse(text);
  if (!ranking) {
    throw akin::Error(akin::ErrorCode::kBadRanking,
                      ranking.error() + "; or it is look or meaning, alone");
  }
  return {Basis::kLook, std::move(*ranking)};
}

Order possible_order(Order order, const View& view, std::string_view purpose) {
  if (order.basis == Basis::kMeaning) {
    require_meaning(view, purpose);
  } else if (!view.pack()) {
    order.basis = Basis::kLook;
  }
  return order;
}

}  // namespace akind
