// HEIC, with libavcodec as the decoder. It brings many libraries, but is faster than libde265.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <memory>
#include <new>

#include "libsig/decode/heif/heif.hpp"
#include "libsig/decode/modules.hpp"

namespace sig {
namespace {

template <typename T, void (*kFree)(T**)>
auto owned(T* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return std::shared_ptr<T>(object, [](T* done) { kFree(&done); });
}

/// Whether a call to libavcodec worked.
bool succeeds(int result) {
  if (result == AVERROR(ENOMEM)) {
    throw std::bad_alloc();
  }
  return result >= 0;
}

bool open_decoder(AVCodecContext& context, const CodedFrame& coded) {
  // Each core has a decoder process of its own.
  context.thread_count = 1;
  context.max_pixels = coded.most_pixels;
  context.skip_loop_filter = coded.is_filtered ? AVDISCARD_NONE : AVDISCARD_ALL;
  // Otherwise the blocks after a fault are left blank, and a crop on the left is rounded down.
  context.err_recognition |= AV_EF_EXPLODE;
  context.flags |= AV_CODEC_FLAG_UNALIGNED;
  return succeeds(avcodec_open2(&context, nullptr, nullptr));
}

/// libheif puts its length before each unit of the stream, where libavcodec expects a start code.
void copy_with_start_codes(std::span<const std::uint8_t> units, std::uint8_t* result) {
  constexpr std::array<std::uint8_t, 4> kStartCode = {0, 0, 0, 1};
  std::ranges::copy(units, result);
  for (std::uint64_t start = 0; start + kStartCode.size() <= units.size();
       start += kStartCode.size() + AV_RB32(&units[start])) {
    std::ranges::copy(kStartCode, result + start);
  }
}

Frame frame_of(const std::shared_ptr<AVFrame>& frame) {
  const AVPixFmtDescriptor& format =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  return {size_from(frame->width, frame->height),
          format.nb_components == 1,
          {1U << format.log2_chroma_w, 1U << format.log2_chroma_h},
          format.comp[0].depth,
          {frame->color_primaries, frame->color_trc, frame->colorspace,
           frame->color_range == AVCOL_RANGE_JPEG},
          {frame->data[0], frame->data[1], frame->data[2]},
          {frame->linesize[0], frame->linesize[1], frame->linesize[2]},
          frame};
}

std::optional<Frame> decode_frame(const CodedFrame& coded) {
  const auto context = owned<AVCodecContext, avcodec_free_context>(
      avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_HEVC)));
  const auto packet = owned<AVPacket, av_packet_free>(av_packet_alloc());
  const auto frame = owned<AVFrame, av_frame_free>(av_frame_alloc());
  if (!open_decoder(*context, coded) || !succeeds(av_new_packet(packet.get(), coded.data.size()))) {
    return std::nullopt;
  }

  copy_with_start_codes(coded.data, packet->data);

  // No packet is the end of the stream.
  const bool is_decoded = succeeds(avcodec_send_packet(context.get(), packet.get())) &&
                          succeeds(avcodec_send_packet(context.get(), nullptr)) &&
                          succeeds(avcodec_receive_frame(context.get(), frame.get()));
  return is_decoded ? std::optional(frame_of(frame)) : std::nullopt;
}

StoredOrError decode_heic(Format /*format*/, Source& source, std::uint32_t side) {
  av_log_set_level(AV_LOG_QUIET);
  return decode_heif(source, side, {heif_compression_HEVC, decode_frame});
}

}  // namespace

const Codec akin_codec_2 = decode_heic;

}  // namespace sig
