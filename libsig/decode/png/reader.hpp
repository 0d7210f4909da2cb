#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libsig/decode/png/colors.hpp"
#include "libsig/decode/png/header.hpp"
#include "libsig/decode/png/pixel_stream.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// Reads a PNG file's rows as bytes of grey or RGB, laid on white.
class PngReader {
 public:
  /// `header` must outlive this.
  PngReader(Source& source, const PngHeader& header);

  std::uint32_t channels() const { return colors_.channels(); }

  /// Call it before the first row. The passes of an interlaced file come one after the other, as
  /// small pictures.
  void start_pass(Size size);

  /// The pass's next row, or null.
  const std::uint8_t* read_row();

  /// Checks what is left of the file, and adds its metadata to `raster`.
  StoredOrError finish(Raster raster);

  /// These two tell why reading failed.
  bool is_cut_short() const;
  tl::unexpected<DecodeError> failure() const;

 private:
  const PngHeader& header_;
  PixelStream stream_;
  PngColors colors_;
  bool has_unknown_filter_ = false;

  std::size_t width_ = 0;
  std::size_t rows_to_inflate_ = 0;
  std::vector<std::uint8_t> inflated_;
  std::span<const std::uint8_t> unread_;
  std::vector<std::uint8_t> row_;
  std::vector<std::uint8_t> above_;
};

}  // namespace sig
