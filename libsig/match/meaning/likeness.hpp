#pragma once

#include <cstdint>
#include <span>

#include "libsig/codes/meaning.hpp"
#include "libsig/codes/model.hpp"

namespace sig {

/// Whether pictures are compared by what they show alone, or by their look as well.
enum class Blend : std::uint8_t { kMeaningAlone, kWithLook };

/// What the measure needs of one picture. It refers to its parts.
struct MeaningAndLook {
  const MeaningVector& vector;
  const LabelCoordinates& labels;
  const Embedding& look;
};

/// Measures how like one picture, or one mix of pictures, others are.
class Likeness {
 public:
  /// `direction` need not have unit length. `metric` is null for the default model.
  Likeness(const Meaning& direction, const Embedding& look, const MeaningMetric* metric,
           Blend blend);
  /// For a picture as it is stored, which gives the same measure whichever of two comes first.
  Likeness(const MeaningAndLook& picture, const MeaningMetric* metric, Blend blend);

  /// From -1 to 1, on the scale of a cosine.
  float operator()(const MeaningAndLook& other) const;

 private:
  WideMeaning meaning_;
  LabelCoordinates labels_;
  std::array<std::int16_t, kDimensions> look_;
  const MeaningMetric* metric_;
  Blend blend_;
};

}  // namespace sig
