#pragma once

#include <random>
#include <vector>

#include "libsig/match/similar/code_table.hpp"
#include "libsig/match/similar/evaluation.hpp"

namespace sig {

/// Draws descriptors from a seed.
class DescriptorSource {
 public:
  explicit DescriptorSource(unsigned seed) : random_(seed) {}

  /// `center`, with noise `spread` times as long as it.
  Descriptor near(const Descriptor& center, float spread) {
    std::array<float, kDimensions> vector;
    for (std::size_t at = 0; at < kDimensions; ++at) {
      vector[at] = center[at] + spread * (static_cast<int>(random_() % 111) - 55);
    }
    return to_direction(vector);
  }

  Descriptor any() { return near({}, 1); }

  /// `count` descriptors around each of `groups` centres. Row r is in group r % groups.
  std::vector<Descriptor> clusters(std::size_t groups, std::size_t count, float spread) {
    std::vector<Descriptor> centers(groups);
    std::ranges::generate(centers, [&] { return any(); });
    std::vector<Descriptor> all;
    for (std::size_t row = 0; row < groups * count; ++row) {
      all.push_back(near(centers[row % groups], spread));
    }
    return all;
  }

 private:
  std::mt19937 random_;
};

}  // namespace sig
