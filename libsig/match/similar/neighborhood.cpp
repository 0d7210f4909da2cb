#include "libsig/match/similar/neighborhood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "libsig/image/wide_clones.hpp"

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

/// Below every cosine, so that a picture is not its own neighbour.
constexpr float kToItself = -2;

/// The cosine of each pair of pictures, of which the query is the first.
class Cosines {
 public:
  Cosines(std::span<const LookAlike> matches, const MeasureCosines& measure)
      : size_(matches.size() + 1), cosines_(size_ * size_, kToItself) {
    for (std::size_t one = 1; one < size_; ++one) {
      const std::span<float> own = std::span(cosines_).subspan(one * size_, one);
      own[0] = matches[one - 1].score;
      measure(matches.first(one - 1), matches[one - 1].row, own.subspan(1));
      for (std::size_t other = 0; other < one; ++other) {
        cosines_[other * size_ + one] = own[other];
      }
    }
  }

  std::size_t size() const { return size_; }
  std::span<const float> of(std::size_t one) const {
    return std::span(cosines_).subspan(one * size_, size_);
  }
  float operator()(std::size_t one, std::size_t other) const {
    return cosines_[one * size_ + other];
  }

 private:
  std::size_t size_;
  std::vector<float> cosines_;
};

/// Nearest first.
using Nearest = std::array<std::size_t, kLinks>;

/// The pictures are dealt into so many groups. Whoever is among the nearest is at least as near as
/// the best of the group that comes kLinks-th, which rules out most.
constexpr std::size_t kGroups = 16;

/// How many of `values` come before the one at `at`, from the highest down and equals in order.
/// Counting takes no branch, and a sort of so few would mispredict most of its own.
/// There must be a multiple of kGroups.
std::size_t rank_of(std::span<const float> values, std::size_t at) {
  const float value = values[at];
  int before = 0;
  for (std::size_t first = 0; first < values.size(); first += kGroups) {
    const int place = static_cast<int>(at - first);
#pragma GCC unroll 1
    for (int other = 0; other < int{kGroups}; ++other) {
      const float its = values[first + other];
      before += int{its > value} | (int{its == value} & int{other < place});
    }
  }
  return before;
}

Nearest nearest_to(std::size_t picture, const Cosines& cosines) {
  const std::span<const float> all = cosines.of(picture);
  std::array<float, kGroups> best;
  best.fill(kToItself);
  for (std::size_t first = 0; first + kGroups <= all.size(); first += kGroups) {
#pragma GCC unroll 1
    for (std::size_t group = 0; group < kGroups; ++group) {
      const float cosine = all[first + group];
      const float so_far = best[group];
      best[group] = cosine > so_far ? cosine : so_far;
    }
  }
  std::array<float, kGroups> sorted{};
  for (std::size_t group = 0; group < kGroups; ++group) {
    sorted[rank_of(best, group)] = best[group];
  }

  std::array<float, kNeighborhood + kGroups> near;
  std::array<std::uint8_t, kNeighborhood + 1> places;
  std::size_t count = 0;
  for (std::size_t other = 0; other < all.size(); ++other) {
    near[count] = all[other];
    places[count] = other;
    count += all[other] >= sorted[kLinks - 1] ? 1 : 0;
  }
  std::fill_n(&near[count], kGroups - 1, kToItself);

  const std::span padded = std::span(near).first((count + kGroups - 1) / kGroups * kGroups);
  std::array<std::uint8_t, kNeighborhood + kGroups> ranked{};
  for (std::size_t at = 0; at < count; ++at) {
    ranked[rank_of(padded, at)] = places[at];
  }
  Nearest nearest{};
  std::copy_n(ranked.begin(), kLinks, nearest.begin());
  return nearest;
}

struct Link {
  std::size_t one;
  std::size_t other;
  float weight;
};

SIG_WIDE_CLONES std::vector<Link> link_nearest(const Cosines& cosines) {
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

void reorder_by_neighborhood(std::span<LookAlike> matches, const MeasureCosines& measure) {
  // Among so few, nearly everything would be linked to everything.
  if (matches.size() < 2 * kLinks) {
    return;
  }
  matches = matches.first(std::min(matches.size(), kNeighborhood));
  const Cosines cosines(matches, measure);
  const std::vector<float> reach = spread_from_first(link_nearest(cosines), cosines.size());

  // Closeness grows without bound as the cosine nears 1, so nothing overtakes a near copy.
  using Rated = std::pair<float, LookAlike>;
  std::vector<Rated> rated;
  for (std::size_t picture = 1; const LookAlike& match : matches) {
    const float closeness = -std::log(1.001F - match.score);
    rated.emplace_back(closeness + kReachWeight * std::log(reach[picture++] + kLeastReach), match);
  }
  std::ranges::stable_sort(rated, std::greater(), &Rated::first);
  std::ranges::transform(rated, matches.begin(), &Rated::second);
}

}  // namespace sig
