#pragma once

#include "libsig/decode/inspect/inspection.hpp"

namespace sig::inspection {

/// What a walk over a JPEG's markers saw of its scans.
struct JpegScans {
  int count = 0;
  /// Where the last one's data ends.
  std::uint64_t end = 0;
  /// The longest run is of any scan, and the trailing one of the last.
  ZeroRuns zeros;
  /// Whether a run is within a scan whose codes rule that out.
  bool has_impossible_zeros = false;
  bool has_end_marker = false;
};

/// Neither a missing end marker nor zeros prove damage: with its own Huffman tables, a plain area
/// is all zeros. So where there is either, libjpeg has to find just as much data as it needs.
Damage damage_in_scans(Source& source, const JpegScans& scans);

}  // namespace sig::inspection
