#include "libsig/codes/meaning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libsig/codes/built_in.hpp"
#include "libsig/codes/model.hpp"

namespace sig {
namespace {

// The sum of kMeaningDimensions products with a byte then fits 32 bits.
constexpr float kLargestWideElement = 8191;

float squares_of(const Meaning& vector) {
  return std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0F);
}

/// Scales `vector` so that its largest element is `largest`, and rounds it. Gives the sum of the
/// squares, which is zero if the vector has no finite length.
template <typename Element>
double round_to(const Meaning& vector, float largest,
                std::array<Element, kMeaningDimensions>& rounded) {
  if (!std::isnormal(squares_of(vector))) {
    return 0;
  }
  const auto [least, most] = std::ranges::minmax(vector);
  const float scale = largest / std::max(-least, most);
  std::int64_t sum = 0;
  for (std::size_t at = 0; at < kMeaningDimensions; ++at) {
    rounded[at] = static_cast<Element>(vector[at] * scale + std::copysign(0.5F, vector[at]));
    sum += rounded[at] * rounded[at];
  }
  return static_cast<double>(sum);
}

float unit_for(double sum_of_squares) {
  return sum_of_squares > 0 ? static_cast<float>(1 / std::sqrt(sum_of_squares)) : 0;
}

}  // namespace

Meaning normalized(Meaning vector) {
  const float squares = squares_of(vector);
  const float unit = std::isnormal(squares) ? unit_for(squares) : 0;
  for (float& element : vector) {
    element = unit > 0 ? element * unit : 0;
  }
  return vector;
}

WideMeaning::WideMeaning(const Meaning& vector)
    : unit(unit_for(round_to(vector, kLargestWideElement, elements))) {}

WideMeaning::WideMeaning(const MeaningVector& vector) : unit(vector.unit()) {
  std::ranges::copy(vector.elements, elements.begin());
}

float WideMeaning::cosine(const MeaningVector& other) const {
  std::int32_t product = 0;
  dot_products(other.elements.data(), elements, {&product, 1});
  return static_cast<float>(product) * (unit * other.unit());
}

MeaningVector MeaningVector::of(const Meaning& picture) {
  const MeaningSpace& space = MeaningSpace::built_in();
  Meaning standard;
  for (std::size_t at = 0; at < kMeaningDimensions; ++at) {
    standard[at] = (picture[at] - space.mean[at]) / space.deviation[at];
  }
  MeaningVector stored;
  stored.sum_of_squares = round_to(standard, INT8_MAX, stored.elements);
  if (stored.sum_of_squares > 0) {
    stored.length_in_steps = std::lround(std::sqrt(squares_of(standard)) * kStepsInOne);
  }
  return stored;
}

float MeaningVector::unit() const {
  return unit_for(sum_of_squares);
}

Meaning MeaningVector::direction() const {
  Meaning vector;
  std::ranges::transform(elements, vector.begin(),
                         [scale = unit()](std::int8_t element) { return element * scale; });
  return vector;
}

LabelCoordinates::LabelCoordinates(const Meaning& direction, const MeaningMetric& metric) {
  const WideMeaning wide(direction);
  std::ranges::transform(metric.label_axes(wide.elements), steps.begin(), [&](float value) {
    return std::lround(std::clamp<float>(value * wide.unit * kStepsInOne, -INT8_MAX, INT8_MAX));
  });
}

float LabelCoordinates::dot(const LabelCoordinates& other) const {
  const int product = std::transform_reduce(steps.begin(), steps.end(), other.steps.begin(), 0);
  return static_cast<float>(product) / (kStepsInOne * kStepsInOne);
}

MeaningCodes MeaningCodes::of(const MeaningVector& vector, const MeaningMetric* metric) {
  MeaningCodes codes;
  codes.coarse = signs_of(MeaningSpace::built_in().coarse(WideMeaning(vector).elements));
  codes.fine = signs_of(vector.elements);
  if (metric != nullptr) {
    codes.labels = LabelCoordinates(vector.direction(), *metric);
  }
  return codes;
}

const MeaningSpace& MeaningSpace::built_in() {
  return *reinterpret_cast<const MeaningSpace*>(built_in_meaning_bytes().data());
}

}  // namespace sig
