#include "tests/unit/decode/drawn_files.hpp"

#include <png.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>

// Needs <cstdio> first.
#include <jpeglib.h>

namespace drawn {

sig::Picture scene(sig::Size size, unsigned grain) {
  const auto waves = [](std::uint32_t length, double turn) {
    std::vector<int> levels;
    for (std::uint32_t index = 0; index < 3 * length; ++index) {
      const std::uint32_t pixel = index / 3;
      const double place = (pixel + 0.5) / length;
      levels.push_back(std::lround(30 * std::sin(turn * place * (1 + index % 3)) +
                                   18 * std::sin(9 * turn * place)));
    }
    return levels;
  };
  const std::vector<int> across = waves(size.width, 7);
  const std::vector<int> down = waves(size.height, 5);

  std::minstd_rand random(size.width);
  sig::Picture picture{size, Bytes(across.size() * size.height)};
  std::uint8_t* sample = picture.rgb.data();
  for (std::size_t row = 0; row < size.height; ++row) {
    for (std::size_t index = 0; index < across.size(); ++index) {
      const int noise = grain == 0 ? 0 : static_cast<int>(random() % (2 * grain + 1) - grain);
      *sample++ = std::clamp(128 + across[index] + down[3 * row + index % 3] + noise, 0, 255);
    }
  }
  return picture;
}

Bytes jpeg(sig::Size size, std::span<const std::uint8_t> samples,
           const std::function<void(jpeg_compress_struct&)>& adjust) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct info{};
  info.err = jpeg_std_error(&errors);
  jpeg_create_compress(&info);
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  jpeg_mem_dest(&info, &bytes, &count);

  const std::size_t stride = samples.size() / size.height;
  info.image_width = size.width;
  info.image_height = size.height;
  info.input_components = stride / size.width;
  info.in_color_space = info.input_components == 1
                            ? JCS_GRAYSCALE
                            : (info.input_components == 3 ? JCS_RGB : JCS_CMYK);
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, 95, TRUE);
  if (adjust) {
    adjust(info);
  }

  jpeg_start_compress(&info, TRUE);
  while (info.next_scanline < size.height) {
    auto* row = const_cast<JSAMPROW>(&samples[info.next_scanline * stride]);
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);

  Bytes file(bytes, bytes + count);
  std::free(bytes);
  return file;
}

Bytes png(sig::Size size, std::span<const std::uint8_t> samples, const PngOptions& options) {
  Bytes file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep bytes, std::size_t count) {
    auto& output = *static_cast<Bytes*>(png_get_io_ptr(writer));
    output.insert(output.end(), bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_compression_level(png, 1);
  if (options.filters != 0) {
    png_set_filter(png, 0, options.filters);
  }
  png_set_compression_buffer_size(png, options.idat_bytes);

  const int type = (options.channels > 2 ? PNG_COLOR_MASK_COLOR : 0) |
                   (options.channels % 2 == 0 ? PNG_COLOR_MASK_ALPHA : 0);
  png_set_IHDR(png, info, size.width, size.height, options.depth, type,
               options.is_interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);

  // A byte twice over is the same level in 16 bits.
  Bytes stored;
  for (const std::uint8_t sample : samples) {
    stored.insert(stored.end(), options.depth / 8, sample);
  }
  std::vector<png_bytep> rows;
  for (std::size_t row = 0; row < size.height; ++row) {
    rows.push_back(&stored[row * (stored.size() / size.height)]);
  }
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

int open_bytes(std::span<const std::uint8_t> bytes) {
  const int descriptor = memfd_create("picture", MFD_CLOEXEC);
  if (write(descriptor, bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw std::runtime_error("cannot make a file in memory");
  }
  return descriptor;
}

tl::expected<sig::Decoded, sig::DecodeError> decode(std::span<const std::uint8_t> file) {
  const int descriptor = open_bytes(file);
  auto decoded = sig::decode(descriptor);
  close(descriptor);
  return decoded;
}

double difference(const sig::Picture& first, const sig::Picture& second) {
  if (first.size != second.size) {
    throw std::runtime_error("the pictures differ in size");
  }
  double sum = 0;
  for (std::size_t index = 0; index < first.rgb.size(); ++index) {
    sum += std::abs(first.rgb[index] - second.rgb[index]);
  }
  return sum / first.rgb.size();
}

double error_of(std::span<const std::uint8_t> file, const sig::Picture& original) {
  const auto decoded = decode(file);
  if (!decoded) {
    throw std::runtime_error("the file " + decoded.error().reason);
  }
  const sig::Size size{std::min(original.size.width, sig::kSide),
                       std::min(original.size.height, sig::kSide)};
  return difference(decoded->picture, sig::resample(original, size));
}

}  // namespace drawn
