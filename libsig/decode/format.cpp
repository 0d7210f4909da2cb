#include "libsig/decode/format.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace sig {
namespace {

using namespace std::string_view_literals;

struct Magic {
  std::string_view start;
  Format format;
};

/// The first match wins, so RAW formats come before the TIFF that some of them extend.
constexpr std::array kMagics = {
    Magic{"\xFF\xD8\xFF\xF7"sv, Format::kUnsupported},  // JPEG-LS
    Magic{"\xFF\xD8\xFF"sv, Format::kJpeg},
    Magic{"\x89PNG\r\n\x1A\n\0\0\0\4CgBI"sv, Format::kUnsupported},  // Apple's, in apps
    Magic{"\x89PNG"sv, Format::kPng},
    Magic{"GIF87a"sv, Format::kGif},
    Magic{"GIF89a"sv, Format::kGif},
    Magic{"\xFF\x0A"sv, Format::kJpegXl},
    Magic{"\0\0\0\x0CJXL \r\n\x87\n"sv, Format::kJpegXl},
    Magic{"II*\0\x10\0\0\0CR\x02"sv, Format::kRaw},  // Canon CR2
    Magic{"II\x1A\0\0\0HEAPCCDR"sv, Format::kRaw},   // Canon CRW
    Magic{"FUJIFILMCCD-RAW"sv, Format::kRaw},        // Fujifilm RAF
    Magic{"IIRO\x08\0"sv, Format::kRaw},             // Olympus ORF
    Magic{"IIRS\x08\0"sv, Format::kRaw},
    Magic{"MMOR\0\0"sv, Format::kRaw},
    Magic{"IIU\0"sv, Format::kRaw},  // Panasonic RW2
    Magic{"\0MRM"sv, Format::kRaw},  // Minolta MRW
    Magic{"II*\0"sv, Format::kTiff},
    Magic{"MM\0*"sv, Format::kTiff},
    Magic{"II+\0\x08\0"sv, Format::kTiff},  // BigTIFF
    Magic{"MM\0+\0\x08"sv, Format::kTiff},
    Magic{"8BPS\0"sv, Format::kUnsupported},                    // Photoshop
    Magic{"gimp xcf "sv, Format::kUnsupported},                 // GIMP
    Magic{"\0\0\0\x0CjP  \r\n\x87\n"sv, Format::kUnsupported},  // JPEG 2000
    Magic{"\xFF\x4F\xFF\x51"sv, Format::kUnsupported},
    Magic{"II\xBC\x01"sv, Format::kUnsupported},  // JPEG XR
    Magic{"v/1\x01"sv, Format::kUnsupported},     // OpenEXR
    Magic{"#?RADIANCE\n"sv, Format::kUnsupported},
    Magic{"qoif\0"sv, Format::kUnsupported},
    Magic{"DDS |\0"sv, Format::kUnsupported},
    Magic{"FOVb"sv, Format::kUnsupported},  // Sigma X3F
};

bool has_at(std::string_view start, std::size_t offset, std::string_view text) {
  return start.size() >= offset && start.substr(offset).starts_with(text);
}

/// "BM" also starts many texts, so the size of the second header has to be a known one.
bool is_bmp(std::string_view start) {
  constexpr std::string_view kHeaderSizes = "\x0C\x10\x28\x34\x38\x40\x6C\x7C";
  return start.starts_with("BM") && has_at(start, 15, "\0\0\0"sv) &&
         kHeaderSizes.find(start[14]) != std::string_view::npos;
}

/// Netpbm: "P1" to "P6" alone on a line, then a comment or the width.
bool is_netpbm(std::string_view start) {
  return start.size() > 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
         start[2] == '\n' && (start[3] == '#' || (start[3] >= '1' && start[3] <= '9'));
}

/// Videos and sound share this container with pictures; the brands in its first box tell which.
Format sniff_iso_media(std::string_view start) {
  const std::size_t box_size =
      start.starts_with("\0\0\0"sv) ? static_cast<std::uint8_t>(start[3]) : start.size();
  const auto has_brand = [&](std::initializer_list<std::string_view> brands) {
    for (std::size_t offset = 8; offset < box_size; offset += 4) {
      if (std::ranges::any_of(brands, [&](auto brand) { return has_at(start, offset, brand); })) {
        return true;
      }
    }
    return false;
  };

  if (has_brand({"crx "})) {
    return Format::kRaw;  // Canon CR3
  }
  if (has_brand({"avif", "avis"})) {
    return Format::kAvif;
  }
  return has_brand({"heic", "heix", "heim", "heis", "mif1"}) ? Format::kHeic : Format::kNone;
}

}  // namespace

Format sniff(std::span<const std::byte> start) {
  const std::string_view text(reinterpret_cast<const char*>(start.data()),
                              std::min(start.size(), kSniffBytes));
  for (const Magic& magic : kMagics) {
    if (text.starts_with(magic.start)) {
      return magic.format;
    }
  }

  if (text.starts_with("RIFF") && has_at(text, 8, "WEBP")) {
    return Format::kWebp;
  }
  if (has_at(text, 4, "ftyp")) {
    return sniff_iso_media(text);
  }
  if (is_bmp(text)) {
    return Format::kBmp;
  }
  return is_netpbm(text) ? Format::kUnsupported : Format::kNone;
}

}  // namespace sig
