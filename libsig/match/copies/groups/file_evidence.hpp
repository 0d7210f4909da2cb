#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "libsig/match/copies/check/verdict.hpp"
#include "libsig/match/copies/full_size/spectrum.hpp"

namespace sig {

/// What the files of the rows can tell that their signatures cannot. Called from several threads.
struct FileEvidence {
  std::function<bool(Row)> is_readable;
  /// As FullSizeCheck, with the example first.
  std::function<std::optional<Findings>(Row, Row, const Doubt&)> look;
  /// Nothing if the file cannot be read.
  std::function<std::optional<Spectrum>(Row)> spectrum;
  /// In nanoseconds.
  std::function<std::int64_t(Row)> modified;
  /// Merit for what the pixels do not show.
  std::function<float(Row)> favour;
};

}  // namespace sig
