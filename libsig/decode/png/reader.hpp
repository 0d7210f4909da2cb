#pragma once

#include <png.h>

#include <array>
#include <cstdint>
#include <vector>

#include "libsig/decode/limits.hpp"
#include "libsig/decode/png/inflating_stream.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// Has libpng read rows as 8-bit grey or RGB, lays them on white, and reports errors as values.
class PngReader {
 public:
  explicit PngReader(Source& source);
  ~PngReader();
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  /// Call it first, and once.
  Verdict read_header();

  Size size() const;
  std::uint32_t channels() const;
  bool is_interlaced() const;

  /// The next row, of which `width` pixels are wanted, or null. The passes of an interlaced file
  /// come one after the other, as small pictures.
  const std::uint8_t* read_row(std::size_t width);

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
  void read_info();
  void choose_layout();

  InflatingStream stream_;
  std::array<char, 128> message_{};
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::vector<std::uint8_t> row_;
  std::vector<std::uint8_t> flattened_;
  bool is_transparent_ = false;
};

}  // namespace sig
