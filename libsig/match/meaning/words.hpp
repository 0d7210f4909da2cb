#pragma once

#include "libsig/codes/meaning.hpp"

namespace sig {

/// A text as a query among stored vectors.
class Words {
 public:
  /// `text` is the network's vector.
  explicit Words(const Meaning& text);

  /// Of unit length. The farther a picture's vector reaches along it, the better the words fit.
  const Meaning& direction() const { return direction_; }

  /// From 0 to 1, and comparable between queries.
  float score(const MeaningVector& picture) const;

  /// Where no picture scores this much, none is likely to show what the words say.
  static constexpr float kMatch = 0.5F;
  /// Where one does, those below this are still strangers.
  static constexpr float kStranger = 0.1F;

 private:
  Meaning direction_;
  WideMeaning wide_;
  float length_;
  /// The network's, with the mean picture.
  float mean_cosine_;
};

}  // namespace sig
