#pragma once

#include <png.h>

#include <array>
#include <cstdint>
#include <vector>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/png/inflating_stream.hpp"
#include "libsig/decode/row_shrinker.hpp"

namespace sig {

/// Has libpng read rows as grey or RGB, with or without alpha, and reports errors as values.
class PngReader {
 public:
  /// `white_bits` is as in RowLayout, and counts only in a file of 16 bits.
  PngReader(Source& source, int white_bits);
  ~PngReader();
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  /// Call it first, and once.
  Verdict read_header();

  Size size() const;
  RowLayout layout() const;
  bool is_interlaced() const;

  /// The next row, or null. The passes of an interlaced file come one after the other, as small
  /// pictures.
  const std::uint8_t* read_row();

  /// After the last row, finds an EXIF block that follows the pixels.
  void read_trailer();

  Stored with_metadata(Raster raster) const;

  /// These two tell why reading failed.
  bool is_cut_short() const { return stream_.failure() == InflatingStream::Failure::kCutShort; }
  tl::unexpected<DecodeError> failure() const { return damaged(message_.data()); }

 private:
  /// Errors leave `calls` by longjmp, so they may hold nothing with a destructor.
  template <typename Calls>
  bool attempt(const Calls& calls);

  static void on_error(png_structp png, const char* message);
  static void on_read(png_structp png, png_bytep bytes, std::size_t count);
  [[noreturn]] static void report(png_structp png, InflatingStream::Failure failure);
  void read_plain_row();
  void read_info();
  void choose_layout();

  InflatingStream stream_;
  int white_bits_;
  std::array<char, 128> message_{};
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::vector<std::uint8_t> row_;
  /// Empty unless the rows are plain: RGB or RGBA of 8 bits as they stand, and not interlaced.
  std::vector<std::uint8_t> above_;
};

}  // namespace sig
