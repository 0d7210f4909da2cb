#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "libsig/match/copies/groups/barred_pictures.hpp"
#include "libsig/match/copies/search/gathered_keys.hpp"
#include "libsig/match/copies/search/search.hpp"

namespace sig::copies {

/// Some rows of a collection in a chosen order. A place is a position in that order.
class CandidateSet {
 public:
  CandidateSet(const CopyColumns& columns, std::span<const Row> rows);

  /// Searches the places in `among` for copies of the picture at `place`. The callbacks are as
  /// Search has them, but with places for rows. Near misses are found too.
  void search(Row place, const RowSet& among, const std::function<bool(Row)>& is_wanted,
              const std::function<bool(Copy)>& found) const;

 private:
  /// Adds the places that may be `example` with other margins.
  void add_retrimmed(const CopySketch& example, const RowSet& among,
                     std::vector<KeyHit>& hits) const;

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  GatheredKeys keys_;
  /// By Aspect, the places that have it.
  std::vector<RowSet> with_aspect_;
  BarredPictures barred_;
};

}  // namespace sig::copies
