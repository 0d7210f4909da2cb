#include "libsig/match/copies/search/find_copies.hpp"

#include <algorithm>

#include "libsig/match/copies/check/check.hpp"
#include "libsig/match/copies/search/cutouts.hpp"
#include "libsig/match/copies/search/search.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {
namespace {

// Small enough that the threads end together, even if one of them is held up.
constexpr std::size_t kRowsAShare = 512 * RowSet::kWordBits;
// Up to this many rows, a further scan takes about as long as describing the example for it.
constexpr std::size_t kMostRowsToRescan = 32'768;

std::vector<copies::KeyHit> scan_in_shares(const CopyColumns& columns, const copies::Probes& probes,
                                           const RowSet& among) {
  const ThreadPool pool = ThreadPool::for_rows(among.count(), kRowsWorthAThread);
  if (pool.threads == 1) {
    return scan_keys(columns.keys, probes, among);
  }

  std::vector<std::vector<copies::KeyHit>> shares((among.rows() + kRowsAShare - 1) / kRowsAShare);
  pool.for_each(shares.size(), [&](std::size_t share) {
    shares[share] =
        scan_keys(columns.keys, probes, among, share * kRowsAShare, (share + 1) * kRowsAShare);
  });
  std::vector<copies::KeyHit> hits;
  for (const auto& share : shares) {
    hits.insert(hits.end(), share.begin(), share.end());
  }
  return hits;
}

std::vector<copies::KeyHit> hits_for(const copies::CopyQuery& query, const CopyColumns& columns,
                                     const RowSet& among) {
  std::vector<copies::KeyHit> hits = scan_in_shares(columns, query.probes(), among);
  if (among.count() <= kMostRowsToRescan) {
    add_stretched_hits(hits, query, [&](copies::Aspect aspect) {
      auto more = scan_keys(columns.keys, query.described_as(aspect).probes, among);
      std::erase_if(more, [&](const copies::KeyHit& hit) {
        return copies::aspect_of(columns.sketches[hit.row].size) != aspect;
      });
      return more;
    });
  }
  return hits;
}

}  // namespace

CopySignature CopyColumns::at(Row row) const {
  CopySignature signature{{}, sketches[row], thumbnails[row]};
  std::ranges::transform(keys, signature.keys.begin(), [&](auto column) { return column[row]; });
  return signature;
}

std::optional<CopyVerdict> check_copy(const CopySignature& example, const CopySignature& other) {
  const copies::CopyQuery query(example.sketch, example.thumbnail);
  if (auto verdict = copies::check_across_grounds(query, other.sketch, other.thumbnail)) {
    return verdict;
  }
  const auto to_other = copies::place(query, other.sketch, other.thumbnail);
  if (!to_other) {
    return std::nullopt;
  }
  auto verdict = copies::check({example.sketch, example.thumbnail}, {other.sketch, other.thumbnail},
                               *to_other);
  return verdict && !verdict->is_near_miss ? verdict : std::nullopt;
}

std::vector<Copy> find_copies(const CopyColumns& columns, const CopySignature& example,
                              std::size_t count, const RowSet& among, const IsWanted& is_wanted) {
  // Copies come nearly in order of score. A few more than asked for settle the order at the end.
  constexpr std::size_t kSpareCopies = 4;
  std::vector<Copy> found;
  const auto keep = [&](Copy copy) {
    found.push_back(std::move(copy));
    return found.size() <= kSpareCopies || found.size() - kSpareCopies < count;
  };

  const copies::CopyQuery query(example.sketch, example.thumbnail);
  copies::follow_up(hits_for(query, columns, among), {columns, query, is_wanted, keep});

  std::ranges::stable_sort(found, std::greater{},
                           [](const Copy& copy) { return copy.verdict.score; });
  found.resize(std::min(found.size(), count));
  return found;
}

}  // namespace sig
