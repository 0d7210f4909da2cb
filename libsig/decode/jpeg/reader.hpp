#pragma once

#include <array>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

// Needs <cstdio> first.
#include <jpeglib.h>

#include "libsig/decode/source.hpp"
#include "libsig/decode/stored.hpp"

namespace sig {

/// A libjpeg decompressor that reads from a Source, keeps quiet, and reports errors as values.
class JpegReader {
 public:
  explicit JpegReader(Source& source) : source_(source) {}
  ~JpegReader() { jpeg_destroy_decompress(&info_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  /// Reads up to the first scan's data. Call it first, and once.
  bool read_header();

  /// Runs `calls` to libjpeg, and tells whether they finished. A failure leaves them by longjmp,
  /// so no object with a destructor may be alive in them while libjpeg runs.
  template <typename Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(escape_) != 0) {
      return false;
    }
    calls();
    return true;
  }

  /// In buffered-image mode, within an attempt: takes in the next scan. False at the file's end.
  bool read_scan();
  int whole_scans() const { return whole_scans_; }

  /// Why an attempt failed. Nothing else may be asked of libjpeg after that.
  tl::unexpected<DecodeError> failure() const;

  jpeg_decompress_struct& info() { return info_; }
  const jpeg_decompress_struct& info() const { return info_; }

  /// Where in the source libjpeg reads next.
  std::uint64_t position() const { return next_offset_ - input_.bytes_in_buffer; }

  /// How many rows of the first scan were there, if its data ran out; otherwise all.
  std::uint32_t rows_present() const { return std::min(rows_before_end_, info_.image_height); }

  /// Whether a scan has run out of data or met a wrong code, and whether one has left bytes over.
  bool has_bad_data() const { return has_bad_data_; }
  bool has_spare_data() const { return has_spare_data_; }

  /// Null if the header has none for that component.
  const JQUANT_TBL* quantisation(int component) const;

  /// These two are valid from read_header() until decompression starts.
  std::span<const std::uint8_t> exif() const;
  std::vector<std::uint8_t> profile();

 private:
  /// A camera's metadata arrives in one or two reads of this.
  static constexpr std::size_t kBufferBytes = 64 << 10;
  /// What libjpeg wants to have in hand for its fast loop: 512 bytes for each block of an MCU.
  static constexpr std::size_t kPaddingBytes = 512 * D_MAX_BLOCKS_IN_MCU;

  static JpegReader& of(void* client_data) { return *static_cast<JpegReader*>(client_data); }
  void install_callbacks();
  void refill();
  void pad_after_end();
  void note_message(int code);
  void note_end_of_data();

  Source& source_;
  std::unique_ptr<std::uint8_t[]> buffer_ =
      std::make_unique_for_overwrite<std::uint8_t[]>(kBufferBytes + kPaddingBytes);
  std::uint64_t next_offset_ = 0;
  std::uint32_t rows_before_end_ = UINT32_MAX;
  int whole_scans_ = 0;
  bool is_lossless_ = false;
  bool has_bad_data_ = false;
  bool has_spare_data_ = false;

  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  jpeg_source_mgr input_{};
  std::jmp_buf escape_{};
};

}  // namespace sig
