// AVIF, with dav1d as the decoder.

#include <dav1d/dav1d.h>

#include <cerrno>
#include <memory>
#include <new>

#include "libsig/decode/heif/heif.hpp"
#include "libsig/decode/modules.hpp"

namespace sig {
namespace {

using Decoder =
    std::unique_ptr<Dav1dContext, decltype([](Dav1dContext* context) { dav1d_close(&context); })>;

Decoder open_decoder(const CodedFrame& coded) {
  Dav1dSettings settings;
  dav1d_default_settings(&settings);
  // Each core has a decoder process of its own.
  settings.n_threads = 1;
  settings.frame_size_limit = coded.most_pixels;
  settings.logger.callback = nullptr;
  // Of a picture that is coded in layers, only the finished one.
  settings.all_layers = 0;
  if (!coded.is_filtered) {
    settings.inloop_filters = DAV1D_INLOOPFILTER_NONE;
    settings.apply_grain = 0;
  }

  Dav1dContext* context = nullptr;
  if (dav1d_open(&context, &settings) != 0) {
    throw std::bad_alloc();
  }
  return Decoder(context);
}

Frame frame_of(const std::shared_ptr<Dav1dPicture>& picture) {
  const Dav1dSequenceHeader& header = *picture->seq_hdr;
  return {size_from(picture->p.w, picture->p.h),
          header.monochrome != 0,
          {1U << header.ss_hor, 1U << header.ss_ver},
          picture->p.bpc,
          {header.pri, header.trc, header.mtrx, header.color_range != 0},
          {picture->data[0], picture->data[1], picture->data[2]},
          {picture->stride[0], picture->stride[1], picture->stride[1]},
          picture};
}

std::optional<Frame> decode_frame(const CodedFrame& coded) {
  const Decoder decoder = open_decoder(coded);
  const std::shared_ptr<Dav1dPicture> picture(new Dav1dPicture{}, [](Dav1dPicture* done) {
    dav1d_picture_unref(done);
    delete done;
  });

  Dav1dData data{};
  int result = dav1d_data_wrap(
      &data, coded.data.data(), coded.data.size(), [](const std::uint8_t*, void*) {}, nullptr);
  if (result == 0) {
    result = dav1d_send_data(decoder.get(), &data);
    dav1d_data_unref(&data);
  }
  if (result == 0) {
    result = dav1d_get_picture(decoder.get(), picture.get());
  }

  if (result == DAV1D_ERR(ENOMEM)) {
    throw std::bad_alloc();
  }
  return result == 0 ? std::optional(frame_of(picture)) : std::nullopt;
}

StoredOrError decode_avif(Format /*format*/, Source& source, std::uint32_t side) {
  return decode_heif(source, side, {heif_compression_AV1, decode_frame});
}

}  // namespace

const Codec akin_codec_2 = decode_avif;

}  // namespace sig
