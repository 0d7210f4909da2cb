#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "libsig/meaning/quantization.hpp"
#include "libsig/meaning/weights.hpp"

// Tokens are kept in panels, so that a vector holds one feature of several tokens. Every step of
// the network then works lane by lane, with no shuffles, and weights are read as they are stored.

namespace sig {

/// One feature of the tokens of a panel.
struct alignas(64) Line : std::array<float, kPanel> {};

constexpr std::size_t panels_for(std::size_t tokens) {
  return (tokens + kPanel - 1) / kPanel;
}

/// A matrix with a row for each token, in panels of `Element`s that hold `kFeatures` features each.
/// Kernels work on whole panels: the lanes past the last token are computed too, and ignored.
template <typename Element, std::size_t kFeatures>
class Panels {
 public:
  /// Keeps its memory, and at an unchanged width the panels that remain.
  void reshape(std::size_t count, std::size_t width) {
    count_ = count;
    width_ = width;
    elements_.resize(std::max(elements_.size(), panels() * width / kFeatures));
  }

  std::size_t count() const { return count_; }
  std::size_t width() const { return width_; }
  std::size_t panels() const { return panels_for(count_); }

  Element* panel(std::size_t number) { return &elements_[number * width_ / kFeatures]; }
  const Element* panel(std::size_t number) const { return &elements_[number * width_ / kFeatures]; }

 private:
  std::size_t count_ = 0;
  std::size_t width_ = 0;
  std::vector<Element> elements_;
};

class Tokens : public Panels<Line, 1> {
 public:
  /// Reshapes, with every lane zero.
  void clear(std::size_t count, std::size_t width) {
    reshape(count, width);
    std::fill_n(panel(0), panels() * width, Line{});
  }

  float& at(std::size_t token, std::size_t feature) {
    return panel(token / kPanel)[feature][token % kPanel];
  }
  float at(std::size_t token, std::size_t feature) const {
    return panel(token / kPanel)[feature][token % kPanel];
  }

  void add(std::size_t token, std::span<const float> values) {
    for (std::size_t feature = 0; feature < values.size(); ++feature) {
      at(token, feature) += values[feature];
    }
  }
};

/// How many bytes a processor multiplies and adds into one lane of 32 bits.
inline constexpr std::size_t kQuad = 4;

/// A block of features of the tokens of a panel, rotated and rounded.
struct alignas(64) QuantizedBlock {
  /// For each token, two 16-bit numbers that a group's sum of products starts from. They cancel
  /// kWeightOffset, modulo 2^16.
  std::array<std::int32_t, kPanel> starts;
  /// Each holds the signed bytes of kQuad features in a row.
  std::array<std::array<std::int32_t, kPanel>, kBlock / kQuad> quads;
};

struct QuantizedTokens : Panels<QuantizedBlock, kBlock> {
  /// For each panel.
  std::vector<Line> scales;
};

}  // namespace sig
