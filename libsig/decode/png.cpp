#include "libsig/decode/png.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>
#include <new>
#include <optional>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/orientation.hpp"
#include "libsig/decode/row_kernels.hpp"

namespace sig {
namespace {

/// The pixels that one pass of a file brings: every `step`th from `first` on.
struct Pass {
  Size first{0, 0};
  Size step{1, 1};
  Size count;
};

std::vector<Pass> passes_of(Size size, bool is_interlaced) {
  if (!is_interlaced) {
    return {Pass{.count = size}};
  }

  std::vector<Pass> passes;
  for (std::uint32_t index = 0; index < PNG_INTERLACE_ADAM7_PASSES; ++index) {
    const Pass pass{{PNG_PASS_START_COL(index), PNG_PASS_START_ROW(index)},
                    {1U << PNG_PASS_COL_SHIFT(index), 1U << PNG_PASS_ROW_SHIFT(index)},
                    {PNG_PASS_COLS(size.width, index), PNG_PASS_ROWS(size.height, index)}};
    if (pass.count.width != 0 && pass.count.height != 0) {
      passes.push_back(pass);
    }
  }
  return passes;
}

/// Reads rows as 8-bit grey or RGB, laid on white.
class PngReader {
 public:
  explicit PngReader(Source& source) : source_(source) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                  [](png_structp, const char*) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) {
      png_destroy_read_struct(&png_, nullptr, nullptr);
      throw std::bad_alloc();
    }
  }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  Verdict read_header() {
    if (!attempt([this] { read_info(); })) {
      return failure();
    }
    if (Verdict fits = check_size(size()); !fits) {
      return fits;
    }
    if (!attempt([this] { choose_layout(); })) {
      return failure();
    }

    row_.resize(png_get_rowbytes(png_, info_));
    flattened_.resize(png_get_channels(png_, info_) == 4 ? row_.size() : 0);
    return {};
  }

  Size size() const {
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }
  std::uint32_t channels() const { return png_get_channels(png_, info_) == 1 ? 1 : 3; }
  bool is_interlaced() const { return png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE; }
  bool is_cut_short() const { return is_cut_short_; }
  tl::unexpected<DecodeError> failure() const { return damaged(message_.data()); }

  /// The next row, which has `width` pixels, or null.
  const std::uint8_t* read_row(std::size_t width) {
    if (!attempt([this] { png_read_row(png_, row_.data(), nullptr); })) {
      return nullptr;
    }
    if (flattened_.empty()) {
      return row_.data();
    }
    flatten_on_white({row_.data(), 4 * width}, flattened_.data());
    return flattened_.data();
  }

  /// Checks the last checksum, and finds an EXIF block that follows the pixels.
  bool read_trailer() {
    return attempt([this] { png_read_end(png_, info_); });
  }

  Stored with_metadata(Raster raster) const {
    Stored stored{std::move(raster), size(), 1, {}, kLosslessQuality};
    png_bytep bytes = nullptr;
    png_uint_32 count = 0;
    if (png_get_eXIf_1(png_, info_, &count, &bytes) != 0) {
      stored.orientation = exif_orientation({bytes, count});
    }

    png_charp name = nullptr;
    int compression = 0;
    if (png_get_iCCP(png_, info_, &name, &compression, &bytes, &count) != 0) {
      stored.profile.assign(bytes, bytes + count);
    }
    return stored;
  }

 private:
  /// Errors leave `calls` by longjmp, so they may hold nothing with a destructor.
  template <typename Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      return false;
    }
    calls();
    return true;
  }

  static void on_error(png_structp png, const char* message) {
    auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
    std::strncpy(self.message_.data(), message, self.message_.size() - 1);
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
    if (self.source_.read(self.offset_, {bytes, count}) < count) {
      self.is_cut_short_ = true;
      png_error(png, "it ends too early");
    }
    self.offset_ += count;
  }

  void read_info() {
    png_set_read_fn(png_, this, on_read);
    // check_size() gives the better message.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png_, kMaxProfileBytes);
    // Each chunk's CRC covers the same bytes, at a fraction of the cost.
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    // Text can inflate to gigabytes, and is of no use here.
    static constexpr png_byte kTextChunks[] = "tEXt\0zTXt\0iTXt";
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, kTextChunks, 3);
    png_read_info(png_, info_);
  }

  void choose_layout() {
    png_set_expand(png_);
    png_set_scale_16(png_);
    if ((png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 ||
        png_get_valid(png_, info_, PNG_INFO_tRNS) != 0) {
      png_set_gray_to_rgb(png_);
    }
    png_read_update_info(png_, info_);
  }

  Source& source_;
  std::uint64_t offset_ = 0;
  bool is_cut_short_ = false;
  std::array<char, 128> message_{};
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::vector<std::uint8_t> row_;
  std::vector<std::uint8_t> flattened_;
};

/// Shrinks the next pass as a picture of its own, which it is unless the file is interlaced.
StoredOrError read_one_pass(PngReader& reader, const Pass& pass, Size target) {
  Shrinker shrinker(extent_of(pass.count), reader.channels(), target);
  std::uint32_t row = 0;
  for (; row < pass.count.height; ++row) {
    const std::uint8_t* samples = reader.read_row(pass.count.width);
    if (samples == nullptr) {
      break;
    }
    shrinker.add_row(row, samples);
  }

  if (row < pass.count.height &&
      !(reader.is_cut_short() && check_rows_present(row, pass.count.height))) {
    return reader.failure();
  }
  if (row == reader.size().height && !reader.is_interlaced()) {
    reader.read_trailer();
  }
  return reader.with_metadata(std::move(shrinker).finish());
}

/// An interlaced file that is cut short still holds the whole picture, more coarsely.
StoredOrError read_last_whole_pass(Source& source, std::span<const Pass> whole, Size target) {
  PngReader reader(source);
  return reader.read_header().and_then([&] {
    for (const Pass& pass : whole.first(whole.size() - 1)) {
      for (std::uint32_t row = 0; row < pass.count.height; ++row) {
        if (reader.read_row(0) == nullptr) {
          return StoredOrError(reader.failure());
        }
      }
    }
    return read_one_pass(reader, whole.back(), target);
  });
}

StoredOrError read_interlaced(Source& source, PngReader& reader, std::span<const Pass> passes,
                              Size target) {
  const std::size_t channels = reader.channels();
  Shrinker shrinker(extent_of(reader.size()), channels, target, Shrinker::Order::kInterlaced);
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    std::vector<std::uint8_t> spread(reader.size().width * channels);
    for (std::uint32_t row = 0; row < pass.count.height; ++row) {
      const std::uint8_t* samples = reader.read_row(pass.count.width);
      if (samples == nullptr) {
        return reader.is_cut_short() && index > 0
                   ? read_last_whole_pass(source, passes.first(index), target)
                   : reader.failure();
      }

      for (std::size_t pixel = 0; pixel < pass.count.width; ++pixel) {
        const std::size_t column = pass.first.width + pixel * pass.step.width;
        for (std::size_t channel = 0; channel < channels; ++channel) {
          spread[column * channels + channel] = samples[pixel * channels + channel];
        }
      }
      shrinker.add_row(pass.first.height + row * pass.step.height, spread.data());
    }
  }

  reader.read_trailer();
  return reader.with_metadata(std::move(shrinker).finish());
}

}  // namespace

StoredOrError decode_png(Source& source, std::uint32_t side) {
  PngReader reader(source);
  return reader.read_header().and_then([&] {
    const Size target = shrunk_size(reader.size(), side);
    const std::vector<Pass> passes = passes_of(reader.size(), reader.is_interlaced());
    return reader.is_interlaced() ? read_interlaced(source, reader, passes, target)
                                  : read_one_pass(reader, passes.front(), target);
  });
}

}  // namespace sig
