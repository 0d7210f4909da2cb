#include "libsig/match/copies/groups/candidate_set.hpp"

#include <algorithm>

namespace sig::copies {
namespace {

// Compression moves the edge of a picture's content by this many lines.
constexpr int kContentSlack = 1;

bool is_barred(const CopySketch& sketch) {
  const auto [left, top, right, bottom] = sketch.content;
  return sketch.plain != 0 && sketch.framed != 0 && top > 0;
}

}  // namespace

CandidateSet::CandidateSet(const CopyColumns& columns, std::span<const Row> rows,
                           std::vector<std::uint32_t> members)
    : columns_(columns),
      rows_(rows),
      members_(std::move(members)),
      with_aspect_(kAspects, RowSet(members_.size(), false)) {
  for (std::size_t word = 0; word < kCopyKeyWords; ++word) {
    // The scan is quicker over whole blocks.
    keys_[word].resize(members_.size() + RowSet::kWordBits);
    std::ranges::transform(members_, keys_[word].begin(),
                           [&](std::uint32_t place) { return columns.keys[word][rows[place]]; });
  }
  for (Row at = 0; at < members_.size(); ++at) {
    const Aspect aspect = aspect_of(columns.sketches[rows[members_[at]]].size);
    with_aspect_[static_cast<std::size_t>(aspect)].insert(at);
    if (const CopySketch& sketch = columns.sketches[rows[members_[at]]]; is_barred(sketch)) {
      barred_.emplace(sketch.content.back(), at);
    }
  }
}

/// If one line of a title bar is left in a picture's content, its side margins stay in too. Its
/// keypoints are then all other ones, and no scan finds it.
void CandidateSet::add_retrimmed(const CopySketch& example, Row first, const RowSet& among,
                                 std::vector<KeyHit>& hits) const {
  const auto has_margins = [](const CopySketch& sketch) {
    const auto [left, top, right, bottom] = sketch.content;
    return left > 0 || right < kSide;
  };
  const auto scanned = std::ssize(hits);
  const auto [left, top, right, bottom] = example.content;
  for (auto at = barred_.lower_bound(bottom - kContentSlack);
       at != barred_.end() && at->first <= bottom + kContentSlack; ++at) {
    const Row row = at->second;
    if (row < first || !among.contains(row)) {
      continue;
    }
    const CopySketch& other = columns_.sketches[rows_[members_[row]]];
    if (has_margins(other) != has_margins(example) &&
        std::abs(other.content[1] - top) <= kContentSlack) {
      // With several slots, a hit is followed up whatever its keypoint is worth.
      hits.push_back({.row = row, .evidence = 1, .slots = UINT16_MAX, .best = {}});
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

void CandidateSet::search(std::uint32_t place, std::uint32_t first, const RowSet& among,
                          const std::function<bool(std::uint32_t)>& is_wanted,
                          const std::function<bool(Copy)>& found, const RowSet* stretched) const {
  const auto start = static_cast<Row>(std::ranges::lower_bound(members_, first) - members_.begin());
  if (start == members_.size() && stretched != nullptr && stretched->empty()) {
    return;
  }

  KeyColumns keys;
  std::ranges::copy(keys_, keys.begin());
  const CopyQuery example(columns_.sketches[rows_[place]], columns_.thumbnails[rows_[place]]);
  std::vector<KeyHit> hits = scan_keys(keys, example.probes(), among, start);
  add_stretched_hits(hits, example, [&](Aspect aspect) {
    const RowSet& shaped = with_aspect_[static_cast<std::size_t>(aspect)];
    const RowSet wanted = stretched == nullptr ? among & shaped : among & shaped & *stretched;
    return wanted.empty() ? std::vector<KeyHit>()
                          : scan_keys(keys, example.described_as(aspect).probes, wanted);
  });
  if (is_barred(example.sketch)) {
    add_retrimmed(example.sketch, start, among, hits);
  }
  for (KeyHit& hit : hits) {
    hit.row = members_[hit.row];
  }

  follow_up(std::move(hits), {columns_, example, is_wanted, found, rows_, true});
}

}  // namespace sig::copies
