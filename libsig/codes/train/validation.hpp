#pragma once

#include <algorithm>
#include <array>

#include "libsig/codes/train/split.hpp"

namespace sig {

/// Measures models on the pictures of `split` from `first_query` up to `end`, each a query against
/// all the others before `end`.
struct Validation {
  /// The default ranking goes by meaning too, if the split has that and `with_meaning` is set.
  HeldOutPrecision operator()(const Model& model, bool with_meaning = true) const;

  const Split& split;
  std::size_t first_query = 0;
  std::size_t end = 0;
  std::size_t cut_off = 0;
};

/// The first of `choices` that `measure` rates highest.
template <std::size_t kCount>
float first_best(const std::array<float, kCount>& choices, const auto& measure) {
  std::array<double, kCount> ratings{};
  std::ranges::transform(choices, ratings.begin(), measure);
  return choices[std::ranges::max_element(ratings) - ratings.begin()];
}

}  // namespace sig
