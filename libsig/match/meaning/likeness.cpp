#include "libsig/match/meaning/likeness.hpp"

#include <algorithm>
#include <cmath>

namespace sig {
namespace {

// Unrelated pictures often look a little alike, so a cosine of looks below this says nothing.
constexpr float kTellingLook = 0.5F;

// Pictures that look just the same are brought this much of the way to a likeness of 1.
constexpr float kLookWeight = 0.75F;

}  // namespace

Likeness::Likeness(const Meaning& direction, const Embedding& look, const MeaningMetric* metric,
                   Blend blend)
    : meaning_(direction),
      labels_(metric != nullptr ? LabelCoordinates(direction, *metric) : LabelCoordinates()),
      look_(widened(look)),
      metric_(metric),
      blend_(blend) {}

Likeness::Likeness(const MeaningAndLook& picture, const MeaningMetric* metric, Blend blend)
    : meaning_(picture.vector),
      labels_(picture.labels),
      look_(widened(picture.look)),
      metric_(metric),
      blend_(blend) {}

float Likeness::operator()(const MeaningAndLook& other) const {
  float cosine = meaning_.cosine(other.vector);
  if (metric_ != nullptr) {
    cosine = (cosine + labels_.dot(other.labels)) /
             std::sqrt((1 + labels_.dot(labels_)) * (1 + other.labels.dot(other.labels)));
  }
  if (blend_ == Blend::kWithLook) {
    std::int32_t product = 0;
    dot_products(other.look.data(), look_, {&product, 1});
    const float look = cosine_of(product);
    cosine += (1 - cosine) * kLookWeight * std::max(0.0F, look - kTellingLook) / (1 - kTellingLook);
    cosine = metric_ != nullptr ? std::lerp(cosine, look, metric_->look_share) : cosine;
  }
  return std::clamp(cosine, -1.0F, 1.0F);
}

}  // namespace sig
