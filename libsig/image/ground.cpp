#include "libsig/image/ground.hpp"

#include <algorithm>

#include "libsig/image/color.hpp"

namespace sig {
namespace {

// Lighter than this is all but lost on white.
constexpr float kPale = 224;
// White artwork is pale in this share of what is drawn,
constexpr double kPaleShare = 0.9;
// and leaves this share of the picture clear, which a white page with round corners does not.
constexpr double kClearShare = 0.1;

/// Leaves `picture.ground` to the caller.
void replace_ground(Picture& picture, Srgb ground) {
  for (std::size_t channel = 0; channel < ground.size(); ++channel) {
    // By alpha.
    std::array<int, 256> changes{};
    for (int alpha = 0; alpha <= UINT8_MAX; ++alpha) {
      changes[alpha] = std::lround((ground[channel] - picture.ground) * (1 - alpha / 255.0));
    }
    for (std::size_t pixel = 0; pixel < picture.alpha.size(); ++pixel) {
      std::uint8_t& sample = picture.rgb[3 * pixel + channel];
      sample = std::clamp(sample + changes[picture.alpha[pixel]], 0, UINT8_MAX);
    }
  }
}

bool is_white_artwork(const Picture& picture) {
  std::uint64_t drawn = 0;
  std::uint64_t pale = 0;
  for (std::size_t pixel = 0; pixel < picture.alpha.size(); ++pixel) {
    const std::uint8_t alpha = picture.alpha[pixel];
    const float opacity = static_cast<float>(alpha) / UINT8_MAX;
    const float own_light = luma(&picture.rgb[3 * pixel]) - picture.ground * (1 - opacity);
    drawn += alpha;
    pale += own_light > kPale * opacity ? alpha : 0;
  }
  return pale > kPaleShare * drawn && drawn < (1 - kClearShare) * UINT8_MAX * picture.alpha.size();
}

}  // namespace

Picture flattened(Picture picture, Srgb ground) {
  if (!picture.alpha.empty()) {
    replace_ground(picture, ground);
  }
  return {picture.size, std::move(picture.rgb)};
}

Picture on_contrasting_ground(Picture picture) {
  const std::uint8_t ground = is_white_artwork(picture) ? kBlack : kWhite;
  if (ground != picture.ground) {
    replace_ground(picture, {ground, ground, ground});
    picture.ground = ground;
  }
  return picture;
}

}  // namespace sig
