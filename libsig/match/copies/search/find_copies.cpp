#include "libsig/match/copies/search/find_copies.hpp"

#include <algorithm>

#include "libsig/match/copies/check/check.hpp"
#include "libsig/match/copies/search/cutouts.hpp"
#include "libsig/match/copies/search/gathered_keys.hpp"
#include "libsig/match/copies/search/key_table.hpp"
#include "libsig/match/copies/search/search.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {
namespace {

// Small enough that the threads end together, even if one of them is held up.
constexpr std::size_t kRowsAShare = 512 * RowSet::kWordBits;
// Up to this many rows, a further scan takes about as long as describing the example for it.
constexpr std::size_t kMostRowsToRescan = 32'768;
// A look-up takes as long as a scan of this many rows, or of one in so many of its table's.
constexpr std::size_t kRowsWorthALookUp = 8192;
constexpr std::size_t kTableRowsPerScanned = 32;
// A code that a look-up finds takes as long as a scan of this many rows.
constexpr std::size_t kScannedPerFound = 8;
// Up to this many rows are dealt with as a list, unless more than so many lie side by side.
constexpr std::size_t kMostGathered = 16'384;
constexpr std::size_t kMostGatheredWholeWords = 8;

/// `rows` is about how many of `among` there are from `first` on.
std::vector<copies::KeyHit> scan_in_shares(const CopyColumns& columns, const copies::Probes& probes,
                                           const RowSet& among, Row first, std::size_t rows) {
  const ThreadPool pool = ThreadPool::for_rows(rows, kRowsWorthAThread);
  if (pool.threads == 1) {
    return scan_keys(columns.keys, probes, among, first);
  }

  std::vector<std::vector<copies::KeyHit>> shares((among.rows() + kRowsAShare - 1) / kRowsAShare);
  pool.for_each(shares.size(), [&](std::size_t share) {
    shares[share] = scan_keys(columns.keys, probes, among,
                              std::max<Row>(first, share * kRowsAShare), (share + 1) * kRowsAShare);
  });
  std::vector<copies::KeyHit> hits;
  for (const auto& share : shares) {
    hits.insert(hits.end(), share.begin(), share.end());
  }
  return hits;
}

/// The hits among the `count` rows of `among`, by the key table as far as that is quicker.
std::vector<copies::KeyHit> key_hits(const CopyColumns& columns, const copies::Probes& probes,
                                     const RowSet& among, std::size_t count) {
  const copies::KeyTable* table = columns.key_table;
  if (table != nullptr &&
      count >= std::max(kRowsWorthALookUp, table->rows() / kTableRowsPerScanned)) {
    if (auto hits = table->look_up(probes, among, count / kScannedPerFound)) {
      const std::size_t rest = std::min(count, among.rows() - table->rows());
      std::ranges::copy(scan_in_shares(columns, probes, among, table->rows(), rest),
                        std::back_inserter(*hits));
      return std::move(*hits);
    }
  }
  return scan_in_shares(columns, probes, among, 0, count);
}

/// The members of `among`, if they are few or far apart.
std::optional<std::vector<Row>> members_if_few(const RowSet& among) {
  std::vector<Row> rows;
  std::size_t whole_words = 0;
  for (std::size_t at = among.next_word(0); at < among.words().size();
       at = among.next_word(at + 1)) {
    for (std::uint64_t word = among.words()[at]; word != 0; word &= word - 1) {
      rows.push_back(at * RowSet::kWordBits + std::countr_zero(word));
    }
    whole_words += ~among.words()[at] == 0 ? 1 : 0;
    if (rows.size() > kMostGathered || whole_words > kMostGatheredWholeWords) {
      return std::nullopt;
    }
  }
  return rows;
}

/// Rows that lie far apart are read soonest in one go, and scanned side by side.
std::vector<copies::KeyHit> gathered_hits(const CopyColumns& columns, const copies::Probes& probes,
                                          std::span<const Row> rows) {
  std::vector<copies::KeyHit> hits =
      copies::GatheredKeys(columns, rows).scan(probes, RowSet(rows.size(), true));
  for (copies::KeyHit& hit : hits) {
    hit.row = rows[hit.row];
  }
  return hits;
}

std::vector<copies::KeyHit> hits_for(const copies::CopyQuery& query, const CopyColumns& columns,
                                     const RowSet& among) {
  const std::optional<std::vector<Row>> few = members_if_few(among);
  const std::size_t count = few ? few->size() : among.count();
  const auto hits_of = [&](const copies::Probes& probes) {
    return few ? gathered_hits(columns, probes, *few) : key_hits(columns, probes, among, count);
  };
  std::vector<copies::KeyHit> hits = hits_of(query.probes());
  if (count > kMostRowsToRescan) {
    return hits;
  }

  add_stretched_hits(hits, query, [&](copies::Aspect aspect) {
    const auto has_other_shape = [&](Row row) {
      return copies::aspect_of(columns.sketches[row].size) != aspect;
    };
    // That takes less time than describing the example anew.
    if (few && std::ranges::all_of(*few, has_other_shape)) {
      return std::vector<copies::KeyHit>();
    }
    auto more = hits_of(query.described_as(aspect).probes);
    std::erase_if(more, [&](const copies::KeyHit& hit) { return has_other_shape(hit.row); });
    return more;
  });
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
