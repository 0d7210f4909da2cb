#include "libsig/decode/png/reader.hpp"

#include <bit>
#include <csetjmp>
#include <cstring>
#include <new>

#include "libsig/decode/exif.hpp"
#include "libsig/decode/png/color_chunks.hpp"
#include "libsig/decode/png/unfilter.hpp"

namespace sig {

PngReader::PngReader(Source& source, int white_bits)
    : stream_(source),
      white_bits_(white_bits),
      png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                  [](png_structp, const char*) {})),
      info_(png_create_info_struct(png_)) {
  if (info_ == nullptr) {
    png_destroy_read_struct(&png_, nullptr, nullptr);
    throw std::bad_alloc();
  }
}

PngReader::~PngReader() {
  png_destroy_read_struct(&png_, &info_, nullptr);
}

template <typename Calls>
bool PngReader::attempt(const Calls& calls) {
  if (setjmp(png_jmpbuf(png_)) != 0) {
    return false;
  }
  calls();
  return true;
}

Verdict PngReader::read_header() {
  if (!attempt([this] { read_info(); })) {
    return failure();
  }
  if (Verdict fits = check_size(size()); !fits) {
    return fits;
  }
  const std::size_t stored_bytes = png_get_rowbytes(png_, info_);
  if (!attempt([this] { choose_layout(); })) {
    return failure();
  }

  row_.resize(png_get_rowbytes(png_, info_) + kRowSlack);
  if (png_get_rowbytes(png_, info_) == stored_bytes && layout().colors == 3 &&
      !layout().white_bits && !is_interlaced()) {
    above_.resize(row_.size());
  }
  return {};
}

Size PngReader::size() const {
  return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
}

RowLayout PngReader::layout() const {
  const int channels = png_get_channels(png_, info_);
  const bool is_deep = png_get_bit_depth(png_, info_) == kDeepBits;
  return {.colors = channels < 3 ? 1U : 3U,
          .has_alpha = channels % 2 == 0,
          .white_bits = is_deep ? std::optional(white_bits_) : std::nullopt};
}

bool PngReader::is_interlaced() const {
  return png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
}

const std::uint8_t* PngReader::read_row() {
  const bool is_read = attempt(
      [this] { above_.empty() ? png_read_row(png_, row_.data(), nullptr) : read_plain_row(); });
  return is_read ? row_.data() : nullptr;
}

/// libpng as Debian builds it undoes the filters a byte at a time, in most of a file's time.
void PngReader::read_plain_row() {
  const std::size_t bytes = row_.size() - kRowSlack;
  const std::uint8_t* filtered = stream_.take_pixels(1 + bytes);
  if (filtered == nullptr) {
    report(png_, stream_.failure());
  }
  row_.swap(above_);
  if (!unfilter_row(filtered, above_.data(), bytes, png_get_channels(png_, info_), row_.data())) {
    png_error(png_, "bad adaptive filter value");
  }
}

void PngReader::read_trailer() {
  attempt([this] { png_read_end(png_, info_); });
}

Stored PngReader::with_metadata(Raster raster) const {
  Stored stored{std::move(raster), size(), 1, {}, kLosslessQuality};
  png_bytep bytes = nullptr;
  png_uint_32 count = 0;
  if (png_get_eXIf_1(png_, info_, &count, &bytes) != 0) {
    stored.orientation = read_exif({bytes, count}).orientation;
  }
  stored.profile = profile_in(png_, info_, stored.raster);
  return stored;
}

void PngReader::on_error(png_structp png, const char* message) {
  auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
  std::strncpy(self.message_.data(), message, self.message_.size() - 1);
  png_longjmp(png, 1);
}

void PngReader::on_read(png_structp png, png_bytep bytes, std::size_t count) {
  InflatingStream& stream = *static_cast<InflatingStream*>(png_get_io_ptr(png));
  const bool is_header = (png_get_io_state(png) & PNG_IO_CHUNK_HDR) != 0;
  if (!(is_header ? stream.read_chunk_header({bytes, count}) : stream.read({bytes, count}))) {
    report(png, stream.failure());
  }
}

void PngReader::report(png_structp png, InflatingStream::Failure failure) {
  switch (failure) {
    case InflatingStream::Failure::kNone:
      png_error(png, "Not enough image data");
    case InflatingStream::Failure::kWrongCrc:
      png_error(png, "its pixels fail their checksum");
    case InflatingStream::Failure::kBadCompression:
      png_error(png, "its pixels do not decompress");
    default:
      png_error(png, kEndsTooEarly);
  }
}

void PngReader::read_info() {
  png_set_read_fn(png_, &stream_, on_read);
  // check_size() gives the better message.
  png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_chunk_malloc_max(png_, kMaxProfileBytes);
#ifdef PNG_IGNORE_ADLER32
  png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif

  // Text can inflate to gigabytes, and is of no use here.
  static constexpr png_byte kTextChunks[] = "tEXt\0zTXt\0iTXt";
  png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, kTextChunks, 3);
  keep_color_chunks(png_);
  png_read_info(png_, info_);

  // From here on, the stream checks the pixels' CRCs.
  png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE);
}

void PngReader::choose_layout() {
  png_set_expand(png_);
  if (std::endian::native == std::endian::little) {
    png_set_swap(png_);
  }
  png_read_update_info(png_, info_);
}

}  // namespace sig
