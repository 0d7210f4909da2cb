#pragma once

#include <array>

#include "libsig/match/copies/full_size/residual.hpp"

namespace sig::copies {

/// The pixels around a change.
struct Outline {
  int length = 0;
  /// Those that are an edge in the example, and in the other picture.
  std::array<int, 2> edges{};
};

/// Border ownership. What is laid over a picture, or enters a view, brings its own outline, and the
/// picture without it runs smoothly on across that.
Outline outline_of(const Mismatch& change, const Registration& registration,
                   const Residual& residual);

}  // namespace sig::copies
