#include "libsig/match/hamming/nearest.hpp"

#include <algorithm>
#include <future>

#include "libsig/match/hamming/cores.hpp"
#include "libsig/match/hamming/scan.hpp"
#include "libsig/match/hamming/shortlist.hpp"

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
  std::size_t shares = std::max<std::size_t>(1, among.rows() / kRowsPerThread);
  if (shares > 1) {
    shares = std::min<std::size_t>(usable_cores(), shares);
  }
  const auto scan_share = [&](std::size_t share) {
    const std::size_t blocks = among.words().size();
    Shortlist shortlist(count, level.max_distance(), ties);
    scan(level, among, blocks * share / shares, blocks * (share + 1) / shares, shortlist);
    return shortlist;
  };

  std::vector<std::future<Shortlist>> others;
  for (std::size_t share = 1; share < shares; ++share) {
    others.push_back(std::async(std::launch::async, scan_share, share));
  }
  Shortlist shortlist = scan_share(0);
  for (auto& other : others) {
    for (const Neighbor& neighbor : other.get().sorted()) {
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
