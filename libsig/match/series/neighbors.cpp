#include "libsig/match/series/neighbors.hpp"

#include <algorithm>
#include <bit>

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

}  // namespace

std::vector<Neighbors> nearest_neighbors(std::span<const WideCode> codes,
                                         std::span<const std::uint32_t> classes, std::size_t count,
                                         const ThreadPool& pool) {
  std::vector<Found> found(codes.size() * count);
  const auto best_of = [&](std::size_t place) {
    return std::span(found).subspan(place * count, count);
  };

  std::vector<std::pair<std::uint64_t, std::uint32_t>> order(codes.size());
  for (std::size_t sort = 0; sort < kSorts; ++sort) {
    pool.progress(sort, kSorts);
    for (std::uint32_t place = 0; place < codes.size(); ++place) {
      order[place] = {std::uint64_t{classes[place]} << 32 | sample_of(codes[place], sort), place};
    }
    std::ranges::sort(order);

    for (std::size_t at = 0; at < order.size(); ++at) {
      const std::uint32_t first = order[at].second;
      for (std::size_t next = at + 1; next < std::min(order.size(), at + 1 + kWindow); ++next) {
        if (const std::uint32_t second = order[next].second; classes[first] == classes[second]) {
          const std::uint32_t distance = distance_of(codes[first], codes[second]);
          offer(best_of(first), {distance, second});
          offer(best_of(second), {distance, first});
        }
      }
    }
  }

  std::vector<Neighbors> neighbors(codes.size());
  for (std::size_t place = 0; place < codes.size(); ++place) {
    for (const Found& one : best_of(place)) {
      if (one != Found()) {
        neighbors[place].push_back(one.place);
      }
    }
  }
  return neighbors;
}

}  // namespace sig::series
