#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The inner loop of a KeyTable.

namespace sig::copies {

/// One bucket that a probe opens.
struct BucketVisit {
  /// Its entries.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  /// The other half of the probe's code, and the stable bits of that.
  std::uint16_t rest = 0;
  std::uint16_t stable = 0;
  /// The bits in which the bucket differs from the probe's half.
  std::uint16_t flipped = 0;
  std::uint8_t probe = 0;
};

/// An entry that has all the stable bits of a probe, and fewer wrong ones than chance gives.
struct BucketMatch {
  std::uint32_t place = 0;
  std::uint8_t probe = 0;
  std::uint8_t wrong = 0;
};

/// Stops soon after it has more than `most`. It may read 64 bytes of `rests` past a bucket's end.
std::vector<BucketMatch> search_buckets(const std::uint16_t* rests, const std::uint32_t* places,
                                        std::span<const BucketVisit> visits, std::size_t most);

}  // namespace sig::copies
