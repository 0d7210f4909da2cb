#pragma once

#include <functional>
#include <optional>

#include "libsig/match/copies/check/verdict.hpp"

namespace sig {

/// What the files of the rows can tell that their signatures cannot. Called from several threads.
struct FileEvidence {
  std::function<bool(Row)> is_readable;
  /// As FullSizeCheck, with the example first.
  std::function<std::optional<Findings>(Row, Row, const Doubt&)> look;
  /// False for two that are different pictures, however alike they look.
  std::function<bool(Row, Row)> may_be_same = [](Row, Row) { return true; };
};

}  // namespace sig
