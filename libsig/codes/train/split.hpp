#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "libsig/codes/train/training.hpp"

// Which pictures a model learns from, which test it, and whether there are enough for both.

namespace sig {

/// The labelled pictures, in an order that depends on them alone: first those always learned from,
/// then those that choose the strength, then those held out.
struct Split {
  std::vector<Descriptor> descriptors;
  std::vector<LabelSet> labels;
  /// Empty if the training set has none.
  std::vector<MeaningVector> meanings;
  std::size_t choosing_from = 0;
  std::size_t held_out_from = 0;
};

/// Positions in `descriptors`, shuffled by their content, and no more than training can use.
std::vector<std::size_t> sample_by_content(std::span<const Descriptor> descriptors);

/// A picture's part depends on its content alone. So identical files stay together, and a model
/// trained earlier on these labels, or some of them, has not learned from the held-out ones either.
Split split_labelled(const TrainingSet& set);

/// The held-out pictures that have a right match to find.
std::size_t count_testable(const Split& split);

/// Empty when there are enough labels.
std::string shortage_of(std::span<const LabelSet> labels);

/// As many first matches as a typical picture has partners, up to a screenful.
std::size_t cut_off_for(std::span<const LabelSet> labels);

}  // namespace sig
