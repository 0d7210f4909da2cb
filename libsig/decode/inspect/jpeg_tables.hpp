#pragma once

#include <array>
#include <cstdint>

#include "libsig/decode/inspect/reader.hpp"

namespace sig::inspection {

/// What a JPEG's tables give away. It is given the content of their segments, in order.
class JpegTables {
 public:
  void read_quantizers(Fields tables);
  void read_codes(Fields tables);

  /// Whether the quantisers are those that libjpeg makes for some quality.
  bool are_standard() const { return standard_tables_ > 0 && standard_tables_ == tables_; }

  /// Whether zeros in the scan of this `header` would give every term of a block one value, which
  /// no picture does.
  bool rules_out_zeros(Fields header) const;

 private:
  std::uint64_t tables_ = 0;
  std::uint64_t standard_tables_ = 0;
  /// For each table of AC codes.
  std::array<bool, 16> zeros_are_terms_{};
};

}  // namespace sig::inspection
