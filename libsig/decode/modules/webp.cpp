// WebP, by libwebp. Through libvips, which is also slow to load, a small one costs twice as much.

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "libsig/decode/exif.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/modules.hpp"
#include "libsig/decode/row_shrinker.hpp"
#include "libsig/decode/ycbcr.hpp"

namespace sig {
namespace {

/// Planes of luma and chroma; or RGBA, of which the lossless decoder keeps a copy.
constexpr double kPlanarBytesAPixel = 1.5;
constexpr double kRgbaBytesAPixel = 8;

/// How WebPBitstreamFeatures names it.
constexpr int kLosslessFormat = 2;

using Demuxer = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

std::span<const std::uint8_t> chunk_in(const Demuxer& file, const char* name) {
  WebPChunkIterator found{};
  WebPDemuxGetChunk(file.get(), name, 1, &found);
  return {found.chunk.bytes, found.chunk.size};
}

Raster shrink_planes(const WebPYUVABuffer& planes, Size size, Size target) {
  const Extent half{size.width / 2.0, size.height / 2.0};
  std::vector<Shrinker> shrinkers;
  shrinkers.emplace_back(extent_of(size), 1, target).add_rows(planes.y, planes.y_stride);
  shrinkers.emplace_back(half, 1, target).add_rows(planes.u, planes.u_stride);
  shrinkers.emplace_back(half, 1, target).add_rows(planes.v, planes.v_stride);
  return join_planes(std::move(shrinkers), coding_of(VideoColors{.is_full_range = false}));
}

/// An animation's first frame may cover only a part of the canvas. The rest is transparent.
Raster shrink_rgba(const WebPRGBABuffer& pixels, const WebPIterator& frame, Size canvas,
                   Size target) {
  RowShrinker shrinker(canvas, {.has_alpha = true}, target);
  const std::vector<std::uint8_t> blank(std::size_t{4} * canvas.width);
  std::vector<std::uint8_t> drawn = blank;
  for (std::uint32_t row = 0; row < canvas.height; ++row) {
    const std::int64_t frame_row = std::int64_t{row} - frame.y_offset;
    const bool is_drawn = frame_row >= 0 && frame_row < frame.height;
    if (is_drawn) {
      std::copy_n(pixels.rgba + frame_row * pixels.stride, std::size_t{4} * frame.width,
                  &drawn[std::size_t{4} * frame.x_offset]);
    }
    shrinker.add_row(row, (is_drawn ? drawn : blank).data());
  }
  return std::move(shrinker).finish();
}

StoredOrError read_frame(const WebPIterator& frame, Size canvas, Size target) {
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &config.input);
  const bool is_lossless = config.input.format == kLosslessFormat;
  const bool is_planar =
      !is_lossless && frame.has_alpha == 0 && size_from(frame.width, frame.height) == canvas;
  if (Verdict fits = check_size(canvas, is_planar ? kPlanarBytesAPixel : kRgbaBytesAPixel); !fits) {
    return tl::unexpected(fits.error());
  }

  config.output.colorspace = is_planar ? MODE_YUV : MODE_RGBA;
  config.options.bypass_filtering = shows_blocks(canvas, target) ? 0 : 1;
  const VP8StatusCode status = WebPDecode(frame.fragment.bytes, frame.fragment.size, &config);
  const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> output(&config.output,
                                                                            WebPFreeDecBuffer);
  if (status == VP8_STATUS_OUT_OF_MEMORY) {
    return out_of_memory();
  }
  if (status != VP8_STATUS_OK || output->width != frame.width || output->height != frame.height) {
    return damaged("its pixels do not decode");
  }

  return Stored{is_planar ? shrink_planes(output->u.YUVA, canvas, target)
                          : shrink_rgba(output->u.RGBA, frame, canvas, target),
                canvas,
                1,
                {},
                is_lossless ? kLosslessQuality : std::uint8_t{0}};
}

StoredOrError decode_webp(Format /*format*/, Source& source, std::uint32_t side) {
  const std::vector<std::uint8_t> bytes = source.bytes(0, source.size());
  const WebPData data{bytes.data(), bytes.size()};
  WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
  const Demuxer file(WebPDemuxPartial(&data, &state), WebPDemuxDelete);
  WebPIterator frame{};
  if (WebPDemuxGetFrame(file.get(), 1, &frame) == 0 || frame.complete == 0) {
    return damaged(state == WEBP_DEMUX_PARSE_ERROR ? "its header is malformed" : kEndsTooEarly);
  }

  const Size canvas{WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                    WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT)};
  return read_frame(frame, canvas, shrunk_size(canvas, side)).map([&](Stored stored) {
    const std::span<const std::uint8_t> profile = chunk_in(file, "ICCP");
    stored.profile.assign(profile.begin(), profile.end());
    stored.orientation = read_exif(chunk_in(file, "EXIF")).orientation;
    return stored;
  });
}

}  // namespace

const Codec akin_codec_2 = decode_webp;

}  // namespace sig
