#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What only libjxl can tell of a JPEG XL file. It is in a module, as the codecs are.

namespace sig::inspection {

struct JxlFacts {
  /// Whether libjxl came to the end of the last frame, and if not, whether it wanted more bytes.
  bool is_read = false;
  bool is_cut_short = false;
  /// How many bytes follow the last frame of a bare codestream.
  std::uint64_t spare_bytes = 0;

  std::uint64_t frames = 0;
  /// Frames that are blended into another, as an editor's layers are.
  std::uint64_t layers = 0;
  std::uint32_t bits = 0;
  bool is_gray = false;
  bool is_cmyk = false;
  bool has_alpha = false;
  bool has_depth = false;
  bool has_other_channels = false;
  bool keeps_own_colors = false;
  bool is_high_dynamic_range = false;

  /// The content of each "brob" box, unpacked, as long as they fit kMaxBlockBytes together.
  std::vector<std::string> unpacked;
  /// The JPEG file that it was made from without loss, if it can be made again.
  std::string jpeg;
};

using JxlProbe = JxlFacts (*)(std::string_view file);

/// As akin_codec in modules.hpp.
extern "C" [[gnu::visibility("default")]] const JxlProbe akin_jxl_probe_1;
inline constexpr const char* kJxlProbeSymbol = "akin_jxl_probe_1";

}  // namespace sig::inspection
