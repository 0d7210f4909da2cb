#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "libsig/match/copies/search/probes.hpp"

namespace sig::copies {

/// An inverted file over the keys of the first rows of a collection. Each keyed code is filed under
/// its low half and under its high half. A probe takes the half where more of its bits are stable,
/// and opens the 90 or so buckets that the other bits of that half allow.
///
/// It is a view of some parts, which are built one at a time and may lie in a file. Any bytes are
/// safe to use.
class KeyTable {
 public:
  static std::size_t parts_for(std::size_t rows);
  static std::size_t part_bytes(std::size_t rows, std::size_t part);
  static std::vector<std::byte> build_part(const KeyColumns& keys, std::size_t rows,
                                           std::size_t part);

  /// Each of `parts` has part_bytes(), and is aligned for 32-bit words.
  KeyTable(std::size_t rows, std::vector<std::span<const std::byte>> parts)
      : rows_(rows), parts_(std::move(parts)) {}

  std::size_t rows() const { return rows_; }

  /// Exactly what scan_keys() gives for those rows. Nothing if more than `most` codes suit a probe,
  /// as in a crowd of near-equal pictures, for which a scan is quicker.
  std::optional<std::vector<KeyHit>> look_up(const Probes& probes, const RowSet& among,
                                             std::size_t most) const;

 private:
  std::size_t rows_;
  std::vector<std::span<const std::byte>> parts_;
};

}  // namespace sig::copies
