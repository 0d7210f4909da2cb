#include "libsig/match/series/neighbors.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "libsig/image/wide_clones.hpp"

namespace sig::series {
namespace {

// A pair that differs in an eighth of its bits then meets nineteen times in twenty among a million.
constexpr std::size_t kSorts = 32;
constexpr std::size_t kWindow = 12;
constexpr int kWordBits = 64;

struct Found {
  std::uint32_t distance = UINT32_MAX;
  std::uint32_t place = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): the zero is one that the compiler writes.
  auto operator<=>(const Found&) const = default;
};

/// 32 bits of a code. Each sort takes its own runs of four from each word, so that few are shared.
std::uint32_t sample_of(const WideCode& code, std::size_t sort) {
  constexpr int kRun = 4;
  constexpr std::array kStrides{2, 6, 10, 14, 18, 22, 26, 30};
  std::uint32_t sample = 0;
  for (std::size_t run = 0; run < kStrides.size(); ++run) {
    const int first = static_cast<int>(sort * kStrides[run] + run * run) % kWordBits;
    sample = sample << kRun | (std::rotr(code[(run + sort) % code.size()], first) & 0xF);
  }
  return sample;
}

std::uint32_t distance_of(const WideCode& a, const WideCode& b) {
  std::uint32_t distance = 0;
  for (std::size_t word = 0; word < a.size(); ++word) {
    distance += std::popcount(a[word] ^ b[word]);
  }
  return distance;
}

/// `best` is sorted, and stays so.
void offer(std::span<Found> best, Found found) {
  if (found < best.back() && !std::ranges::binary_search(best, found)) {
    const auto at = std::ranges::upper_bound(best, found);
    std::shift_right(at, best.end(), 1);
    *at = found;
  }
}

/// A code's turn in one sort.
struct Entry {
  std::uint32_t its_class() const { return key >> 32; }

  /// Without a branch, which a sort would mispredict half of the time.
  bool operator<(const Entry& other) const {
    return (int{key < other.key} | (int{key == other.key} & int{place < other.place})) != 0;
  }

  /// Its class, and then its sample.
  std::uint64_t key = 0;
  std::uint32_t place = 0;
};

/// Offers each code those that follow it closely in `order`. `found` has a sorted list for each.
SIG_WIDE_CLONES void compare_in_order(std::span<const Entry> order, std::span<const WideCode> codes,
                                      std::span<Found> found) {
  const std::size_t count = found.size() / codes.size();
  const auto best_of = [&](const Entry& entry) {
    return found.subspan(entry.place * count, count);
  };

  // Side by side, since most pairs need no more than these.
  std::vector<WideCode> sorted(order.size());
  std::vector<std::uint32_t> farthest(order.size());
  for (std::size_t at = 0; at < order.size(); ++at) {
    sorted[at] = codes[order[at].place];
    farthest[at] = best_of(order[at]).back().distance;
  }

  for (std::size_t at = 0; at < order.size(); ++at) {
    const std::size_t end = std::min(order.size(), at + 1 + kWindow);
    for (std::size_t next = at + 1; next < end && order[next].its_class() == order[at].its_class();
         ++next) {
      const std::uint32_t distance = distance_of(sorted[at], sorted[next]);
      if (distance <= std::max(farthest[at], farthest[next])) {
        offer(best_of(order[at]), {distance, order[next].place});
        offer(best_of(order[next]), {distance, order[at].place});
      }
    }
  }
}

}  // namespace

std::vector<Neighbors> nearest_neighbors(std::span<const WideCode> codes,
                                         std::span<const std::uint32_t> classes, std::size_t count,
                                         const ThreadPool& pool) {
  std::vector<Found> found(codes.size() * count);
  std::vector<Entry> order(codes.size());
  for (std::size_t sort = 0; sort < kSorts && !codes.empty(); ++sort) {
    pool.progress(sort, kSorts);
    for (std::uint32_t place = 0; place < codes.size(); ++place) {
      order[place] = {std::uint64_t{classes[place]} << 32 | sample_of(codes[place], sort), place};
    }
    boost::sort::pdqsort_branchless(order.begin(), order.end(), std::less());
    compare_in_order(order, codes, found);
  }

  std::vector<Neighbors> neighbors(codes.size());
  for (std::size_t place = 0; place < codes.size(); ++place) {
    for (const Found& one : std::span(found).subspan(place * count, count)) {
      if (one != Found()) {
        neighbors[place].push_back(one.place);
      }
    }
  }
  return neighbors;
}

}  // namespace sig::series
