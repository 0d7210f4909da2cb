#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "libsig/decode/jpeg/reader.hpp"

namespace sig {

/// How a scan orders its blocks: in rows of MCUs, each with a few blocks of every component.
struct ScanLayout {
  Size mcus;
  /// For each component, its blocks across and down in one MCU.
  std::vector<Size> components;
  /// For each block of an MCU, its component.
  std::vector<int> blocks;
  /// How many low bits of the DC terms a later scan brings.
  int missing_bits = 0;
};

/// The layout of the first scan, once libjpeg has read the header. Nothing unless the scan is
/// Huffman-coded and holds the DC terms of every component, in their order, with their quantisers.
std::optional<ScanLayout> dc_scan_layout(const JpegReader& reader);

/// Gets the quantised DC terms of one row of MCUs, in the order of the scan.
using DcRowSink = std::function<void(std::span<const std::int16_t> terms)>;

/// Reads the DC terms of that scan and steps over the rest. False as
/// soon as anything is amiss: libjpeg knows how to recover, and this does not.
bool read_dc_terms(Source& source, const JpegReader& reader, const ScanLayout& layout,
                   const DcRowSink& sink);

}  // namespace sig
