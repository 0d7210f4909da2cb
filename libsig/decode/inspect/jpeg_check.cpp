#include "libsig/decode/inspect/jpeg_check.hpp"

#include <optional>

#include "libsig/decode/jpeg/reader.hpp"
#include "libsig/decode/limits.hpp"

namespace sig::inspection {
namespace {

enum class Fit : std::uint8_t { kExact, kTooLittle, kTooMuch, kUnknown };

bool has_every_term(const jpeg_decompress_struct& info) {
  for (int index = 0; index < info.num_components; ++index) {
    if (info.comp_info[index].quant_table == nullptr ||
        (info.progressive_mode != 0 && std::ranges::count(info.coef_bits[index], 0) != DCTSIZE2)) {
      return false;
    }
  }
  return true;
}

/// Whether the first `bytes` of `source` are what its picture takes.
Fit fit_of(const Source& source, std::uint64_t bytes, bool has_end_marker) {
  Source start = source.first(bytes);
  JpegReader reader(start);
  jpeg_decompress_struct& info = reader.info();

  // An arithmetic decoder takes any bytes, and any lack of them.
  if (!reader.read_header() || info.arith_code != 0 ||
      !check_size({info.image_width, info.image_height})) {
    return Fit::kUnknown;
  }

  info.scale_denom = DCTSIZE;
  info.do_block_smoothing = FALSE;
  std::vector<JSAMPLE> row(std::size_t{info.image_width} * info.num_components);
  bool is_complete = false;
  const bool has_finished = reader.attempt([&] {
    jpeg_start_decompress(&info);
    while (info.output_scanline < info.output_height && !reader.has_bad_data()) {
      JSAMPROW samples = row.data();
      jpeg_read_scanlines(&info, &samples, 1);
    }
    is_complete = !reader.has_bad_data() && (has_end_marker || has_every_term(info));
    if (is_complete) {
      jpeg_finish_decompress(&info);
    }
  });
  if (!has_finished && reader.failure().value().cause != DecodeError::Cause::kDamaged) {
    return Fit::kUnknown;
  }
  if (!has_finished || !is_complete) {
    return Fit::kTooLittle;
  }
  return reader.has_spare_data() ? Fit::kTooMuch : Fit::kExact;
}

}  // namespace

Damage damage_in_scans(Source& source, const JpegScans& scans) {
  if (scans.has_impossible_zeros) {
    return Damage::kZeroed;
  }
  if (scans.count > kMaxJpegScans || (scans.has_end_marker && scans.zeros.longest == 0)) {
    return Damage::kNone;
  }

  const auto fit_without = [&](std::uint64_t bytes) {
    return fit_of(source, scans.end - bytes, scans.has_end_marker);
  };
  const Fit fit = fit_without(0);
  if (scans.zeros.longest == 0 && scans.zeros.trailing < kLeastZeroedTail) {
    return fit == Fit::kExact || fit == Fit::kTooMuch ? Damage::kNone : Damage::kCutShort;
  }
  if (fit == Fit::kUnknown) {
    return scans.has_end_marker ? Damage::kNone : Damage::kZeroed;
  }

  // libjpeg reads a few bytes ahead, and does not count those as spare.
  const bool ends_in_zeros = scans.zeros.trailing >= kLeastZeroedTail;
  if (fit == Fit::kExact && (!ends_in_zeros || fit_without(1) == Fit::kTooLittle)) {
    return Damage::kNone;
  }

  // Some cameras pad a scan with zeros.
  const bool is_padded = ends_in_zeros && fit_without(scans.zeros.trailing) == Fit::kExact;
  return is_padded ? Damage::kNone : Damage::kZeroed;
}

}  // namespace sig::inspection
