#pragma once

#include <array>
#include <cstdint>

#include "libsig/codes/projection.hpp"
#include "libsig/meaning/embedding.hpp"

/// How the network's vector of a picture is stored and coded.
namespace sig {

/// At unit length; all zeros if it has no finite length.
Meaning normalized(Meaning vector);

/// The network's vector, standardised: each dimension less its mean over pictures, and divided by
/// its deviation. A few dimensions vary far more than the rest, and say little of what is shown.
/// Any bit pattern is safe to use.
struct MeaningVector {
  static MeaningVector of(const Meaning& picture);

  /// Of unit length.
  Meaning direction() const;
  /// The factor that brings `elements` to unit length.
  float unit() const;
  /// The length that the standardised vector had, which is about 1 for a typical picture.
  float length() const { return static_cast<float>(length_in_steps) / kStepsInOne; }

  static constexpr float kStepsInOne = 65536;

  std::array<std::int8_t, kMeaningDimensions> elements{};
  std::uint32_t sum_of_squares = 0;
  std::uint32_t length_in_steps = 0;
};

/// A vector as dot_products() takes it.
struct WideMeaning {
  explicit WideMeaning(const Meaning& vector);
  explicit WideMeaning(const MeaningVector& vector);

  float cosine(const MeaningVector& other) const;

  std::array<std::int16_t, kMeaningDimensions> elements{};
  /// The factor that brings `elements` to unit length.
  float unit = 0;
};

/// What training adds to the measure of meaning. All zeros in the default model.
struct MeaningMetric {
  static constexpr std::size_t kAxes = 32;

  /// From a unit vector to further dimensions, in which the labels lie apart.
  Projection<kMeaningDimensions, kAxes> label_axes{};
  /// How much of the default ranking goes by look alone.
  float look_share = 0;
};

/// Where a picture lies on the label axes.
struct LabelCoordinates {
  LabelCoordinates() = default;
  LabelCoordinates(const Meaning& direction, const MeaningMetric& metric);

  float dot(const LabelCoordinates& other) const;

  /// Coordinates seldom pass 1, and are cut off at 2.
  static constexpr float kStepsInOne = 64;

  std::array<std::int8_t, MeaningMetric::kAxes> steps{};
};

/// What is derived from a MeaningVector. Any bit pattern is safe to use.
struct MeaningCodes {
  static constexpr std::size_t kCoarseWords = 4;
  static constexpr std::size_t kFineWords = kMeaningDimensions / 64;
  using Fine = std::array<std::uint64_t, kFineWords>;

  /// `metric` is null for the default model.
  static MeaningCodes of(const MeaningVector& vector, const MeaningMetric* metric);

  /// Signs in the subspace in which pictures differ most.
  std::array<std::uint64_t, kCoarseWords> coarse{};
  /// The signs of the vector's own dimensions.
  Fine fine{};
  LabelCoordinates labels;
};

/// What was fitted to the network's vectors of training pictures, as the binary holds it.
struct MeaningSpace {
  static const MeaningSpace& built_in();

  /// Of `mean` and `deviation`, which stored vectors depend on, and of all that codes depend on.
  std::uint32_t vector_version;
  std::uint32_t codes_version;
  Meaning mean;
  /// Scaled so that a typical picture, once standardised, has unit length.
  Meaning deviation;
  /// Over texts. It stands for what any text has in common with some pictures.
  Meaning text_mean;
  /// From a standardised vector. The signs of its outputs make the coarse code.
  Projection<kMeaningDimensions, 64 * MeaningCodes::kCoarseWords> coarse;
};

}  // namespace sig
