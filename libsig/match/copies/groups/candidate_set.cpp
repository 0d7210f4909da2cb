#include "libsig/match/copies/groups/candidate_set.hpp"

#include <algorithm>

namespace sig::copies {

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
  for (KeyHit& hit : hits) {
    hit.row = members_[hit.row];
  }

  follow_up(std::move(hits), {columns_, example, is_wanted, found, rows_, true});
}

}  // namespace sig::copies
