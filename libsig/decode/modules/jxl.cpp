// What inspect() needs to know of JPEG XL. The codec is in jxl_pixels.cpp.

#include "libsig/decode/inspect/jxl_module.hpp"

#include <jxl/decode_cxx.h>

#include <new>
#include <optional>
#include <utility>

#include "libsig/decode/inspect/reader.hpp"
#include "libsig/decode/limits.hpp"

namespace sig::inspection {
namespace {

/// The brightest white, in candelas, that libjxl gives a picture of ordinary range.
constexpr float kOrdinaryWhite = 255;

/// Recompression saves about a fifth, and more of a plain picture.
constexpr std::size_t kMostJpegGrowth = 4;

/// What libjxl may hold of a frame that others refer to, or of a JPEG's coefficients.
constexpr double kWorkingBytesAPixel = 16;

JxlDecoderPtr start_decoder(std::string_view file, int events) {
  JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  if (!decoder) {
    throw std::bad_alloc();
  }
  JxlDecoderSubscribeEvents(decoder.get(), events);
  JxlDecoderSetInput(decoder.get(), unsigned_bytes(file).data(), file.size());
  return decoder;
}

std::uint8_t* room_in(std::string& bytes) {
  return reinterpret_cast<std::uint8_t*>(bytes.data());
}

void read_channels(const JxlDecoder* decoder, const JxlBasicInfo& basics, JxlFacts& facts) {
  facts.bits = basics.bits_per_sample;
  facts.is_gray = basics.num_color_channels == 1;
  facts.keeps_own_colors = basics.uses_original_profile != 0;
  facts.is_high_dynamic_range = basics.intensity_target > kOrdinaryWhite;
  for (std::size_t index = 0; index < basics.num_extra_channels; ++index) {
    JxlExtraChannelInfo channel{};
    JxlDecoderGetExtraChannelInfo(decoder, index, &channel);
    const bool is_alpha = channel.type == JXL_CHANNEL_ALPHA && !facts.has_alpha;
    facts.has_alpha |= is_alpha;
    facts.has_depth |= channel.type == JXL_CHANNEL_DEPTH;
    facts.is_cmyk |= channel.type == JXL_CHANNEL_BLACK;
    facts.has_other_channels |=
        !is_alpha && channel.type != JXL_CHANNEL_DEPTH && channel.type != JXL_CHANNEL_BLACK;
  }
}

/// Steps over the pixels. Returns the picture's size.
Size read_frames(std::string_view file, JxlFacts& facts) {
  const JxlDecoderPtr decoder =
      start_decoder(file, JXL_DEC_BASIC_INFO | JXL_DEC_FRAME | JXL_DEC_FULL_IMAGE);
  JxlDecoderSetCoalescing(decoder.get(), JXL_FALSE);
  JxlBasicInfo basics{};
  while (true) {
    const JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
    if (status == JXL_DEC_BASIC_INFO) {
      JxlDecoderGetBasicInfo(decoder.get(), &basics);
      read_channels(decoder.get(), basics, facts);
      if (!check_size({basics.xsize, basics.ysize}, kWorkingBytesAPixel)) {
        return {basics.xsize, basics.ysize};
      }
    } else if (status == JXL_DEC_NEED_IMAGE_OUT_BUFFER &&
               JxlDecoderSkipCurrentFrame(decoder.get()) == JXL_DEC_SUCCESS) {
      continue;
    } else if (status == JXL_DEC_FRAME) {
      JxlFrameHeader header{};
      JxlDecoderGetFrameHeader(decoder.get(), &header);
      ++(header.duration > 0 || header.is_last != 0 ? facts.frames : facts.layers);
    } else {
      facts.is_read = status == JXL_DEC_SUCCESS;
      facts.is_cut_short = status == JXL_DEC_NEED_MORE_INPUT;
      facts.spare_bytes = facts.is_read ? JxlDecoderReleaseInput(decoder.get()) : 0;
      return {basics.xsize, basics.ysize};
    }
  }
}

/// Returns whether there is a recipe for a JPEG file.
bool read_boxes(std::string_view file, JxlFacts& facts) {
  constexpr std::size_t kFirstRoom = 64 << 10;
  const JxlDecoderPtr decoder = start_decoder(file, JXL_DEC_BOX);
  JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE);
  JxlDecoderCloseInput(decoder.get());

  bool has_recipe = false;
  std::size_t spent = 0;
  std::optional<std::string> content;
  while (true) {
    const JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get());
    const bool wants_room = status == JXL_DEC_BOX_NEED_MORE_OUTPUT;
    if (content) {
      content->resize(content->size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
    }
    if (content && (status == JXL_DEC_BOX || status == JXL_DEC_SUCCESS)) {
      spent += kFirstRoom + content->size();
      facts.unpacked.push_back(*std::exchange(content, std::nullopt));
    }
    if (status == JXL_DEC_BOX) {
      JxlBoxType type{};
      JxlDecoderGetBoxType(decoder.get(), type, JXL_FALSE);
      has_recipe |= std::string_view(type, sizeof type) == "jbrd";
      content = std::string_view(type, sizeof type) == "brob" ? std::optional<std::string>("")
                                                              : std::nullopt;
    } else if (!wants_room) {
      return has_recipe;
    }

    if (content) {
      const std::size_t used = content->size();
      if (spent + used > kMaxBlockBytes) {
        return has_recipe;
      }
      content->resize(2 * used + kFirstRoom);
      JxlDecoderSetBoxBuffer(decoder.get(), room_in(*content) + used, content->size() - used);
    }
  }
}

std::string original_jpeg(std::string_view file) {
  const JxlDecoderPtr decoder =
      start_decoder(file, JXL_DEC_JPEG_RECONSTRUCTION | JXL_DEC_FULL_IMAGE);
  if (JxlDecoderProcessInput(decoder.get()) != JXL_DEC_JPEG_RECONSTRUCTION) {
    return {};
  }

  constexpr std::size_t kLeastRoom = 1 << 20;
  std::string jpeg(kLeastRoom + kMostJpegGrowth * file.size(), '\0');
  JxlDecoderSetJPEGBuffer(decoder.get(), room_in(jpeg), jpeg.size());
  const bool is_whole = JxlDecoderProcessInput(decoder.get()) == JXL_DEC_FULL_IMAGE;
  jpeg.resize(is_whole ? jpeg.size() - JxlDecoderReleaseJPEGBuffer(decoder.get()) : 0);
  return jpeg;
}

JxlFacts probe(std::string_view file) {
  JxlFacts facts;
  const Size size = read_frames(file, facts);
  if (read_boxes(file, facts) && check_size(size, kWorkingBytesAPixel)) {
    facts.jpeg = original_jpeg(file);
  }
  return facts;
}

}  // namespace

const JxlProbe akin_jxl_probe_1 = probe;

}  // namespace sig::inspection
