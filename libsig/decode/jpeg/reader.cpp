#include "libsig/decode/jpeg/reader.hpp"

#include <fmt/format.h>
#include <jerror.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "libsig/decode/limits.hpp"

namespace sig {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;
constexpr std::array kLosslessFrames = {0xC3, 0xCB};
constexpr unsigned kWholeMarker = 0xFFFF;
constexpr std::array<JOCTET, 2> kEndOfImage = {0xFF, JPEG_EOI};

}  // namespace

bool JpegReader::read_header() {
  install_callbacks();
  return attempt([this] {
    jpeg_create_decompress(&info_);
    info_.src = &input_;
    info_.mem->max_memory_to_use = kMaxWholePictureBytes;
    jpeg_save_markers(&info_, kExifMarker, kWholeMarker);
    jpeg_save_markers(&info_, kProfileMarker, kWholeMarker);
    jpeg_read_header(&info_, TRUE);
    // From version 3 on, libjpeg-turbo takes these headers, and has other calls for their rows.
    if (is_lossless_) {
      ERREXIT1(&info_, JERR_SOF_UNSUPPORTED, kLosslessFrames[0]);
    }
    if (info_.data_precision != BITS_IN_JSAMPLE) {
      ERREXIT1(&info_, JERR_BAD_PRECISION, info_.data_precision);
    }
  });
}

bool JpegReader::read_scan() {
  int status = JPEG_SUSPENDED;
  while (status != JPEG_SCAN_COMPLETED && status != JPEG_REACHED_EOI) {
    status = jpeg_consume_input(&info_);
    if (info_.input_scan_number > kMaxJpegScans) {
      errors_.error_exit(reinterpret_cast<j_common_ptr>(&info_));
    }
  }
  whole_scans_ = info_.input_scan_number;
  return status == JPEG_SCAN_COMPLETED;
}

void JpegReader::install_callbacks() {
  info_.client_data = this;
  info_.err = jpeg_std_error(&errors_);
  errors_.error_exit = [](j_common_ptr info) { std::longjmp(of(info->client_data).escape_, 1); };
  errors_.emit_message = [](j_common_ptr info, int /*level*/) {
    of(info->client_data).note_message(info->err->msg_code);
  };

  input_.init_source = [](j_decompress_ptr) {};
  input_.term_source = [](j_decompress_ptr) {};
  input_.resync_to_restart = jpeg_resync_to_restart;
  input_.fill_input_buffer = [](j_decompress_ptr info) -> boolean {
    of(info->client_data).refill();
    return TRUE;
  };
  input_.skip_input_data = [](j_decompress_ptr info, long count) {
    JpegReader& self = of(info->client_data);
    const std::size_t skipped = std::max(count, 0L);
    const std::size_t buffered = std::min(skipped, self.input_.bytes_in_buffer);
    self.input_.next_input_byte += buffered;
    self.input_.bytes_in_buffer -= buffered;
    self.next_offset_ += skipped - buffered;
  };
}

void JpegReader::refill() {
  input_.next_input_byte = buffer_.get();
  // Mostly libjpeg needs only the header, as the scan is read past it.
  constexpr std::size_t kFirstReadBytes = 2048;
  input_.bytes_in_buffer = source_.read(
      next_offset_, {buffer_.get(), next_offset_ == 0 ? kFirstReadBytes : kBufferBytes});
  if (input_.bytes_in_buffer == 0) {
    // libjpeg then delivers what it has, with grey for the rest.
    input_.next_input_byte = kEndOfImage.data();
    input_.bytes_in_buffer = kEndOfImage.size();
    note_end_of_data();
  } else if (next_offset_ + input_.bytes_in_buffer == source_.size()) {
    pad_after_end();
  }
  next_offset_ += input_.bytes_in_buffer;
}

/// libjpeg decodes with its slow loop once few bytes are left, which is a tenth of a small file.
void JpegReader::pad_after_end() {
  const std::span last(buffer_.get(), input_.bytes_in_buffer);
  if (last.size() >= kEndOfImage.size() && std::ranges::equal(last.last<2>(), kEndOfImage)) {
    std::fill_n(last.end(), kPaddingBytes, 0);
    input_.bytes_in_buffer += kPaddingBytes;
  }
}

void JpegReader::note_message(int code) {
  is_lossless_ |= code == JTRC_SOF && std::ranges::count(kLosslessFrames, info_.unread_marker) > 0;
  has_bad_data_ |=
      code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC;
  has_spare_data_ |= code == JWRN_EXTRANEOUS_DATA && info_.input_scan_number > 0;
  if (code == JWRN_HIT_MARKER) {
    note_end_of_data();
  }
}

void JpegReader::note_end_of_data() {
  // A restart marker that comes early is damage from which libjpeg recovers.
  const bool is_restart = (info_.unread_marker & ~7) == JPEG_RST0;
  if (info_.input_scan_number == 1 && !is_restart) {
    const std::uint32_t rows = (info_.input_iMCU_row + 1) * info_.max_v_samp_factor * DCTSIZE;
    rows_before_end_ = std::min(rows_before_end_, rows);
  }
}

tl::unexpected<DecodeError> JpegReader::failure() const {
  using enum DecodeError::Cause;
  if (info_.input_scan_number > kMaxJpegScans) {
    return refusal(kTooLarge, fmt::format("has more scans than the limit of {}", kMaxJpegScans));
  }

  switch (errors_.msg_code) {
    case JERR_OUT_OF_MEMORY:
    case JERR_NO_BACKING_STORE:
      return out_of_memory();
    case JERR_IMAGE_TOO_BIG:
      return refusal(kTooLarge, fmt::format("is longer than the {} pixels that libjpeg reads",
                                            JPEG_MAX_DIMENSION));
    case JERR_BAD_PRECISION:
      return refusal(kUnsupported, fmt::format("is a {}-bit JPEG, which akin does not read",
                                               errors_.msg_parm.i[0]));
    case JERR_EMPTY_IMAGE:
      return info_.image_width > 0 && info_.image_height == 0
                 ? refusal(kUnsupported, "is a JPEG that gives its height only at its end")
                 : damaged("it has no pixels");
    case JERR_FRACT_SAMPLE_NOTIMPL:
      return refusal(kUnsupported, "is a JPEG of a kind that the installed libjpeg does not read");
    case JERR_SOF_UNSUPPORTED:
      return refusal(kUnsupported, "is a lossless or hierarchical JPEG, which akin does not read");
    default:
      std::array<char, JMSG_LENGTH_MAX> message{};
      auto* common = reinterpret_cast<j_common_ptr>(const_cast<j_decompress_ptr>(&info_));
      errors_.format_message(common, message.data());
      return damaged(message.data());
  }
}

const JQUANT_TBL* JpegReader::quantisation(int component) const {
  const int slot = info_.comp_info[component].quant_tbl_no;
  return slot >= 0 && slot < NUM_QUANT_TBLS ? info_.quant_tbl_ptrs[slot] : nullptr;
}

std::span<const std::uint8_t> JpegReader::exif() const {
  for (auto* marker = info_.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view text(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (marker->marker == kExifMarker && text.starts_with("Exif")) {
      return {marker->data, marker->data_length};
    }
  }
  return {};
}

std::vector<std::uint8_t> JpegReader::profile() {
  JOCTET* bytes = nullptr;
  unsigned size = 0;
  attempt([&] { jpeg_read_icc_profile(&info_, &bytes, &size); });

  const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
  return {bytes, bytes + size};
}

}  // namespace sig
