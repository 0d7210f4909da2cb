#include "libsig/decode/color_numbers.hpp"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <span>

#include "libsig/image/srgb.hpp"

namespace sig {
namespace {

/// The light, where 1 is white, that a stored value from 0 to 1 stands for.
using Curve = std::function<double(double)>;

/// Programs that mean sRGB round its numbers in their own ways.
constexpr double kGammaTolerance = 0.05;
constexpr double kPrimaryTolerance = 0.001;

/// The light of paper white in high dynamic range, by ITU-R BT.2408.
constexpr double kWhiteCandelas = 203;

constexpr int kLinear = 8;

Curve power_of(double gamma) {
  return [gamma](double value) { return std::pow(value, gamma); };
}

/// SMPTE ST 2084 gives candelas a square metre.
double perceptual_quantizer_light(double value) {
  const double root = std::pow(value, 1 / 78.84375);
  const double ratio = std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root);
  return 10000 * std::pow(ratio, 1 / 0.1593017578125) / kWhiteCandelas;
}

/// The scene's light, where 1 is the brightest, by ITU-R BT.2100.
double hybrid_log_gamma_light(double value) {
  return value <= 0.5 ? value * value / 3
                      : (std::exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// Hybrid log-gamma scales each pixel by a power of its luminance, which no curve can say. So this
/// stores the square root of what BT.2100's reference display shows, with its gamma of 1.2.
void display_hybrid_log_gamma(Raster& raster) {
  constexpr double kPeakCandelas = 1000;
  constexpr std::array kLuminanceShares = {0.2627, 0.678, 0.0593};
  std::array<double, 256> scene{};
  for (std::size_t level = 0; level < scene.size(); ++level) {
    scene[level] = hybrid_log_gamma_light(level / 255.0);
  }

  for (std::size_t start = 0; start < raster.samples.size(); start += raster.channels) {
    const std::span pixel(&raster.samples[start], raster.channels);
    double luminance = 0;
    for (std::size_t channel = 0; channel < kLuminanceShares.size(); ++channel) {
      luminance += kLuminanceShares[channel] * scene[pixel[channel % pixel.size()]];
    }
    const double gain = std::pow(luminance, 0.2) * kPeakCandelas / kWhiteCandelas;
    for (std::uint8_t& sample : pixel) {
      sample = std::lround(255 * std::sqrt(std::min(gain * scene[sample], 1.0)));
    }
  }
}

/// Null for the curves of ordinary video, which viewers show as sRGB's.
Curve curve_of(int transfer) {
  switch (transfer) {
    case kLinear:
      return std::identity();
    case kPerceptualQuantizer:
      return perceptual_quantizer_light;
    case kHybridLogGamma:
      return power_of(2);
    default:
      return nullptr;
  }
}

/// Viewers show the various primaries of ordinary video as sRGB's too.
Chromaticities primaries_of(int number) {
  switch (number) {
    case 9:  // BT.2020
      return {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329};
    case 11:  // DCI-P3
      return {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351};
    case 12:  // Display P3
      return {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329};
    default:
      return kSrgbPrimaries;
  }
}

/// A null `curve` is sRGB's.
std::vector<std::uint8_t> make_profile(const Chromaticities& primaries, const Curve& curve,
                                       std::uint32_t channels) {
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= kPrimaryTolerance; };
  if (!curve && std::ranges::equal(primaries, kSrgbPrimaries, is_near)) {
    return {};
  }

  std::array<cmsUInt16Number, 256> levels{};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const double light = curve ? curve(level / 255.0) : srgb_light(level / 255.0);
    levels[level] = std::lround(UINT16_MAX * std::min(light, 1.0));
  }
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> table(
      cmsBuildTabulatedToneCurve16(nullptr, levels.size(), levels.data()), cmsFreeToneCurve);
  const std::array tables = {table.get(), table.get(), table.get()};

  const auto point = [&](std::size_t index) {
    return cmsCIExyY{primaries[2 * index], primaries[2 * index + 1], 1};
  };
  const cmsCIExyYTRIPLE colors{point(0), point(1), point(2)};
  const cmsCIExyY white = point(3);
  const std::unique_ptr<void, decltype(&cmsCloseProfile)> profile(
      channels == 1 ? cmsCreateGrayProfile(cmsD50_xyY(), table.get())
                    : cmsCreateRGBProfile(&white, &colors, tables.data()),
      cmsCloseProfile);

  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
    return {};
  }
  std::vector<std::uint8_t> bytes(size);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

}  // namespace

std::vector<std::uint8_t> fit_to_profile(Raster& raster, const VideoColors& colors) {
  if (colors.transfer == kHybridLogGamma) {
    display_hybrid_log_gamma(raster);
  }
  return make_profile(primaries_of(colors.primaries), curve_of(colors.transfer), raster.channels);
}

std::vector<std::uint8_t> profile_of(const Chromaticities& primaries, double gamma,
                                     std::uint32_t channels) {
  return make_profile(primaries,
                      std::abs(gamma - kUsualGamma) <= kGammaTolerance ? nullptr : power_of(gamma),
                      channels);
}

std::vector<std::uint8_t> adobe_rgb_profile() {
  static const std::vector<std::uint8_t> profile =
      make_profile({0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329}, power_of(kUsualGamma), 3);
  return profile;
}

}  // namespace sig
