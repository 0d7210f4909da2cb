#include <libexif/exif-tag.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

constexpr std::uint16_t kBelowSeaTag = 0x05;
constexpr std::uint16_t kDocumentNameTag = 0x010D;
constexpr std::uint16_t kXmpTag = 0x02BC;
constexpr std::uint16_t kIptcTag = 0x83BB;
constexpr std::uint16_t kPhotoshopTag = 0x8649;
constexpr std::uint16_t kExifDirectoryTag = 0x8769;
constexpr std::uint16_t kGpsDirectoryTag = 0x8825;
constexpr std::uint16_t kMakerNoteTag = 0x927C;
constexpr std::uint16_t kUserCommentTag = 0x9286;
constexpr std::uint16_t kFirstWindowsTag = 0x9C9B;
constexpr std::uint16_t kLastWindowsTag = 0x9C9F;

struct TagRange {
  std::uint16_t first;
  std::uint16_t last;
  Meaning meaning;
};

constexpr TagRange one(std::uint16_t tag, Meaning meaning) {
  return {tag, tag, meaning};
}

/// The first match wins.
constexpr std::array kMainTags = {
    one(0x000B, Fact::kSoftware),
    one(kDocumentNameTag, Text::kTitle),
    one(0x010E, Text::kCaption),
    one(0x010F, Fact::kMake),
    one(0x0110, Fact::kModel),
    one(0x011A, Fact::kResolutionAcross),
    one(0x011B, Fact::kResolutionDown),
    one(0x011D, Text::kTitle),
    one(0x0128, Fact::kResolutionUnit),
    one(0x0131, Fact::kSoftware),
    one(0x0132, Fact::kModified),
    one(0x013B, Text::kCreator),
    one(0x4746, Fact::kRating),
    one(0x8298, Text::kCopyright),
    one(0x829A, Fact::kExposureTime),
    one(0x829D, Fact::kFNumber),
    one(0x8827, Fact::kIso),
    one(0x9003, Fact::kTaken),
    one(0x9004, Fact::kDigitized),
    one(0x9010, Fact::kModifiedOffset),
    one(0x9011, Fact::kUtcOffset),
    one(0x9012, Fact::kDigitizedOffset),
    one(0x9201, Fact::kShutterValue),
    one(0x9202, Fact::kApertureValue),
    one(0x9204, Fact::kBias),
    one(0x920A, Fact::kFocalLength),
    one(kMakerNoteTag, Flag::kMakerNote),
    one(kUserCommentTag, Text::kComment),
    one(0x9291, Fact::kSubseconds),
    one(0x935C, Payload::kLayers),
    one(0x9C9B, Text::kTitle),
    one(0x9C9C, Text::kComment),
    one(0x9C9D, Text::kCreator),
    one(0x9C9E, Text::kKeywords),
    one(0x9C9F, Text::kCaption),
    one(0xA002, Fact::kWidth),
    one(0xA003, Fact::kHeight),
    one(0xA402, Fact::kExposureMode),
    one(0xA405, Fact::kFullFrameFocalLength),
    one(0xA420, Text::kUniqueId),
    one(0xA430, Text::kCreator),
    one(0xA431, Text::kSerial),
    TagRange{0xA433, 0xA435, Text::kLens},
    one(0xA436, Text::kTitle),
    one(0xA437, Text::kCreator),
    one(0xC62F, Text::kSerial),
    one(0x8822, Setting{0}),               // Program
    TagRange{0x8831, 0x8835, Setting{1}},  // Sensitivity
    one(0x9203, Setting{2}),               // Brightness
    one(0x9205, Setting{3}),               // The widest aperture
    one(0x9206, Setting{4}),               // The subject's distance
    one(0x9207, Setting{5}),               // Metering
    one(0x9208, Setting{6}),               // The kind of light
    one(0x9209, Setting{7, true}),         // Flash
    one(0x9214, Setting{8}),               // Where it focused
    one(0xA214, Setting{8}),
    one(0xA20B, Setting{9}),                // The flash's energy
    TagRange{0xA20E, 0xA20F, Setting{10}},  // The sensor's size
    one(0xA215, Setting{11}),               // Exposure index
    one(0xA401, Setting{12}),               // HDR, panorama or portrait
    one(0xA403, Setting{13}),               // White balance
    one(0xA404, Setting{14}),               // Digital zoom
    one(0xA406, Setting{15}),               // The kind of scene
    one(0xA407, Setting{16}),               // Gain
    one(0xA408, Setting{17}),               // Contrast
    one(0xA409, Setting{18}),               // Saturation
    one(0xA40A, Setting{19}),               // Sharpness
    one(0xA40C, Setting{20}),               // Near or far
    one(0xA432, Setting{21}),               // The lens's range
    TagRange{0xA460, 0xA462, Setting{31}},  // Composite exposure
    TagRange{0x0001, 0x0002, Routine{}},    // Interoperability
    TagRange{0x00FE, 0x0156, Routine{}},    // The layout of pixels, and orientation
    one(0x015B, Routine{}),                 // JPEG's tables
    TagRange{0x0200, 0x0214, Routine{}},    // Old JPEG, and YCbCr
    TagRange{0x0301, 0x0303, Routine{}},    // Gamma and intent, by Windows
    TagRange{0x1001, 0x1002, Routine{}},    // Size
    one(0x4749, Routine{}),                 // The rating again, in percent
    TagRange{0x5100, 0x5113, Routine{}},    // Resolution and palette, by Windows
    one(kExifDirectoryTag, Routine{}),
    one(0x8773, Routine{}),               // The colour profile
    TagRange{0x8822, 0x8835, Routine{}},  // Kinds of sensitivity
    TagRange{0x9000, 0x9102, Routine{}},  // Version and components
    TagRange{0x9214, 0x9217, Routine{}},  // The sensor
    TagRange{0x9290, 0x9292, Routine{}},  // Fractions of the other dates
    TagRange{0xA000, 0xA001, Routine{}},  // Version and colour space
    one(0xA005, Routine{}),               // Interoperability
    TagRange{0xA20B, 0xA40C, Routine{}},  // The kind of sensor and of file
    one(0xA500, Routine{}),               // Gamma
    one(0xC4A5, Routine{}),               // Hints for printers
    TagRange{0xEA1C, 0xEA1D, Routine{}},  // Padding, by Windows
};

constexpr std::array kGpsTags = {
    one(0x01, Fact::kNorthOrSouth),
    one(0x02, Fact::kLatitude),
    one(0x03, Fact::kEastOrWest),
    one(0x04, Fact::kLongitude),
    one(kBelowSeaTag, Fact::kBelowSea),
    one(0x06, Fact::kAltitude),
    one(0x07, Setting{22}),  // Time
    one(0x08, Setting{23}),  // Satellites
    one(0x0B, Setting{24}),  // Precision
    one(0x0D, Setting{25}),  // Speed
    one(0x0F, Setting{26}),  // Track
    one(0x11, Fact::kDirection),
    one(0x14, Text::kPlaceDetails),
    one(0x16, Text::kPlaceDetails),
    one(0x18, Setting{27}),  // The subject's bearing
    one(0x1A, Setting{28}),  // Its distance
    one(0x1B, Setting{29}),  // How the place was found
    one(0x1C, Text::kPlaceDetails),
    one(0x1D, Text::kPlaceDetails),   // The date
    one(0x1F, Setting{30}),           // Error
    TagRange{0x00, 0x1F, Routine{}},  // Units, and the receiver's state
};

/// Each half of a surrogate pair is encoded on its own, which differs from UTF-8 but loses nothing.
std::string from_utf16(Fields units) {
  std::string text;
  while (units.rest.size() >= 2) {
    const std::uint32_t unit = units.number(2);
    if (unit == 0xFFFE) {
      units.order = units.order == std::endian::big ? std::endian::little : std::endian::big;
    } else if (unit < 0x80) {
      text += static_cast<char>(unit);
    } else if (unit != 0xFEFF) {
      if (unit >= 0x800) {
        text += static_cast<char>(0xE0 | unit >> 12);
      }
      text += static_cast<char>((unit >= 0x800 ? 0x80 : 0xC0) | (unit >> 6 & 0x3F));
      text += static_cast<char>(0x80 | (unit & 0x3F));
    }
  }
  return text;
}

std::string text_of(const Tiff& tiff, const TiffField& field) {
  const std::string text = tiff.text(field);
  if (field.tag >= kFirstWindowsTag && field.tag <= kLastWindowsTag) {
    return from_utf16({text, std::endian::little});
  }

  Fields comment{text, tiff.order};
  if (field.tag == kUserCommentTag && comment.skip("UNICODE\0"sv)) {
    return from_utf16(comment);
  }
  comment.skip("ASCII\0\0\0"sv);

  // Converters name a TIFF document after its file.
  const std::string_view name = Fields{text}.text();
  const bool is_file_name =
      field.tag == kDocumentNameTag && (name.ends_with(".tif") || name.ends_with(".tiff"));
  return std::string(is_file_name ? "" : comment.rest);
}

Meaning meaning_of_tag(TagSpace space, std::uint16_t tag) {
  const auto known = space == TagSpace::kGps ? std::span<const TagRange>(kGpsTags) : kMainTags;
  const auto found = std::ranges::find_if(
      known, [&](const TagRange& range) { return tag >= range.first && tag <= range.last; });
  return found == known.end() ? Text::kOther : found->meaning;
}

void read_fields(const Tiff& tiff, const TiffDirectory& directory, Tags& tags, TagSpace space) {
  const std::string photoshop = tiff.reader.bytes(directory.field(kPhotoshopTag).values);
  for (const TiffField& field : directory.fields) {
    const Meaning meaning = meaning_of_tag(space, field.tag);
    if (field.tag == kXmpTag) {
      read_xmp(tiff.reader.bytes(field.values), tags);
    } else if (field.tag == kIptcTag || field.tag == kPhotoshopTag) {
      // ImageMagick repeats the first quarter of the records that are among Photoshop's resources.
      const std::string block = tiff.reader.bytes(field.values);
      const bool is_repeated =
          field.tag == kIptcTag &&
          memmem(photoshop.data(), photoshop.size(), block.data(), block.size()) != nullptr;
      read_iptc(is_repeated ? "" : block, tags);
    } else if (field.tag == kMakerNoteTag) {
      tags.add(meaning, "");
      read_maker_note(tiff, field.values, tags);
    } else if (space == TagSpace::kGps && field.tag == kBelowSeaTag) {
      tags.add(meaning, std::to_string(tiff.integer(field)));
    } else if (const Payload* payload = std::get_if<Payload>(&meaning)) {
      Digest digest;
      tiff.reader.stream(field.values, [&](std::string_view part) { digest.add(part); });
      tags.add_payload(*payload, digest.value());
    } else if (const Text* text = std::get_if<Text>(&meaning); text && *text == Text::kOther) {
      // It may be binary, in which no byte is mere spacing.
      const std::string value = tiff.text(field);
      if (value.find_first_not_of('\0') != std::string::npos) {
        tags.add(meaning, std::to_string(hash_of(value)), field.tag);
      }
    } else if (!std::holds_alternative<Routine>(meaning)) {
      tags.add(meaning, text_of(tiff, field), field.tag);
    }
  }
}

}  // namespace

Meaning exif_meaning(std::string_view name) {
  // libexif knows these by other names, or not at all.
  if (name == "PhotographicSensitivity") {
    return Fact::kIso;
  }
  if (is_among(name, {"CFAPattern", "ExifOffset", "FlashPixVersion", "FlashpixVersion",
                      "InteroperabilityOffset", "NativeDigest", "SubSecTime"})) {
    return Routine{};
  }

  // It gives 0 for a name that it does not know, which is also the number of GPS's first tag.
  const std::uint16_t tag = exif_tag_from_name(std::string(name).c_str());
  if (tag == 0 && name != "GPSVersionID") {
    return Text::kOther;
  }
  return meaning_of_tag(name.starts_with("GPS") ? TagSpace::kGps : TagSpace::kMain, tag);
}

void read_exif_directory(const Tiff& tiff, const TiffDirectory& directory, Tags& tags,
                         TagSpace space) {
  read_fields(tiff, directory, tags, space);
  if (const std::uint64_t offset = tiff.integer(directory.field(kExifDirectoryTag))) {
    read_fields(tiff, tiff.directory(offset), tags, TagSpace::kMain);
  }
  if (const std::uint64_t offset = tiff.integer(directory.field(kGpsDirectoryTag))) {
    read_fields(tiff, tiff.directory(offset), tags, TagSpace::kGps);
  }
}

void read_exif_block(std::string_view block, Tags& tags, TagSpace space) {
  Fields content{block};
  while (content.skip("Exif\0"sv)) {
    content.take(1);
  }

  Source source(unsigned_bytes(content.rest));
  Reader reader(source);
  const std::optional<Tiff> tiff = Tiff::open(reader);
  if (!tiff || tiff->first_directory > reader.size()) {
    tags.add(Text::kOther, content.rest);
    return;
  }

  // The second directory is the thumbnail's.
  read_exif_directory(*tiff, tiff->directory(tiff->first_directory), tags, space);
  if (reader.has_met_limit()) {
    tags.add(Flag::kPartlyUnread, "");
  }
}

void read_exif_box(std::string_view content, Tags& tags) {
  Fields fields{content};
  const std::uint64_t skipped = fields.number(4);
  const bool has_count = skipped < fields.rest.size();
  read_exif_block(has_count ? fields.rest.substr(skipped) : content, tags);
}

}  // namespace sig::inspection
