// Camera RAW files, by the preview that the camera wrote into them.

#include <libraw.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <new>

#include "libsig/decode/jpeg/jpeg.hpp"
#include "libsig/decode/limits.hpp"
#include "libsig/decode/modules.hpp"
#include "libsig/decode/modules/tiff_page.hpp"

namespace sig {
namespace {

/// Smaller previews are the 160 by 120 kind, which cameras pad with black bars.
constexpr std::uint32_t kLeastPreviewSide = 160;

/// The sensor's values, and four channels at half the size.
constexpr double kDevelopingBytesAPixel = 4;

/// The EXIF orientation for each of LibRaw's `flip` values.
constexpr std::array kOrientations = {1, 2, 4, 3, 5, 8, 6, 7};

/// LibRaw reads a byte at a time, and scans text, so stdio does the work.
class RawStream : public LibRaw_abstract_datastream {
 public:
  explicit RawStream(Source& source) : cursor_{source} {
    cookie_io_functions_t functions{};
    functions.read = [](void* cursor, char* bytes, std::size_t count) -> ssize_t {
      return static_cast<Cursor*>(cursor)->read(bytes, count);
    };
    functions.seek = [](void* cursor, off64_t* offset, int whence) {
      *offset = static_cast<Cursor*>(cursor)->seek(*offset, whence);
      return *offset < 0 ? -1 : 0;
    };
    file_ = fopencookie(&cursor_, "rb", functions);
    if (file_ == nullptr) {
      throw std::bad_alloc();
    }
  }
  ~RawStream() override { std::fclose(file_); }
  RawStream(const RawStream&) = delete;
  RawStream& operator=(const RawStream&) = delete;

  int valid() override { return 1; }
  int read(void* items, std::size_t size, std::size_t count) override {
    return std::fread(items, size, count, file_);
  }
  int seek(INT64 offset, int whence) override { return fseeko(file_, offset, whence); }
  INT64 tell() override { return ftello(file_); }
  INT64 size() override { return cursor_.source.size(); }
  int get_char() override { return getc_unlocked(file_); }
  char* gets(char* line, int room) override { return std::fgets(line, room, file_); }
  int scanf_one(const char* format, void* value) override {
    return std::fscanf(file_, format, value);
  }
  int eof() override { return std::feof(file_); }
#if !LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
  void* make_jas_stream() override {
    return nullptr;
  }
#endif

 private:
  Cursor cursor_;
  std::FILE* file_;
};

tl::unexpected<DecodeError> failure(int code) {
  switch (code) {
    case LIBRAW_FILE_UNSUPPORTED:
    case LIBRAW_NOT_IMPLEMENTED:
    case LIBRAW_UNSUPPORTED_THUMBNAIL:
      return refusal(DecodeError::Cause::kUnsupported,
                     "is a RAW file that the installed LibRaw does not know");
    case LIBRAW_UNSUFFICIENT_MEMORY:
    case LIBRAW_TOO_BIG:
      return out_of_memory();
    default:
      return damaged(libraw_strerror(code));
  }
}

using Bitmap = std::unique_ptr<libraw_processed_image_t, decltype(&LibRaw::dcraw_clear_mem)>;

StoredOrError shrink_bitmap(const Bitmap& bitmap, int code, std::uint32_t side) {
  if (!bitmap) {
    return failure(code);
  }
  if (bitmap->type == LIBRAW_IMAGE_JPEG) {
    Source jpeg({bitmap->data, bitmap->data_size});
    return decode_jpeg(jpeg, side);
  }

  const Size size{bitmap->width, bitmap->height};
  const std::size_t pixels = std::size_t{size.width} * size.height;
  const std::size_t channels = pixels == 0 ? 0 : bitmap->data_size / pixels;
  if (bitmap->bits != 8 || (channels != 1 && channels != 3)) {
    return failure(LIBRAW_UNSUPPORTED_THUMBNAIL);
  }
  return Stored{shrink(bitmap->data, size.width * channels, extent_of(size), channels,
                       shrunk_size(size, side)),
                size,
                1,
                {}};
}

StoredOrError read_preview(LibRaw& raw, std::uint32_t side) {
  int code = raw.unpack_thumb();
  const Bitmap bitmap(code == LIBRAW_SUCCESS ? raw.dcraw_make_mem_thumb(&code) : nullptr,
                      LibRaw::dcraw_clear_mem);
  return shrink_bitmap(bitmap, code, side);
}

/// For files without a good preview. At half the size, nothing needs interpolating.
StoredOrError develop(LibRaw& raw, std::uint32_t side) {
  const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
  return check_size({sizes.raw_width, sizes.raw_height}, kDevelopingBytesAPixel).and_then([&] {
    raw.imgdata.params.half_size = 1;
    raw.imgdata.params.use_camera_wb = 1;
    raw.imgdata.params.user_flip = 0;
    int code = raw.unpack();
    if (code == LIBRAW_SUCCESS) {
      code = raw.dcraw_process();
    }
    const Bitmap bitmap(code == LIBRAW_SUCCESS ? raw.dcraw_make_mem_image(&code) : nullptr,
                        LibRaw::dcraw_clear_mem);
    return shrink_bitmap(bitmap, code, side);
  });
}

/// LibRaw takes many a scan in grey or in inks for a sensor's values, if it names its scanner. In a
/// true RAW file other than DNG, a finished first page is only a small preview.
bool is_plain_tiff(const LibRaw& raw, Source& source) {
  const Size page = finished_first_page(source);
  const libraw_image_sizes_t& sensor = raw.imgdata.sizes;
  return raw.imgdata.idata.dng_version == 0 &&
         2.0 * page.width * page.height > 1.0 * sensor.raw_width * sensor.raw_height;
}

/// Previews are rounded, and leave out a sensor's margins, by less than this.
constexpr double kShapeTolerance = 1.02;

double aspect_of(Size size) {
  return 1.0 * size.width / std::max(size.height, 1U);
}

/// Previews lie as the sensor does, except for a few that come turned already. One that is cut to
/// an upright shape, such as 3:4, is less long than the sensor.
bool is_turned_already(Size preview, Size sensor, int orientation) {
  constexpr int kFirstQuarterTurn = 5;
  const double shape = std::log(aspect_of(preview));
  const double own = std::log(aspect_of(sensor));
  return orientation >= kFirstQuarterTurn && shape * own < 0 &&
         std::abs(shape) > std::abs(own) - std::log(kShapeTolerance);
}

/// The part of `sensor` that a preview shows. A camera that is set to 1:1 or 16:9 cuts only that.
Size part_shown(Size sensor, Size preview) {
  const double widening = aspect_of(preview) / aspect_of(sensor);
  if (widening > kShapeTolerance) {
    sensor.height = std::lround(std::max(sensor.height / widening, 1.0));
  } else if (widening < 1 / kShapeTolerance) {
    sensor.width = std::lround(std::max(sensor.width * widening, 1.0));
  }
  return sensor;
}

StoredOrError decode_raw(Format format, Source& source, std::uint32_t side) {
  RawStream stream(source);
  const auto raw = std::make_unique<LibRaw>();
  raw->set_dataerror_handler(nullptr, nullptr);
  if (const int code = raw->open_datastream(&stream); code != LIBRAW_SUCCESS) {
    return failure(code);
  }
  if (format == Format::kTiff && is_plain_tiff(*raw, source)) {
    return failure(LIBRAW_FILE_UNSUPPORTED);
  }

  const Size size{raw->imgdata.sizes.width, raw->imgdata.sizes.height};
  const int orientation = kOrientations[raw->imgdata.sizes.flip & 7];
  StoredOrError stored = read_preview(*raw, side);
  if (!stored || std::min(stored->full_size.width, stored->full_size.height) < kLeastPreviewSide) {
    if (StoredOrError developed = develop(*raw, side); developed || !stored) {
      stored = std::move(developed);
    }
  }

  if (stored) {
    const bool is_turned = is_turned_already(stored->full_size, size, orientation);
    stored->full_size =
        part_shown(is_turned ? Size{size.height, size.width} : size, stored->full_size);
    stored->orientation = is_turned ? 1 : orientation;
    stored->quality = kLosslessQuality;
  }
  return stored;
}

}  // namespace

const Codec akin_codec_2 = decode_raw;

}  // namespace sig
