#include "libsig/codes/train/training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "libsig/codes/train/fitting.hpp"
#include "libsig/codes/train/hashers.hpp"
#include "libsig/codes/train/meaning_metric.hpp"
#include "libsig/codes/train/metric.hpp"
#include "libsig/codes/train/split.hpp"
#include "libsig/codes/train/validation.hpp"

namespace sig {
namespace {

constexpr std::array<std::string_view, 3> kMethodNames{"s3plh", "itq", "lsh"};

/// What the strength of a LabelMetric is chosen from: a few labels bear little, and many bear much.
constexpr std::array kStrengths{0.05F, 0.2F, 0.4F, 0.6F, 0.8F};

/// Progress is counted in steps of very roughly equal time.
constexpr std::size_t kStepsPerValidation = 8;
constexpr std::size_t kValidationSteps = kStepsPerValidation * kStrengths.size();
constexpr std::size_t kAllSteps = kValidationSteps + kHashBits + 2 * kStepsPerValidation;

/// The pictures that a model is fitted to: some labelled ones, then the unlabelled.
class Trainer {
 public:
  Trainer(const Split& split, std::size_t labelled, std::span<const Descriptor> unlabelled)
      : descriptors_(joined(std::span(split.descriptors).first(labelled), unlabelled)),
        labels_(std::span(split.labels).first(labelled)),
        metric_(as_points(descriptors_), labels_) {}

  Model fit(float strength, HashMethod method, std::uint64_t fitted_to,
            const ProgressReport& progress) const {
    const auto hasher = [&](const Matrix& points) { return fit_hash(points, method, progress); };
    return fit_model(descriptors_, metric_.map(strength), hasher, fitted_to);
  }

 private:
  static std::vector<Descriptor> joined(std::span<const Descriptor> labelled,
                                        std::span<const Descriptor> unlabelled) {
    std::vector<Descriptor> all(labelled.begin(), labelled.end());
    for (const std::size_t at : sample_by_content(unlabelled)) {
      all.push_back(unlabelled[at]);
    }
    return all;
  }

  AffineMap fit_hash(const Matrix& points, HashMethod method,
                     [[maybe_unused]] const ProgressReport& progress) const {
#ifdef AKIN_S3PLH
    if (method == HashMethod::kS3plh) {
      return fit_s3plh(points, labels_, progress);
    }
#endif
    return method == HashMethod::kLsh ? fit_lsh(points) : fit_itq(points);
  }

  std::vector<Descriptor> descriptors_;
  std::span<const LabelSet> labels_;
  LabelMetric metric_;
};

/// What is chosen on the pictures from `choosing_from` on, by models that have not seen them.
struct Choices {
  /// The weakest of the strengths that do best.
  float strength = 0;
  std::optional<MeaningMetric> meaning_metric;
};

Choices choose(const Split& split, std::span<const Descriptor> unlabelled, std::size_t cut_off,
               const ProgressReport& progress) {
  const Trainer trainer(split, split.choosing_from, unlabelled);
  const auto fit = [&](float strength) { return trainer.fit(strength, HashMethod::kLsh, 0, {}); };
  const Validation validation{split, split.choosing_from, split.held_out_from, cut_off};

  Choices choices;
  std::size_t done = 0;
  choices.strength = first_best(kStrengths, [&](float strength) {
    progress(kStepsPerValidation * done++, kAllSteps);
    return validation(fit(strength), /*with_meaning=*/false).ranking;
  });
  if (!split.meanings.empty()) {
    choices.meaning_metric = fit_meaning_metric(split, fit(choices.strength), cut_off,
                                                [&] { progress(kValidationSteps, kAllSteps); });
  }
  return choices;
}

}  // namespace

tl::expected<HashMethod, std::string> parse_hash_method(std::string_view name) {
#ifndef AKIN_S3PLH
  if (name.empty()) {
    return HashMethod::kItq;
  }
  if (name == name_of(HashMethod::kS3plh)) {
    return tl::make_unexpected("this build of akin leaves s3plh out; use itq or lsh");
  }
#endif
  const auto* found = name.empty() ? kMethodNames.begin() : std::ranges::find(kMethodNames, name);
  if (found == kMethodNames.end()) {
    return tl::make_unexpected(
        fmt::format("there is no method \"{}\"; use s3plh, itq or lsh", name));
  }
  return static_cast<HashMethod>(found - kMethodNames.begin());
}

std::string_view name_of(HashMethod method) {
  return kMethodNames.at(static_cast<std::size_t>(method));
}

tl::expected<TrainedModel, std::string> train(const Model& current, const TrainingSet& set,
                                              HashMethod method, const ProgressReport& progress) {
  if (const std::string shortage = shortage_of(set.labels); !shortage.empty()) {
    return tl::make_unexpected(shortage);
  }
  const Split split = split_labelled(set);
  const std::size_t held_out = count_testable(split);
  if (split.choosing_from == 0 || held_out == 0) {
    return tl::make_unexpected(
        "too few labels: these leave no different pictures to test on; label at least 10 more");
  }
  const std::size_t cut_off = cut_off_for(split.labels);

  const auto [strength, meaning_metric] = choose(split, set.unlabelled, cut_off, progress);
  progress(kValidationSteps, kAllSteps);
  const Model by_look =
      Trainer(split, split.held_out_from, set.unlabelled)
          .fit(strength, method, current.fitted_to(),
               [&](std::size_t bit, std::size_t) { progress(kValidationSteps + bit, kAllSteps); });

  const Model model = meaning_metric ? by_look.with_meaning_metric(*meaning_metric) : by_look;

  const Validation validation{split, split.held_out_from, split.labels.size(), cut_off};
  progress(kValidationSteps + kHashBits, kAllSteps);
  const HeldOutPrecision before = validation(current);
  progress(kAllSteps - kStepsPerValidation, kAllSteps);
  return TrainedModel{model, split.held_out_from, held_out, cut_off, before, validation(model)};
}

}  // namespace sig
