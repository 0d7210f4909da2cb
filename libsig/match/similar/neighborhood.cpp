#include "libsig/match/similar/neighborhood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sig {
namespace {

/// Each picture is linked to this many of its nearest.
constexpr std::size_t kLinks = 10;

/// No link is stronger than a picture's third strongest. Otherwise one with a copy or a second shot
/// would be tied to that alone, and sink.
constexpr std::size_t kStrongestLink = 2;

/// A link grows e times stronger with each such step of the cosine.
constexpr float kCosineStep = 0.07F;

/// A link that only one end chose counts for this much of one that both did.
constexpr float kOneWayShare = 0.05F;

/// The share of its weight that the query passes on at each step, and how many steps it takes.
constexpr float kOnward = 0.9F;
constexpr int kSteps = 10;

/// How much being reached counts, against being close.
constexpr float kReachWeight = 0.3F;

/// Pictures that the walk hardly reaches are left in the order of their closeness.
constexpr float kLeastReach = 1e-3F;

/// The cosine of each pair of pictures.
class Cosines {
 public:
  explicit Cosines(std::span<const Embedding> pictures)
      : size_(pictures.size()), products_(size_ * size_) {
    for (std::size_t one = 0; one < size_; ++one) {
      dot_products(pictures.front().data(), widened(pictures[one]),
                   std::span(products_).subspan(one * size_, one));
      for (std::size_t other = 0; other < one; ++other) {
        products_[other * size_ + one] = products_[one * size_ + other];
      }
      products_[one * size_ + one] = INT32_MIN;
    }
  }

  std::size_t size() const { return size_; }
  std::int32_t product(std::size_t one, std::size_t other) const {
    return products_[one * size_ + other];
  }
  float operator()(std::size_t one, std::size_t other) const {
    return cosine_of(product(one, other));
  }

 private:
  std::size_t size_;
  std::vector<std::int32_t> products_;
};

/// Nearest first.
using Nearest = std::array<std::size_t, kLinks>;

Nearest nearest_to(std::size_t picture, const Cosines& cosines) {
  Nearest nearest{};
  std::array<std::int32_t, kLinks> products;
  products.fill(INT32_MIN);
  for (std::size_t other = 0; other < cosines.size(); ++other) {
    const std::int32_t product = cosines.product(picture, other);
    if (product <= products.back()) {
      continue;
    }
    std::size_t at = kLinks - 1;
    for (; at > 0 && products[at - 1] < product; --at) {
      products[at] = products[at - 1];
      nearest[at] = nearest[at - 1];
    }
    products[at] = product;
    nearest[at] = other;
  }
  return nearest;
}

struct Link {
  std::size_t one;
  std::size_t other;
  float weight;
};

std::vector<Link> link_nearest(const Cosines& cosines) {
  std::vector<Nearest> nearest(cosines.size());
  for (std::size_t picture = 0; picture < nearest.size(); ++picture) {
    nearest[picture] = nearest_to(picture, cosines);
  }
  const auto cap = [&](std::size_t picture) {
    return cosines(picture, nearest[picture][kStrongestLink]);
  };

  // Rank by rank, so that links in a row seldom share an end, and need not wait for each other.
  std::vector<Link> links;
  links.reserve(kLinks * nearest.size());
  for (std::size_t rank = 0; rank < kLinks; ++rank) {
    for (std::size_t one = 0; one < nearest.size(); ++one) {
      const std::size_t other = nearest[one][rank];
      const bool mutual = std::ranges::count(nearest[other], one) != 0;
      if (mutual && other < one) {
        continue;
      }
      const float cosine = std::min(cosines(one, other), std::max(cap(one), cap(other)));
      links.push_back({one, other, std::exp(cosine / kCosineStep) * (mutual ? 1 : kOneWayShare)});
    }
  }
  return links;
}

/// How much of a weight put on the first picture spreads to each, as in manifold ranking.
std::vector<float> spread_from_first(std::vector<Link> links, std::size_t pictures) {
  std::vector<float> degrees(pictures);
  for (const Link& link : links) {
    degrees[link.one] += link.weight;
    degrees[link.other] += link.weight;
  }
  for (Link& link : links) {
    link.weight *= kOnward / std::sqrt(degrees[link.one] * degrees[link.other]);
  }

  std::vector<float> reach(pictures);
  reach[0] = 1;
  for (int step = 0; step < kSteps; ++step) {
    std::vector<float> next(pictures);
    next[0] = 1;
    for (const Link& link : links) {
      next[link.one] += link.weight * reach[link.other];
      next[link.other] += link.weight * reach[link.one];
    }
    reach.swap(next);
  }
  return reach;
}

}  // namespace

std::vector<std::size_t> order_by_neighborhood(const Embedding& query,
                                               std::span<const Embedding> candidates) {
  std::vector<std::size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  // Among so few, nearly everything would be linked to everything.
  if (candidates.size() < 2 * kLinks) {
    return order;
  }

  std::vector<Embedding> pictures{query};
  pictures.insert(pictures.end(), candidates.begin(), candidates.end());
  const Cosines cosines(pictures);
  const std::vector<float> reach = spread_from_first(link_nearest(cosines), pictures.size());

  // Closeness grows without bound as the cosine nears 1, so nothing overtakes a near copy.
  std::vector<float> merits;
  for (std::size_t picture = 1; picture < pictures.size(); ++picture) {
    const float closeness = -std::log(1.001F - cosines(0, picture));
    merits.push_back(closeness + kReachWeight * std::log(reach[picture] + kLeastReach));
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return merits[at]; });
  return order;
}

}  // namespace sig
