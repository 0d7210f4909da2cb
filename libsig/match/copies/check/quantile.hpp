#pragma once

#include <algorithm>
#include <vector>

namespace sig::copies {

/// The value that a `share`, under one, of `values` lie below. There must be some.
inline float quantile(std::vector<float> values, float share) {
  const auto at = values.begin() + static_cast<int>(share * static_cast<float>(values.size()));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace sig::copies
