#include "libsig/match/hamming/nearest.hpp"

#include <algorithm>

#include "libsig/match/hamming/scan.hpp"
#include "libsig/match/hamming/shortlist.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {
namespace {

// Below this many rows a share, starting a thread costs too much of what it saves.
constexpr std::size_t kRowsPerThread = 2'000'000;

}  // namespace

std::vector<Neighbor> nearest(const Level& level, std::size_t count, const RowSet& among,
                              Ties ties) {
  if (count == 0) {
    return {};
  }
  const ThreadPool pool = ThreadPool::for_rows(among.rows(), kRowsPerThread);
  std::vector shares(pool.threads, Shortlist(count, level.max_distance(), ties));
  pool.for_each(shares.size(), [&](std::size_t share) {
    const std::size_t blocks = among.words().size();
    scan(level, among, blocks * share / shares.size(), blocks * (share + 1) / shares.size(),
         shares[share]);
  });

  Shortlist& shortlist = shares.front();
  for (const Shortlist& other : std::span(shares).subspan(1)) {
    for (const Neighbor& neighbor : other.sorted()) {
      shortlist.offer(neighbor.row, neighbor.distance);
    }
  }
  return shortlist.sorted();
}

std::vector<Neighbor> nearest(std::span<const std::uint64_t> codes, std::uint64_t query,
                              std::size_t count, const RowSet& among, Ties ties) {
  return nearest(Level{.narrow = {}, .wide = {{codes.data(), query}}}, count, among, ties);
}

}  // namespace sig
