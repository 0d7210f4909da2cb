#include "libsig/decode/png/header.hpp"

#include <png.h>

#include <csetjmp>
#include <cstring>
#include <new>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/png/pixel_stream.hpp"

namespace sig {
namespace {

/// Has libpng read up to the pixels, keep quiet, and report errors as values.
class HeaderReader {
 public:
  explicit HeaderReader(Source& source)
      : file_{source},
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) {
      png_destroy_read_struct(&png_, nullptr, nullptr);
      throw std::bad_alloc();
    }
  }

  ~HeaderReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  HeaderReader(const HeaderReader&) = delete;
  HeaderReader& operator=(const HeaderReader&) = delete;

  /// Errors come back here by longjmp, so nothing with a destructor may be alive meanwhile.
  Verdict read() {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      return damaged(message_.data());
    }

    png_set_read_fn(png_, &file_, on_read);
    // check_size() gives the better message.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png_, kMaxProfileBytes);

    // Text can inflate to gigabytes, and is of no use here.
    static constexpr png_byte kTextChunks[] = "tEXt\0zTXt\0iTXt";
    static constexpr png_byte kVideoColorsChunk[] = "cICP";
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, kTextChunks, 3);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS, kVideoColorsChunk, 1);
    png_read_info(png_, info_);
    return {};
  }

  PngHeader header() const {
    PngHeader header;
    header.size = {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
    header.is_interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
    header.channels = png_get_channels(png_, info_);
    header.depth = png_get_bit_depth(png_, info_);
    header.is_grey = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) == 0;
    header.video_colors = video_colors();
    header.profile = profile(header.is_grey ? 1 : 3);
    header.pixels_offset = file_.position - kChunkHeaderBytes;
    read_colors(header);

    png_bytep exif = nullptr;
    png_uint_32 exif_bytes = 0;
    png_get_eXIf_1(png_, info_, &exif_bytes, &exif);
    header.exif.assign(exif, exif + exif_bytes);
    return header;
  }

 private:
  static void on_error(png_structp png, const char* message) {
    auto& self = *static_cast<HeaderReader*>(png_get_error_ptr(png));
    std::strncpy(self.message_.data(), message, self.message_.size() - 1);
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    if (static_cast<Cursor*>(png_get_io_ptr(png))->read(bytes, count) != count) {
      png_error(png, kEndsTooEarly);
    }
  }

  void read_colors(PngHeader& header) const {
    png_bytep alphas = nullptr;
    int alpha_count = 0;
    png_color_16p clear = nullptr;
    png_get_tRNS(png_, info_, &alphas, &alpha_count, &clear);

    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) {
      png_colorp colors = nullptr;
      int count = 0;
      png_get_PLTE(png_, info_, &colors, &count);
      for (int index = 0; index < count; ++index) {
        const png_byte alpha = index < alpha_count ? alphas[index] : 255;
        header.palette.push_back(
            {colors[index].red, colors[index].green, colors[index].blue, alpha});
      }
    } else if (clear != nullptr) {
      header.clear_color = {header.is_grey ? clear->gray : clear->red, clear->green, clear->blue};
    }
  }

  std::optional<VideoColors> video_colors() const {
    png_unknown_chunkp chunk = nullptr;
    if (png_get_unknown_chunks(png_, info_, &chunk) == 0 || chunk->size != 4) {
      return std::nullopt;
    }
    return VideoColors{chunk->data[0], chunk->data[1]};
  }

  /// From the first of the older ways to describe colour, in the standard's order.
  std::vector<std::uint8_t> profile(std::uint32_t channels) const {
    png_charp name = nullptr;
    int compression = 0;
    png_bytep bytes = nullptr;
    png_uint_32 count = 0;
    if (png_get_iCCP(png_, info_, &name, &compression, &bytes, &count) != 0) {
      return {bytes, bytes + count};
    }
    if (png_get_valid(png_, info_, PNG_INFO_sRGB) != 0) {
      return {};
    }

    double encoding_power = 1 / kUsualGamma;
    png_get_gAMA(png_, info_, &encoding_power);
    Chromaticities xy = kSrgbPrimaries;
    png_get_cHRM(png_, info_, &xy[6], &xy[7], &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]);
    return profile_of(xy, 1 / encoding_power, channels);
  }

  Cursor file_;
  std::array<char, 128> message_{};
  png_structp png_;
  png_infop info_;
};

}  // namespace

tl::expected<PngHeader, DecodeError> read_png_header(Source& source) {
  HeaderReader reader(source);
  return reader.read().map([&] { return reader.header(); });
}

}  // namespace sig
