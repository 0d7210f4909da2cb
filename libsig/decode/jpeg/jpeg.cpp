#include "libsig/decode/jpeg/jpeg.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <optional>

#include "libsig/decode/color_numbers.hpp"
#include "libsig/decode/color_profile.hpp"
#include "libsig/decode/exif.hpp"
#include "libsig/decode/jpeg/dc_picture.hpp"
#include "libsig/decode/jpeg/reader.hpp"
#include "libsig/decode/jpeg/scan_decoder.hpp"
#include "libsig/decode/limits.hpp"

namespace sig {
namespace {

/// One try at a file.
struct Reading {
  int most_scans = INT_MAX;
  /// Whether a ScanDecoder may stand in for libjpeg's, and whether that one has given up.
  bool trusts_data = false;
  bool was_suspended = false;
};

/// The setting at which libjpeg would quantise brightness as coarsely as this file does.
std::uint8_t quality_of(const JQUANT_TBL* brightness) {
  if (brightness == nullptr) {
    return 0;
  }

  // The sum of the standard's example table, which is quality 50.
  constexpr double kStandardSum = 3688;
  const auto& steps = brightness->quantval;
  const double percent = 100 * std::accumulate(steps, steps + DCTSIZE2, 0) / kStandardSum;
  const double quality = percent <= 100 ? 100 - percent / 2 : 5000 / percent;
  return static_cast<std::uint8_t>(std::clamp(std::lround(quality), 1L, 100L));
}

/// The most that libjpeg can shrink by and still leave `target`. Only its scales of 1/2, 1/4 and
/// 1/8 are true averages, and only they have vector code.
std::uint32_t reduction_for(Size full_size, Size target) {
  std::uint32_t reduction = DCTSIZE;
  while (full_size.width < target.width * reduction ||
         full_size.height < target.height * reduction) {
    reduction /= 2;
  }
  return reduction;
}

/// What libjpeg holds for a file of several scans: every coefficient, at any scale.
double coefficient_bytes_a_pixel(const jpeg_decompress_struct& info) {
  double blocks = 0;
  for (const jpeg_component_info& component : std::span(info.comp_info, info.num_components)) {
    blocks += component.h_samp_factor * component.v_samp_factor;
  }
  return sizeof(JCOEF) * blocks / (info.max_h_samp_factor * info.max_v_samp_factor);
}

bool has_precise_dc_terms(const jpeg_decompress_struct& info) {
  for (int index = 0; index < info.num_components; ++index) {
    const int missing_bits = info.coef_bits[index][0];
    if (missing_bits < 0 || !is_dc_precise(*info.comp_info[index].quant_table, missing_bits)) {
      return false;
    }
  }
  return true;
}

/// Takes in up to `most_scans` of a file that has several, and begins its output.
bool start_after_scans(JpegReader& reader, bool needs_only_dc, int most_scans) {
  jpeg_decompress_struct& info = reader.info();
  info.buffered_image = TRUE;
  return reader.attempt([&] {
    jpeg_start_decompress(&info);
    while (reader.read_scan() && reader.whole_scans() < most_scans &&
           !(needs_only_dc && has_precise_dc_terms(info))) {
    }
    jpeg_start_output(&info, reader.whole_scans());
  });
}

tl::expected<Raster, DecodeError> read_scaled(Source& source, JpegReader& reader,
                                              const Stored& stored, Size target, Reading& reading) {
  jpeg_decompress_struct& info = reader.info();
  const bool has_several_scans = jpeg_has_multiple_scans(&info) != 0;
  if (has_several_scans) {
    if (Verdict fits = check_size(stored.full_size, coefficient_bytes_a_pixel(info)); !fits) {
      return tl::unexpected(fits.error());
    }
  }

  const std::uint32_t reduction = reduction_for(stored.full_size, target);
  info.scale_num = 1;
  info.scale_denom = reduction;
  info.do_block_smoothing = FALSE;
  const bool needs_only_dc = reduction == DCTSIZE && info.progressive_mode != 0;
  if (!(has_several_scans ? start_after_scans(reader, needs_only_dc, reading.most_scans)
                          : reader.attempt([&] { jpeg_start_decompress(&info); }))) {
    return reader.failure();
  }

  // At the smallest scale, read_dc_picture() has found the data wanting already.
  const std::unique_ptr<ScanDecoder> decoder =
      reading.trusts_data && !has_several_scans && reduction < DCTSIZE
          ? ScanDecoder::install(source, reader)
          : nullptr;

  // Inks mix by multiplying, so mix before averaging unless a profile has to see them.
  const bool is_cmyk = info.output_components == 4;
  const bool mixes_inks = is_cmyk && stored.profile.empty();
  const Extent extent{static_cast<double>(info.image_width) / reduction,
                      static_cast<double>(info.image_height) / reduction};
  Shrinker shrinker(extent, mixes_inks ? 3 : info.output_components, target);

  // libjpeg-turbo writes an aligned row past the cache, and reading it back then takes longer than
  // shrinking it. So the row starts at an odd address.
  std::vector<std::uint8_t> room(1 + std::size_t{info.output_width} * info.output_components);
  const std::span row = std::span(room).subspan(1);
  std::vector<std::uint8_t> mixed(mixes_inks ? row.size() : 0);

  const bool is_whole = reader.attempt([&] {
    while (info.output_scanline < info.output_height) {
      JSAMPROW start = row.data();
      if (jpeg_read_scanlines(&info, &start, 1) == 0) {
        reading.was_suspended = true;
        return;
      }
      if (is_cmyk && info.saw_Adobe_marker == 0) {
        std::ranges::transform(row, row.begin(), [](std::uint8_t ink) { return 255 - ink; });
      }
      if (mixes_inks) {
        mix_ideal_inks(row, mixed.data());
      }
      shrinker.add_row(info.output_scanline - 1, mixes_inks ? mixed.data() : row.data());
    }
  });
  if (!is_whole) {
    return reader.failure();
  }
  if (reading.was_suspended) {
    return damaged("its data does not decode");
  }
  return check_rows_present(reader.rows_present(), info.image_height).map([&] {
    return std::move(shrinker).finish();
  });
}

StoredOrError read_picture(Source& source, JpegReader& reader, std::uint32_t side,
                           Reading& reading) {
  if (!reader.read_header()) {
    return reader.failure();
  }

  const jpeg_decompress_struct& info = reader.info();
  if (info.jpeg_color_space == JCS_UNKNOWN) {
    return refusal(DecodeError::Cause::kUnsupported, "is a JPEG that is not grey, RGB or CMYK");
  }

  Stored stored;
  stored.full_size = {info.image_width, info.image_height};
  const Exif exif = read_exif(reader.exif());
  stored.orientation = exif.orientation;
  stored.profile = reader.profile();
  if (stored.profile.empty() && exif.is_adobe_rgb && info.num_components == 3) {
    stored.profile = adobe_rgb_profile();
  }
  stored.quality = quality_of(reader.quantisation(0));

  const Size target = shrunk_size(stored.full_size, side);
  return check_size(stored.full_size)
      .and_then([&]() -> tl::expected<Raster, DecodeError> {
        if (reduction_for(stored.full_size, target) == DCTSIZE) {
          if (std::optional<Raster> raster = read_dc_picture(source, reader, target)) {
            return std::move(*raster);
          }
        }
        return read_scaled(source, reader, stored, target, reading);
      })
      .map([&](Raster raster) {
        stored.raster = std::move(raster);
        stored.has_bad_data = reader.has_bad_data() || reading.most_scans < INT_MAX;
        return std::move(stored);
      });
}

}  // namespace

StoredOrError decode_jpeg(Source& source, std::uint32_t side) {
  std::optional<JpegReader> reader(std::in_place, source);
  Reading reading{.trusts_data = true};
  StoredOrError stored = read_picture(source, *reader, side, reading);
  if (reading.was_suspended) {
    reading = {};
    stored = read_picture(source, reader.emplace(source), side, reading);
  }
  const int whole_scans = reader->whole_scans();
  if (stored || stored.error().cause != DecodeError::Cause::kDamaged || whole_scans == 0) {
    return stored;
  }

  // A file that is cut or damaged after a whole scan has lost only detail. libjpeg is in no state
  // to go on after an error, so start again and stop in time.
  reading = {.most_scans = whole_scans};
  return read_picture(source, reader.emplace(source), side, reading);
}

}  // namespace sig
