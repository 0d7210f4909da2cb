#include "libsig/match/copies/full_size/locate.hpp"

#include "libsig/match/copies/check/alignment.hpp"
#include "libsig/match/copies/full_size/registration.hpp"
#include "libsig/match/copies/search/placement.hpp"

namespace sig {

std::optional<Affine> locate_roughly(const CopySignature& first, const CopySignature& second) {
  using namespace copies;
  const std::optional<Affine> placed =
      place(CopyQuery(first.sketch, first.thumbnail), second.sketch, second.thumbnail);
  if (!placed) {
    return std::nullopt;
  }

  const DecodedThumbnail from(first.sketch, first.thumbnail);
  const DecodedThumbnail to(second.sketch, second.thumbnail);
  const Affine aligned = std::abs(placed->determinant()) >= 1
                             ? align(from, to, *placed)
                             : align(to, from, placed->inverse()).inverse();
  return to.frame.to_file * aligned * from.frame.to_file.inverse();
}

Affine locate_exactly(const Pyramid& first, const Pyramid& second, const Affine& rough) {
  // In pixels. A thumbnail holds all of a picture that is narrower.
  constexpr int kNarrowest = 32;
  for (const Pyramid* pyramid : {&first, &second}) {
    if (std::min(pyramid->greys()[0].width(), pyramid->greys()[0].height()) < kNarrowest) {
      return rough;
    }
  }

  const copies::Registration registration(first, second, rough, {});
  const Pyramid::Layer& layer = registration.fixed().greys()[0];
  return registration.to_file(1, layer) * registration.to_file(0, layer).inverse();
}

}  // namespace sig
