#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libsig/decode/jpeg/dc_terms.hpp"

// akin's DC terms against libjpeg's. Shared with the fuzz target.

namespace oracle {

enum class Outcome : std::uint8_t { kDeclined, kEqual, kDifferent };

/// The DC terms that libjpeg has after the first scan, in the order of that scan. Empty if it
/// fails.
inline std::vector<std::int16_t> libjpeg_terms(sig::JpegReader& reader,
                                               const sig::ScanLayout& layout) {
  jpeg_decompress_struct& info = reader.info();
  jvirt_barray_ptr* arrays = nullptr;
  const bool is_read = reader.attempt([&] {
    info.buffered_image = TRUE;
    info.raw_data_out = TRUE;
    jpeg_start_decompress(&info);
    while (jpeg_consume_input(&info) != JPEG_SCAN_COMPLETED) {
    }
    arrays = jpeg_read_coefficients(&info);
  });

  std::vector<std::int16_t> terms;
  for (std::uint32_t mcu = 0; is_read && mcu < layout.mcus.width * layout.mcus.height; ++mcu) {
    for (std::size_t component = 0; component < layout.components.size(); ++component) {
      const sig::Size blocks = layout.components[component];
      for (std::uint32_t down = 0; down < blocks.height; ++down) {
        JBLOCKROW row =
            *info.mem->access_virt_barray(reinterpret_cast<j_common_ptr>(&info), arrays[component],
                                          mcu / layout.mcus.width * blocks.height + down, 1, FALSE);
        for (std::uint32_t across = 0; across < blocks.width; ++across) {
          terms.push_back(row[mcu % layout.mcus.width * blocks.width + across][0]);
        }
      }
    }
  }
  return terms;
}

inline Outcome compare_dc_terms(std::span<const std::uint8_t> file) {
  sig::Source source(file);
  sig::JpegReader reader(source);
  if (!reader.read_header()) {
    return Outcome::kDeclined;
  }
  const std::optional<sig::ScanLayout> layout = sig::dc_scan_layout(reader);
  if (!layout) {
    return Outcome::kDeclined;
  }

  std::vector<std::int16_t> ours;
  const bool is_read = sig::read_dc_terms(source, reader, *layout, [&](auto terms) {
    for (const std::int16_t term : terms) {
      ours.push_back(static_cast<std::int16_t>(term << layout->missing_bits));
    }
  });
  if (!is_read) {
    return Outcome::kDeclined;
  }
  return ours == libjpeg_terms(reader, *layout) ? Outcome::kEqual : Outcome::kDifferent;
}

}  // namespace oracle
