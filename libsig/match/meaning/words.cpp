#include "libsig/match/meaning/words.hpp"

#include <cmath>
#include <numeric>

namespace sig {
namespace {

// The network's cosine that scores Words::kMatch. Nine in ten pictures pass it for the name of what
// they show, and the best of some hundreds of others seldom does.
constexpr float kMatchingCosine = 0.095F;

// The step by which the odds grow e times.
constexpr float kCosineStep = 0.015F;

/// The text, less what all texts have in common, as it weighs a standardised vector's dimensions.
Meaning among_pictures(const Meaning& text) {
  const MeaningSpace& space = MeaningSpace::built_in();
  Meaning weights;
  for (std::size_t at = 0; at < kMeaningDimensions; ++at) {
    weights[at] = (text[at] - space.text_mean[at]) * space.deviation[at];
  }
  return weights;
}

float dot(const Meaning& a, const Meaning& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace

Words::Words(const Meaning& text)
    : direction_(normalized(among_pictures(text))),
      wide_(direction_),
      length_(dot(direction_, among_pictures(text))),
      mean_cosine_(dot(text, MeaningSpace::built_in().mean)) {}

float Words::score(const MeaningVector& picture) const {
  const float cosine = mean_cosine_ + length_ * (wide_.cosine(picture) * picture.length());
  return 1 / (1 + std::exp((kMatchingCosine - cosine) / kCosineStep));
}

}  // namespace sig
