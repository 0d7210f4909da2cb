#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <vector>

#include "libsig/match/copies/signature/copy_signature.hpp"

namespace sig::copies {

/// Pictures that have a bar above a plain background. If one line of a title bar is left in such a
/// picture's content, its side margins stay in too. Its keypoints are then all other ones, and do
/// not lead to its copies.
class BarredPictures {
 public:
  /// Passes over a picture that has no bar.
  void add(const CopySketch& sketch, std::uint32_t number) {
    if (is_barred(sketch)) {
      by_content_.emplace(key_of(sketch), number);
    }
  }

  /// The numbers of those that may be `example` with other margins.
  std::vector<std::uint32_t> retrimmed_from(const CopySketch& example) const {
    std::vector<std::uint32_t> numbers;
    if (!is_barred(example)) {
      return numbers;
    }
    const auto [has_margins, top, bottom] = key_of(example);
    for (int line = top - kSlack; line <= top + kSlack; ++line) {
      const auto end = by_content_.upper_bound({!has_margins, line, bottom + kSlack});
      for (auto at = by_content_.lower_bound({!has_margins, line, bottom - kSlack}); at != end;
           ++at) {
        numbers.push_back(at->second);
      }
    }
    return numbers;
  }

 private:
  /// Whether it has side margins, and the top and the bottom of its content.
  using Key = std::tuple<bool, int, int>;

  /// Compression moves the edge of a picture's content by this many lines.
  static constexpr int kSlack = 1;

  static bool is_barred(const CopySketch& sketch) {
    return sketch.plain != 0 && sketch.framed != 0 && std::get<1>(key_of(sketch)) > 0;
  }

  static Key key_of(const CopySketch& sketch) {
    const auto [left, top, right, bottom] = sketch.content;
    return {left > 0 || right < kSide, top, bottom};
  }

  std::multimap<Key, std::uint32_t> by_content_;
};

}  // namespace sig::copies
