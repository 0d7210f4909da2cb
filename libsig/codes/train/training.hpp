#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

#include "libsig/codes/model.hpp"
#include "libsig/match/similar/evaluation.hpp"

namespace sig {

enum class HashMethod : std::uint8_t { kS3plh, kItq, kLsh };

/// Reads "s3plh", "itq" or "lsh". An empty name gives the best that this build has.
tl::expected<HashMethod, std::string> parse_hash_method(std::string_view name);
std::string_view name_of(HashMethod method);

/// train() samples this many labelled pictures at most, and has no use for more unlabelled ones.
inline constexpr std::size_t kMostTrainingPictures = 20'000;

struct TrainingSet {
  std::span<const Descriptor> labelled;
  /// One for each labelled picture.
  std::span<const LabelSet> labels;
  std::span<const Descriptor> unlabelled;
  /// None, or one for each labelled picture.
  std::span<const MeaningVector> meanings{};
};

/// The share of right matches that the held-out pictures find among all labelled ones.
struct HeldOutPrecision {
  double ranking = 0;
  double hash = 0;
};

struct TrainedModel {
  /// The default ranking decides; the hash only where that is level.
  bool is_better() const {
    return after.ranking > before.ranking ||
           (after.ranking == before.ranking && after.hash >= before.hash);
  }

  Model model;
  std::size_t learned_from = 0;
  std::size_t held_out = 0;
  /// Precision is over this many first matches.
  std::size_t cut_off = 0;
  HeldOutPrecision before;
  HeldOutPrecision after;
};

/// Fits a new embedding to the labels, a hash to that, and a metric to any meanings. It compares
/// the result with `current` on about a fifth of the labelled pictures, which it does not learn
/// from. The order of the pictures does not matter. Fails, saying how many are needed, when there
/// are too few labels.
tl::expected<TrainedModel, std::string> train(const Model& current, const TrainingSet& set,
                                              HashMethod method, const ProgressReport& progress);

}  // namespace sig
