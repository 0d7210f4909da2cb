#include "libsig/decode/png/color_chunks.hpp"

#include "libsig/decode/color_numbers.hpp"

namespace sig {

void keep_color_chunks(png_structp png) {
  static constexpr png_byte kVideoColorsChunk[] = "cICP";
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kVideoColorsChunk, 1);
}

std::vector<std::uint8_t> profile_in(png_structp png, png_infop info, Raster& raster) {
  png_unknown_chunkp video = nullptr;
  if (png_get_unknown_chunks(png, info, &video) > 0 && video->size == 4) {
    return fit_to_profile(raster, {.primaries = video->data[0], .transfer = video->data[1]});
  }

  png_charp name = nullptr;
  int compression = 0;
  png_bytep bytes = nullptr;
  png_uint_32 count = 0;
  if (png_get_iCCP(png, info, &name, &compression, &bytes, &count) != 0) {
    return {bytes, bytes + count};
  }
  if (png_get_valid(png, info, PNG_INFO_sRGB) != 0) {
    return {};
  }

  double encoding_power = 1 / kUsualGamma;
  png_get_gAMA(png, info, &encoding_power);
  Chromaticities xy = kSrgbPrimaries;
  png_get_cHRM(png, info, &xy[6], &xy[7], &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]);
  return profile_of(xy, 1 / encoding_power, raster.channels);
}

}  // namespace sig
