#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "libsig/match/copies/check/verdict.hpp"

namespace sig {

/// Tells the frames of a time lapse apart without a look at any pair.
struct Shot {
  /// Whether one camera wrote both in one way, at two times.
  bool is_other_than(const Shot& other) const {
    return writer != 0 && writer == other.writer && second != other.second && data != other.data;
  }

  /// Digests of the camera, the software and the encoding, or zero if there is no capture time; and
  /// of the coded picture, which a corrected clock leaves as it was.
  std::uint32_t writer = 0;
  std::uint32_t data = 0;
  std::uint32_t second = 0;
};

/// What the files of the rows can tell that their signatures cannot. Called from several threads.
struct FileEvidence {
  std::function<bool(Row)> is_readable;
  /// As FullSizeCheck, with the example first.
  std::function<std::optional<Findings>(Row, Row, const Doubt&)> check;
  /// False for two that are different pictures, however alike they look.
  std::function<bool(Row, Row)> may_be_same = [](Row, Row) { return true; };
  std::function<Shot(Row)> shot_of = [](Row) { return Shot{}; };
};

}  // namespace sig
