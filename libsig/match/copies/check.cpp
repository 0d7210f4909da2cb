#include "libsig/match/copies/check.hpp"

#include <cmath>

#include "libsig/match/copies/agreement.hpp"

namespace sig::copies {

std::optional<CopyVerdict> check(const Unpacked& example, const Unpacked& other,
                                 const Affine& to_other) {
  const bool example_is_wide = std::abs(to_other.determinant()) >= 1;
  const Unpacked& wide = example_is_wide ? example : other;
  const Unpacked& close = example_is_wide ? other : example;
  const Affine to_close = align(wide, close, example_is_wide ? to_other : to_other.inverse());
  const float zoom = std::abs(to_close.determinant());
  if (!(zoom > 0.5F && zoom < 6)) {
    return std::nullopt;
  }
  const auto agreement = judge(compare_tiles(wide, close, to_close));
  if (!agreement) {
    return std::nullopt;
  }

  CopyVerdict verdict{agreement->score, {}};
  if (to_close.determinant() < 0) {
    verdict.differences.emplace_back("mirrored");
  }
  if (zoom > 1.05F) {
    verdict.differences.emplace_back(example_is_wide ? "cropped" : "fuller");
  }
  return verdict;
}

}  // namespace sig::copies
