#include "libsig/decode/heif/frame_images.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include "libsig/decode/row_kernels.hpp"

namespace sig {
namespace {

using Row = std::vector<std::uint8_t>;

void require_memory(const heif_error& result) {
  if (result.code != heif_error_Ok) {
    throw std::bad_alloc();
  }
}

HeifImage new_image(Size size, heif_colorspace space, heif_chroma chroma) {
  heif_image* image = nullptr;
  require_memory(heif_image_create(size.width, size.height, space, chroma, &image));
  return HeifImage(image);
}

struct NewPlane {
  std::uint8_t* samples = nullptr;
  int stride = 0;

  NewPlane(const HeifImage& image, heif_channel channel, Size size, int bits) {
    require_memory(heif_image_add_plane(image.get(), channel, size.width, size.height, bits));
    samples = heif_image_get_plane(image.get(), channel, &stride);
  }

  std::uint8_t* row(std::size_t index) const { return samples + index * stride; }
};

Size size_of_plane(const Frame& frame, std::size_t plane) {
  const Size step = plane == 0 ? Size{1, 1} : frame.chroma_step;
  return {(frame.size.width + step.width - 1) / step.width,
          (frame.size.height + step.height - 1) / step.height};
}

const std::uint8_t* row_of(const Frame& frame, std::size_t plane, std::ptrdiff_t row) {
  return static_cast<const std::uint8_t*>(frame.planes[plane]) + row * frame.strides[plane];
}

/// Gives rows of a frame's planes with one byte for each pixel.
class FullRows {
 public:
  explicit FullRows(const Frame& frame) : frame_(frame), narrowed_(frame.size.width) {
    rows_.fill(Row(frame.size.width + 1, kNoChroma));
  }

  /// Call it for each row in turn.
  std::array<const std::uint8_t*, 3> at(std::uint32_t row) {
    if (!frame_.is_grey && row % frame_.chroma_step.height == 0) {
      read_chroma(1, row / frame_.chroma_step.height);
      read_chroma(2, row / frame_.chroma_step.height);
    }
    return {bytes_of(0, row, rows_[0]), rows_[1].data(), rows_[2].data()};
  }

 private:
  const std::uint8_t* bytes_of(std::size_t plane, std::uint32_t row, Row& room) const {
    return as_bytes(row_of(frame_, plane, row), size_of_plane(frame_, plane).width, frame_.bits,
                    room.data());
  }

  void read_chroma(std::size_t plane, std::uint32_t row) {
    const std::uint8_t* __restrict samples = bytes_of(plane, row, narrowed_);
    std::uint8_t* __restrict full = rows_[plane].data();
    const std::size_t count = size_of_plane(frame_, plane).width;
    if (frame_.chroma_step.width == 1) {
      std::copy_n(samples, count, full);
      return;
    }
    for (std::size_t index = 0; index < count; ++index) {
      full[2 * index] = full[2 * index + 1] = samples[index];
    }
  }

  const Frame& frame_;
  Row narrowed_;
  std::array<Row, 3> rows_;
};

/// Widens the bytes at the start of `row` where they are, by way of `spare`.
void deepen(std::uint8_t* row, int bits, Row& spare) {
  std::copy_n(row, spare.size(), spare.begin());
  std::ranges::transform(spare, reinterpret_cast<std::uint16_t*>(row),
                         [bits](std::uint8_t sample) { return sample << (bits - 8); });
}

}  // namespace

HeifImage coded_image(const Frame& frame) {
  const heif_chroma chroma =
      frame.chroma_step.height == 2
          ? heif_chroma_420
          : (frame.chroma_step.width == 2 ? heif_chroma_422 : heif_chroma_444);
  HeifImage image = frame.is_grey
                        ? new_image(frame.size, heif_colorspace_monochrome, heif_chroma_monochrome)
                        : new_image(frame.size, heif_colorspace_YCbCr, chroma);

  constexpr std::array kChannels = {heif_channel_Y, heif_channel_Cb, heif_channel_Cr};
  for (std::size_t index = 0; index < (frame.is_grey ? 1 : kChannels.size()); ++index) {
    const Size size = size_of_plane(frame, index);
    const NewPlane plane(image, kChannels[index], size, frame.bits);
    for (std::uint32_t row = 0; row < size.height; ++row) {
      std::copy_n(row_of(frame, index, row), size.width * (frame.bits > 8 ? 2 : 1), plane.row(row));
    }
  }

  const HeifNclx nclx(heif_nclx_color_profile_alloc());
  heif_nclx_color_profile_set_matrix_coefficients(nclx.get(), frame.colors.matrix);
  nclx->full_range_flag = frame.colors.is_full_range ? 1 : 0;
  heif_image_set_nclx_color_profile(image.get(), nclx.get());
  return image;
}

HeifImage rgb_image(const Frame& frame, VideoColors colors) {
  HeifImage image = new_image(frame.size, heif_colorspace_RGB, heif_chroma_444);
  const NewPlane red(image, heif_channel_R, frame.size, frame.bits);
  const NewPlane green(image, heif_channel_G, frame.size, frame.bits);
  const NewPlane blue(image, heif_channel_B, frame.size, frame.bits);

  const YcbcrCoding coding =
      coding_of(frame.is_grey ? VideoColors{.is_full_range = colors.is_full_range} : colors);
  FullRows rows(frame);
  Row spare(frame.size.width);
  for (std::uint32_t row = 0; row < frame.size.height; ++row) {
    const std::array rgb = {red.row(row), green.row(row), blue.row(row)};
    ycbcr_to_rgb(rows.at(row), frame.size.width, coding, rgb);
    if (frame.bits > 8) {
      for (std::uint8_t* samples : rgb) {
        deepen(samples, frame.bits, spare);
      }
    }
  }
  return image;
}

}  // namespace sig
