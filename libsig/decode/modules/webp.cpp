// WebP, by libwebp. Through libvips, which is also slow to load, a small one costs twice as much.

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "libsig/decode/coded_webp.hpp"
#include "libsig/decode/exif.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/modules.hpp"
#include "libsig/decode/modules/vp8_quantisers.hpp"
#include "libsig/decode/row_shrinker.hpp"
#include "libsig/decode/ycbcr.hpp"

namespace sig {
namespace {

/// Planes of luma and chroma; or RGBA, of which the lossless decoder keeps a copy.
constexpr double kPlanarBytesAPixel = 1.5;
constexpr double kRgbaBytesAPixel = 8;

/// How WebPBitstreamFeatures names it.
constexpr int kLosslessFormat = 2;

/// A chunk's name and length.
constexpr std::size_t kChunkHeaderBytes = 8;

/// A file in memory, and its first frame.
class WebpFile {
 public:
  explicit WebpFile(Source& source) : bytes_(source.bytes(0, source.size())) {
    const WebPData data{bytes_.data(), bytes_.size()};
    demuxer_.reset(WebPDemuxPartial(&data, &state_));
    if (WebPDemuxGetFrame(demuxer_.get(), 1, &frame_) != 0) {
      WebPGetFeatures(frame_.fragment.bytes, frame_.fragment.size, &features_);
    }
  }

  bool has_frame() const { return frame_.complete != 0; }
  bool is_malformed() const { return state_ == WEBP_DEMUX_PARSE_ERROR; }
  const WebPIterator& frame() const { return frame_; }
  Size canvas() const {
    return {WebPDemuxGetI(demuxer_.get(), WEBP_FF_CANVAS_WIDTH),
            WebPDemuxGetI(demuxer_.get(), WEBP_FF_CANVAS_HEIGHT)};
  }

  bool is_lossless() const { return features_.format == kLosslessFormat; }
  /// Whether planes of luma and chroma are all that there is to the picture.
  bool is_planar() const {
    return !is_lossless() && frame_.has_alpha == 0 &&
           size_from(frame_.width, frame_.height) == canvas();
  }

  std::span<const std::uint8_t> chunk(const char* name) const {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(demuxer_.get(), name, 1, &found);
    return {found.chunk.bytes, found.chunk.size};
  }
  int orientation() const { return read_exif(chunk("EXIF")).orientation; }

 private:
  std::vector<std::uint8_t> bytes_;
  std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> demuxer_{nullptr, WebPDemuxDelete};
  WebPDemuxState state_ = WEBP_DEMUX_PARSE_ERROR;
  WebPIterator frame_{};
  WebPBitstreamFeatures features_{};
};

/// Decodes the first frame, and returns what `use` makes of its pixels.
template <typename Use>
auto with_pixels(const WebpFile& file, bool is_filtered, const Use& use)
    -> tl::expected<std::invoke_result_t<Use, WebPDecBuffer>, DecodeError> {
  if (!file.has_frame()) {
    return damaged(file.is_malformed() ? "its header is malformed" : kEndsTooEarly);
  }
  const double bytes_a_pixel = file.is_planar() ? kPlanarBytesAPixel : kRgbaBytesAPixel;
  if (Verdict fits = check_size(file.canvas(), bytes_a_pixel); !fits) {
    return tl::unexpected(fits.error());
  }

  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  config.output.colorspace = file.is_planar() ? MODE_YUV : MODE_RGBA;
  config.options.bypass_filtering = is_filtered ? 0 : 1;
  const WebPIterator& frame = file.frame();
  const VP8StatusCode status = WebPDecode(frame.fragment.bytes, frame.fragment.size, &config);
  const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> output(&config.output,
                                                                            WebPFreeDecBuffer);
  if (status == VP8_STATUS_OUT_OF_MEMORY) {
    return out_of_memory();
  }
  if (status != VP8_STATUS_OK || output->width != frame.width || output->height != frame.height) {
    return damaged("its pixels do not decode");
  }
  return use(*output);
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

StoredOrError decode_webp(Format /*format*/, Source& source, std::uint32_t side) {
  const WebpFile file(source);
  const Size canvas = file.canvas();
  const Size target = shrunk_size(canvas, side);
  return with_pixels(file, shows_blocks(canvas, target), [&](const WebPDecBuffer& pixels) {
    const std::span<const std::uint8_t> profile = file.chunk("ICCP");
    return Stored{file.is_planar() ? shrink_planes(pixels.u.YUVA, canvas, target)
                                   : shrink_rgba(pixels.u.RGBA, file.frame(), canvas, target),
                  canvas,
                  file.orientation(),
                  {profile.begin(), profile.end()},
                  file.is_lossless() ? kLosslessQuality : std::uint8_t{0}};
  });
}

Picture interleaved(const WebPYUVABuffer& planes, std::span<const std::uint8_t> indices,
                    Size size) {
  const std::size_t pixels = std::size_t{size.width} * size.height;
  const std::size_t macroblocks_across = (size.width + vp8::kMacroblock - 1) / vp8::kMacroblock;
  Picture picture{size, std::vector<std::uint8_t>(3 * pixels), std::vector<std::uint8_t>(pixels)};
  std::uint8_t* color = picture.rgb.data();
  std::uint8_t* index = picture.alpha.data();
  for (std::size_t y = 0; y < size.height; ++y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      *color++ = planes.y[y * planes.y_stride + x];
      *color++ = planes.u[y / 2 * planes.u_stride + x / 2];
      *color++ = planes.v[y / 2 * planes.v_stride + x / 2];
      *index++ = indices[y / vp8::kMacroblock * macroblocks_across + x / vp8::kMacroblock];
    }
  }
  return picture;
}

std::optional<CodedWebp> decode_planes(Source& source) {
  const WebpFile file(source);
  if (!file.is_planar()) {
    return std::nullopt;
  }

  auto coded = with_pixels(file, /*is_filtered=*/false, [&](const WebPDecBuffer& pixels) {
    const std::span chunk(file.frame().fragment.bytes, file.frame().fragment.size);
    const auto [indices, chroma_offset] =
        vp8::quantisers_of(chunk.subspan(kChunkHeaderBytes), file.canvas());
    return CodedWebp{interleaved(pixels.u.YUVA, indices, file.canvas()), chroma_offset,
                     file.orientation()};
  });
  return coded ? std::optional(std::move(*coded)) : std::nullopt;
}

}  // namespace

const Codec akin_codec_2 = decode_webp;
const WebpPlanesCodec akin_webp_planes_1 = decode_planes;

}  // namespace sig
