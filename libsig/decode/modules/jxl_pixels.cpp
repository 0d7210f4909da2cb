// JPEG XL, by libjxl. It is given the whole file at once: version 0.7 misreads a file whose
// sections are stored out of order, as later encoders write large ones, if it arrives in pieces.

#include <jxl/decode_cxx.h>
#include <jxl/version.h>

#include <new>
#include <vector>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/modules.hpp"
#include "libsig/decode/row_shrinker.hpp"

namespace sig {
namespace {

/// The pixels, and libjxl's own planes.
constexpr double kJxlBytesAPixel = 16;

/// The profile of the pixels that `decoder` will give.
std::vector<std::uint8_t> profile_of_pixels(const JxlDecoder* decoder) {
  const auto ask = [&](auto function, auto... results) {
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
    return function(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, results...) == JXL_DEC_SUCCESS;
#else
    return function(decoder, JXL_COLOR_PROFILE_TARGET_DATA, results...) == JXL_DEC_SUCCESS;
#endif
  };

  std::size_t size = 0;
  if (!ask(JxlDecoderGetICCProfileSize, &size) || size > kMaxProfileBytes) {
    return {};
  }
  std::vector<std::uint8_t> profile(size);
  return ask(JxlDecoderGetColorAsICCProfile, profile.data(), size) ? profile
                                                                   : std::vector<std::uint8_t>();
}

tl::unexpected<DecodeError> failure(JxlDecoderStatus status) {
  return damaged(status == JXL_DEC_NEED_MORE_INPUT ? kEndsTooEarly : "its pixels do not decode");
}

/// The first frame, which libjxl turns upright.
StoredOrError read_frame(JxlDecoder* decoder, const JxlBasicInfo& basics, std::uint32_t side) {
  const Size size{basics.xsize, basics.ysize};
  RowLayout layout{basics.num_color_channels, basics.alpha_bits != 0,
                   basics.alpha_premultiplied != 0};
  const bool is_deep = basics.bits_per_sample > 8;
  const JxlPixelFormat format{layout.colors + (layout.has_alpha ? 1 : 0),
                              is_deep ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN, 0};
  const std::size_t stride = std::size_t{size.width} * format.num_channels * (is_deep ? 2 : 1);

  std::vector<std::uint8_t> pixels;
  JxlDecoderStatus status = JxlDecoderProcessInput(decoder);
  std::vector<std::uint8_t> profile;
  if (status == JXL_DEC_COLOR_ENCODING) {
    profile = profile_of_pixels(decoder);
    status = JxlDecoderProcessInput(decoder);
  }
  if (status == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
    pixels.resize(stride * size.height);
    JxlDecoderSetImageOutBuffer(decoder, &format, pixels.data(), pixels.size());
    status = JxlDecoderProcessInput(decoder);
  }
  if (status != JXL_DEC_FULL_IMAGE || pixels.empty()) {
    return failure(status);
  }

  const auto read = [&](int white_bits) -> StoredOrError {
    layout.white_bits = is_deep ? std::optional(white_bits) : std::nullopt;
    RowShrinker shrinker(size, layout, shrunk_size(size, side));
    for (std::uint32_t row = 0; row < size.height; ++row) {
      shrinker.add_row(row, &pixels[row * stride]);
    }
    return Stored{std::move(shrinker).finish(), size, 1, profile};
  };
  // libjxl stretches any other depth to 16 bits.
  const bool has_own_bits =
      basics.bits_per_sample == kDeepBits && basics.exponent_bits_per_sample == 0;
  return has_own_bits ? read_at_used_depth(read) : read(kDeepBits);
}

StoredOrError decode_jxl(Format /*format*/, Source& source, std::uint32_t side) {
  const std::vector<std::uint8_t> file = source.bytes(0, source.size());
  const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  if (!decoder) {
    throw std::bad_alloc();
  }
  JxlDecoderSubscribeEvents(decoder.get(),
                            JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
  JxlDecoderSetInput(decoder.get(), file.data(), file.size());
  if (const JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
      status != JXL_DEC_BASIC_INFO) {
    return failure(status);
  }

  JxlBasicInfo basics{};
  JxlDecoderGetBasicInfo(decoder.get(), &basics);
  return check_size({basics.xsize, basics.ysize}, kJxlBytesAPixel).and_then([&] {
    return read_frame(decoder.get(), basics, side);
  });
}

}  // namespace

const Codec akin_codec_2 = decode_jxl;

}  // namespace sig
