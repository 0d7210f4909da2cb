#pragma once

#include <hwy/targets.h>

#include "tests/unit/catch.hpp"

/// Runs `check` with each kind of vector code that this processor has, and with none.
template <typename Check>
void on_every_target(const Check& check) {
  // Only some files are compiled for the widest, so it is not among those below.
  check();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    CAPTURE(hwy::TargetName(target));
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}
