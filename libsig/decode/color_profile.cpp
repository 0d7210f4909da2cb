#include "libsig/decode/color_profile.hpp"

#include <lcms2.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <memory>

#include "libsig/decode/limits.hpp"

namespace sig {
namespace {

/// Making a transform costs more than decoding a small picture, and a folder has few profiles.
constexpr std::size_t kRememberedProfiles = 4;

/// The many "sRGB" profiles in use differ from each other by this much, out of 255.
constexpr int kSrgbTolerance = 1;

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Transform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

struct Conversion {
  std::vector<std::uint8_t> profile;
  std::uint32_t channels;
  /// Null when the profile is of no use, or changes nothing.
  Transform transform{nullptr, cmsDeleteTransform};
};

bool changes_rgb(cmsHTRANSFORM transform) {
  constexpr int kStep = 51;
  std::vector<std::uint8_t> probes;
  for (int red = 0; red <= 255; red += kStep) {
    for (int green = 0; green <= 255; green += kStep) {
      for (int blue = 0; blue <= 255; blue += kStep) {
        for (const int value : {red, green, blue}) {
          probes.push_back(value);
        }
      }
    }
  }

  std::vector<std::uint8_t> results(probes.size());
  cmsDoTransform(transform, probes.data(), results.data(), probes.size() / 3);
  return !std::ranges::equal(probes, results, [](int probe, int result) {
    return std::abs(probe - result) <= kSrgbTolerance;
  });
}

Conversion make_conversion(std::span<const std::uint8_t> bytes, std::uint32_t channels) {
  Conversion conversion{{bytes.begin(), bytes.end()}, channels};
  const Profile profile(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  if (!profile || !srgb) {
    return conversion;
  }

  // lcms refuses a profile whose colour space is not the layout's. Black point compensation maps
  // a press's darkest ink back to the black that it was made from.
  const cmsUInt32Number layout =
      channels == 1 ? TYPE_GRAY_8 : (channels == 3 ? TYPE_RGB_8 : TYPE_CMYK_8_REV);
  conversion.transform.reset(cmsCreateTransform(
      profile.get(), layout, srgb.get(), TYPE_RGB_8, INTENT_RELATIVE_COLORIMETRIC,
      channels == 4 ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0));
  if (conversion.transform && channels == 3 && !changes_rgb(conversion.transform.get())) {
    conversion.transform.reset();
  }
  return conversion;
}

/// Valid until this thread's next call.
cmsHTRANSFORM transform_for(std::span<const std::uint8_t> profile, std::uint32_t channels) {
  if (profile.empty() || profile.size() > kMaxProfileBytes) {
    return nullptr;
  }

  thread_local std::list<Conversion> recent;
  const auto known = std::ranges::find_if(recent, [&](const Conversion& conversion) {
    return conversion.channels == channels && std::ranges::equal(conversion.profile, profile);
  });
  if (known != recent.end()) {
    recent.splice(recent.begin(), recent, known);
  } else {
    recent.push_front(make_conversion(profile, channels));
    if (recent.size() > kRememberedProfiles) {
      recent.pop_back();
    }
  }
  return recent.front().transform.get();
}

}  // namespace

void mix_ideal_inks(std::span<const std::uint8_t> cmyk, std::uint8_t* rgb) {
  for (std::size_t pixel = 0; pixel < cmyk.size() / 4; ++pixel) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      rgb[3 * pixel + channel] = (cmyk[4 * pixel + channel] * cmyk[4 * pixel + 3] + 127) / 255;
    }
  }
}

bool changes_rgb(std::span<const std::uint8_t> profile) {
  return transform_for(profile, 3) != nullptr;
}

Picture to_srgb(Raster raster, std::span<const std::uint8_t> profile) {
  cmsHTRANSFORM transform = transform_for(profile, raster.channels);
  if (transform == nullptr && raster.channels == 3) {
    return {raster.size, std::move(raster.samples), std::move(raster.alpha)};
  }

  const std::size_t pixels = raster.samples.size() / raster.channels;
  Picture picture{raster.size, std::vector<std::uint8_t>(pixels * 3), std::move(raster.alpha)};
  std::uint8_t* rgb = picture.rgb.data();
  if (transform != nullptr) {
    cmsDoTransform(transform, raster.samples.data(), rgb, pixels);
  } else if (raster.channels == 4) {
    mix_ideal_inks(raster.samples, rgb);
  } else {
    for (const std::uint8_t grey : raster.samples) {
      rgb = std::fill_n(rgb, 3, grey);
    }
  }
  return picture;
}

}  // namespace sig
