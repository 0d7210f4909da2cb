#include "libsig/match/copies/groups/candidate_set.hpp"

#include <algorithm>

namespace sig::copies {

CandidateSet::CandidateSet(const CopyColumns& columns, std::span<const Row> rows)
    : columns_(columns),
      rows_(rows),
      keys_(columns, rows),
      with_aspect_(kAspects, RowSet(rows.size(), false)) {
  for (Row place = 0; place < rows.size(); ++place) {
    const CopySketch& sketch = columns.sketches[rows[place]];
    with_aspect_[static_cast<std::size_t>(aspect_of(sketch.size))].insert(place);
    barred_.add(sketch, place);
  }
}

void CandidateSet::add_retrimmed(const CopySketch& example, const RowSet& among,
                                 std::vector<KeyHit>& hits) const {
  const auto scanned = std::ssize(hits);
  for (const Row place : barred_.retrimmed_from(example)) {
    if (among.contains(place)) {
      // With several slots, a hit is followed up whatever its keypoint is worth.
      hits.push_back({.row = place, .evidence = 1, .slots = UINT16_MAX, .best = {}});
    }
  }
  if (std::ssize(hits) > scanned) {
    std::ranges::stable_sort(hits, {}, &KeyHit::row);
    for (std::size_t at = 1; at < hits.size(); ++at) {
      hits[at - 1].slots |= hits[at].row == hits[at - 1].row ? hits[at].slots : 0;
    }
    const auto have_one_row = [](const KeyHit& a, const KeyHit& b) { return a.row == b.row; };
    hits.erase(std::unique(hits.begin(), hits.end(), have_one_row), hits.end());
  }
}

void CandidateSet::search(Row place, const RowSet& among, const std::function<bool(Row)>& is_wanted,
                          const std::function<bool(Copy)>& found) const {
  if (among.empty()) {
    return;
  }

  const CopyQuery example(columns_.sketches[rows_[place]], columns_.thumbnails[rows_[place]]);
  std::vector<KeyHit> hits = keys_.scan(example.probes(), among);
  add_stretched_hits(hits, example, [&](Aspect aspect) {
    const RowSet wanted = among & with_aspect_[static_cast<std::size_t>(aspect)];
    return wanted.empty() ? std::vector<KeyHit>()
                          : keys_.scan(example.described_as(aspect).probes, wanted);
  });
  add_retrimmed(example.sketch, among, hits);

  follow_up(std::move(hits), {columns_, example, is_wanted, found, rows_, true});
}

}  // namespace sig::copies
