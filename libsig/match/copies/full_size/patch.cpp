#include "libsig/match/copies/full_size/patch.hpp"

namespace sig::copies {

Patch::Patch(const Registration& registration, const Pyramid::Layer& layer, Pixel its_corner)
    : corner(its_corner),
      planes(registration.cut(layer, registration.partner_of(layer),
                              {corner.x - Registration::kRim, corner.y - Registration::kRim},
                              {kSide + 2 * Registration::kRim, kSide + 2 * Registration::kRim})) {
  for (int y = 0; y < kSide; ++y) {
    const auto is_shared = [&](int x) {
      return registration.is_shared(layer, {corner.x + x, corner.y + y});
    };
    auto& [begin, end] = spans[y] = {0, kSide};
    while (begin < end && !is_shared(begin)) {
      ++begin;
    }
    while (begin < end && !is_shared(end - 1)) {
      --end;
    }
  }
}

}  // namespace sig::copies
