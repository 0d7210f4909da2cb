#include "daemon/query/raster.hpp"

#include <png.h>

#include <array>
#include <csetjmp>

#include "daemon/refusal.hpp"
#include "libsig/decode/limits.hpp"

namespace akind {
namespace {

/// By the number of channels, less one.
constexpr std::array kColorTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGB_ALPHA};

std::size_t row_bytes(const akin::Raster& raster) {
  return std::size_t{raster.width} * raster.channels * (raster.bits / 8);
}

void check_raster(const akin::Raster& raster) {
  if (raster.channels == 0 || raster.channels > kColorTypes.size() ||
      (raster.bits != 8 && raster.bits != 16)) {
    refuse(akin::ErrorCode::kBadRequest,
           "pixels must have 1 to 4 channels of 8 or 16 bits, not {} of {}", raster.channels,
           raster.bits);
  }
  if (std::min(raster.width, raster.height) == 0 ||
      std::max(raster.width, raster.height) > sig::kMaxSidePixels) {
    refuse(akin::ErrorCode::kBadRequest, "each side must have 1 to {} pixels, not {} by {}",
           sig::kMaxSidePixels, raster.width, raster.height);
  }
  if (const std::size_t needed = row_bytes(raster) * raster.height;
      raster.samples.size() != needed) {
    refuse(akin::ErrorCode::kBadRequest, "{} by {} such pixels take {} bytes, but {} were given",
           raster.width, raster.height, needed, raster.samples.size());
  }
}

void append_to_file(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
}

/// libpng leaves by longjmp(), so nothing in here may have a destructor.
bool write_png(png_structp png, png_infop info, const akin::Raster& raster, std::string& file) {
  if (setjmp(png_jmpbuf(png)) != 0) {
    return false;
  }
  png_set_write_fn(png, &file, append_to_file, [](png_structp) {});
  png_set_compression_level(png, 0);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
  png_set_IHDR(png, info, raster.width, raster.height, static_cast<int>(raster.bits),
               kColorTypes[raster.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
               PNG_FILTER_TYPE_BASE);
  png_write_info(png, info);
  png_set_swap(png);
  for (std::size_t row = 0; row < raster.height; ++row) {
    png_write_row(png, reinterpret_cast<png_const_bytep>(&raster.samples[row * row_bytes(raster)]));
  }
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

std::string as_png(const akin::Raster& raster) {
  check_raster(raster);

  // With room to spare for the framing, so that nothing is thrown through libpng.
  std::string file;
  const std::size_t filtered = raster.samples.size() + raster.height;
  file.reserve(filtered + filtered / 8 + 1024);

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const bool is_written = info != nullptr && write_png(png, info, raster, file);
  png_destroy_write_struct(&png, &info);
  if (!is_written) {
    throw std::bad_alloc();
  }
  return file;
}

}  // namespace akind
