#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/copies/search/probes.hpp"

namespace sig::copies {

/// The keys of some rows, side by side, so that a scan reads no others.
class GatheredKeys {
 public:
  GatheredKeys(const CopyColumns& columns, std::span<const Row> rows) {
    for (std::size_t word = 0; word < kCopyKeyWords; ++word) {
      // The scan is quicker over whole blocks.
      words_[word].resize(rows.size() + RowSet::kWordBits);
      std::ranges::transform(rows, words_[word].begin(),
                             [&](Row row) { return columns.keys[word][row]; });
    }
  }

  /// As scan_keys(), with places in those rows for rows.
  std::vector<KeyHit> scan(const Probes& probes, const RowSet& among) const {
    KeyColumns keys;
    std::ranges::copy(words_, keys.begin());
    return scan_keys(keys, probes, among);
  }

 private:
  std::array<std::vector<std::uint64_t>, kCopyKeyWords> words_;
};

}  // namespace sig::copies
