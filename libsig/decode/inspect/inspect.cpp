#include "libsig/decode/inspect/inspect.hpp"

#include <lcms2.h>
#include <sys/stat.h>

#include <cmath>
#include <memory>
#include <new>
#include <set>
#include <utility>

#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/limits.hpp"

namespace sig {
namespace {

using inspection::Inspection;

/// The area of sRGB's triangle in the xy plane is 0.112, Adobe RGB's 0.151 and Display P3's 0.152.
constexpr double kLeastWideGamut = 0.125;

bool is_wide_gamut(std::span<const std::uint8_t> icc) {
  const std::unique_ptr<void, decltype(&cmsCloseProfile)> profile(
      icc.empty() ? nullptr : cmsOpenProfileFromMem(icc.data(), icc.size()), cmsCloseProfile);
  std::vector<cmsCIExyY> corners;
  for (const auto tag : {cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag}) {
    const void* primary = profile ? cmsReadTag(profile.get(), tag) : nullptr;
    if (primary == nullptr) {
      return false;
    }
    cmsXYZ2xyY(&corners.emplace_back(), static_cast<const cmsCIEXYZ*>(primary));
  }

  const double twice_area = (corners[1].x - corners[0].x) * (corners[2].y - corners[0].y) -
                            (corners[2].x - corners[0].x) * (corners[1].y - corners[0].y);
  return std::abs(twice_area) / 2 > kLeastWideGamut;
}

using Walk = void (*)(Inspection&);

Walk walk_for(Format format) {
  switch (format) {
    case Format::kJpeg:
      return inspection::inspect_jpeg;
    case Format::kPng:
      return inspection::inspect_png;
    case Format::kGif:
      return inspection::inspect_gif;
    case Format::kWebp:
      return inspection::inspect_webp;
    case Format::kTiff:
      return inspection::inspect_tiff;
    case Format::kBmp:
      return inspection::inspect_bmp;
    case Format::kHeic:
    case Format::kAvif:
      return inspection::inspect_heif;
    case Format::kJpegXl:
      return inspection::inspect_jpeg_xl;
    case Format::kRaw:
      return inspection::inspect_raw;
    case Format::kNone:
    case Format::kUnsupported:
      break;
  }
  return nullptr;
}

void add_what_codec_saw(Inspection& file, const tl::expected<Decoded, DecodeError>& decoded) {
  if (decoded ? decoded->has_bad_data : decoded.error().cause == DecodeError::Cause::kDamaged) {
    file.report(file.info.zero_run > 0 ? Damage::kZeroed : Damage::kCorrupt);
  }
  file.info.set(Flag::kTransparent,
                decoded ? !decoded->picture.alpha.empty() : file.info.has(Flag::kAlpha));
  file.info.set(Flag::kAlpha, file.info.has(Flag::kTransparent));
  file.info.set(Flag::kWideGamut, decoded && is_wide_gamut(decoded->profile));
}

/// Where two indices have one colour, only the coded data tells which of them a pixel has.
std::uint16_t hash_of_palette(Inspection& file) {
  if (file.palette.empty()) {
    return 0;
  }
  const std::set<std::uint32_t> distinct(file.palette.begin(), file.palette.end());
  const std::string_view table(reinterpret_cast<const char*>(file.palette.data()),
                               std::span(file.palette).size_bytes());
  const std::uint64_t hash =
      distinct.size() < file.palette.size() ? file.picture.value() : inspection::hash_of(table);
  return 1 + hash % UINT16_MAX;
}

FileInfo describe(Inspection& file, const tl::expected<Decoded, DecodeError>& decoded) {
  if (file.reader.has_met_limit()) {
    // The file only seemed to end there.
    file.info.set(Flag::kPartlyUnread);
    file.info.damage = Damage::kNone;
  }
  add_what_codec_saw(file, decoded);

  const bool is_raw = file.info.color_model == ColorModel::kSensor;
  file.info.version = kFileInfoVersion;
  file.info.picture_digest = is_raw || file.reader.has_met_limit() ? 0 : file.picture.value();
  file.info.palette = hash_of_palette(file);
  std::move(file.tags).describe(file.info, decoded && !is_raw ? decoded->full_size : Size{});
  return file.info;
}

}  // namespace

Inspected decode_and_inspect(Source& source, const PictureDecoder& decoder) {
  Inspected result;
  bool has_decoded = false;
  const auto decode_once = [&](const Source::Tap* tap) {
    if (!std::exchange(has_decoded, true)) {
      Source tapped = source;
      tapped.set_tap(tap);
      result.decoded = decoder(tapped);
    }
  };

  try {
    Inspection file(source);
    file.decode_once = decode_once;
    Format format =
        sniff(std::as_bytes(inspection::unsigned_bytes(file.reader.bytes(0, kSniffBytes))));
    if (format == Format::kTiff) {
      // Only LibRaw can tell which of these are RAW files.
      decode_once(nullptr);
      format = result.decoded ? result.decoded->format : format;
    }
    if (const Walk walk = walk_for(format); walk != nullptr && source.size() <= kMaxFileBytes) {
      file.info.frames = 1;
      walk(file);
      decode_once(nullptr);
      result.info = describe(file, result.decoded);
    }
  } catch (const std::bad_alloc&) {
    result.info.version = kFileInfoVersion;
    result.info.set(Flag::kPartlyUnread);
  }

  decode_once(nullptr);
  if (source.error() != 0 ||
      (!result.decoded && result.decoded.error().cause == DecodeError::Cause::kUnreadable)) {
    result.info = {};
  }
  return result;
}

Inspected decode_and_inspect(int descriptor, std::uint32_t side) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    return {decode(descriptor, side), {}};
  }
  Source source(descriptor, status.st_size);
  return decode_and_inspect(source, [side](Source& bytes) { return decode(bytes, side); });
}

}  // namespace sig
