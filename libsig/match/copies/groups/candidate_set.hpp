#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "libsig/match/copies/search/search.hpp"

namespace sig::copies {

/// Some rows of a collection in a chosen order, with their keys gathered so that a scan reads no
/// others. A place is a position in that order.
class CandidateSet {
 public:
  /// `rows[place]` is the row at each place. Only `members`, which rise, can be found.
  CandidateSet(const CopyColumns& columns, std::span<const Row> rows,
               std::vector<std::uint32_t> members);

  std::span<const std::uint32_t> members() const { return members_; }

  /// Searches for copies of the picture at `place`, in the members from `first` on whose positions
  /// in members() are in `among`. The callbacks are as Search has them, but with places for rows.
  /// Near misses are found too. The further scan for stretched copies ignores `first`, and is kept
  /// to the positions in `stretched`, if that is given.
  void search(std::uint32_t place, std::uint32_t first, const RowSet& among,
              const std::function<bool(std::uint32_t)>& is_wanted,
              const std::function<bool(Copy)>& found, const RowSet* stretched = nullptr) const;

 private:
  /// Adds the members from `first` on that may be `example` with other margins.
  void add_retrimmed(const CopySketch& example, Row first, const RowSet& among,
                     std::vector<KeyHit>& hits) const;

  const CopyColumns& columns_;
  std::span<const Row> rows_;
  std::vector<std::uint32_t> members_;
  std::array<std::vector<std::uint64_t>, kCopyKeyWords> keys_;
  /// By Aspect, the positions in `members_` of those that have it.
  std::vector<RowSet> with_aspect_;
  /// The members that have a bar above a plain background, by where their content ends below.
  std::multimap<int, Row> barred_;
};

}  // namespace sig::copies
