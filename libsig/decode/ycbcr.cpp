#include "libsig/decode/ycbcr.hpp"

#include <utility>

#include "libsig/decode/row_kernels.hpp"
#include "libsig/image/color.hpp"

namespace sig {
namespace {

/// Two of H.273's matrices are not made from the shares of red and blue in luma.
constexpr int kGreenBlueRed = 0;
constexpr int kYcgco = 8;

/// In the limited range of video, luma goes from 16 to 235, and chroma from 16 to 240.
constexpr int kVideoBlack = 16;
constexpr int kVideoWhite = 235;
constexpr float kVideoChromaLevels = 224;

std::pair<float, float> red_and_blue_shares(int matrix) {
  switch (matrix) {
    case 1:  // BT.709
      return {0.2126F, 0.0722F};
    case 7:  // SMPTE 240M
      return {0.212F, 0.087F};
    case 9:  // BT.2020
    case 10:
      return {0.2627F, 0.0593F};
    default:  // BT.601
      return {kRedLuma, kBlueLuma};
  }
}

}  // namespace

YcbcrCoding coding_of(const VideoColors& colors) {
  const int black = colors.is_full_range ? 0 : kVideoBlack;
  const int white = colors.is_full_range ? 255 : kVideoWhite;
  const float luma = 255.0F / (white - black);
  if (colors.matrix == kGreenBlueRed) {
    return {{black, black, black}, {{{0, 0, luma}, {luma, 0, 0}, {0, luma, 0}}}};
  }

  YcbcrCoding coding{{black, kNoChroma, kNoChroma}, {}};
  if (colors.matrix == kYcgco) {
    coding.to_rgb = {{{luma, -luma, luma}, {luma, luma, 0}, {luma, -luma, -luma}}};
    return coding;
  }

  const auto [red, blue] = red_and_blue_shares(colors.matrix);
  const float green = 1 - red - blue;
  const float chroma = colors.is_full_range ? 1 : 255 / kVideoChromaLevels;
  const float to_red = 2 * (1 - red) * chroma;
  const float to_blue = 2 * (1 - blue) * chroma;
  coding.to_rgb = {{{luma, 0, to_red},
                    {luma, -to_blue * blue / green, -to_red * red / green},
                    {luma, to_blue, 0}}};
  return coding;
}

Raster join_planes(std::vector<Shrinker> planes, const YcbcrCoding& coding) {
  Raster luma = std::move(planes[0]).finish();
  if (planes.size() == 1) {
    return luma;
  }

  std::array samples = {std::move(luma.samples), std::move(planes[1]).finish().samples,
                        std::move(planes[2]).finish().samples};
  ycbcr_to_rgb({samples[0].data(), samples[1].data(), samples[2].data()}, samples[0].size(), coding,
               {samples[0].data(), samples[1].data(), samples[2].data()});
  return interleave(samples, luma.size);
}

Raster interleave(const std::array<std::vector<std::uint8_t>, 3>& rgb, Size size) {
  Raster raster{size, 3, std::vector<std::uint8_t>(3 * rgb[0].size())};
  std::uint8_t* pixels = raster.samples.data();
  for (const std::vector<std::uint8_t>& plane : rgb) {
    for (std::size_t place = 0; const std::uint8_t sample : plane) {
      pixels[3 * place++] = sample;
    }
    ++pixels;
  }
  return raster;
}

}  // namespace sig
