#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "libsig/decode/inspect/fingerprints.hpp"

// What a picture's file is and holds, besides the pixels of its first frame. Needs no codec.
// All of this is stored in the index: add to an enumeration only at its end.

namespace sig {

/// Of a sample. Fewer are only a way to save room, and more are lost in a comparison of pixels.
inline constexpr std::uint8_t kUsualBits = 8;

enum class Damage : std::uint8_t { kNone, kCutShort, kZeroed, kWrongChecksum, kCorrupt };

/// Completes a sentence that starts with the file's name: "is cut short". Empty for kNone.
std::string_view phrase_for(Damage damage);

/// kLab stands for all of the CIE's spaces: Lab in its three codings, and LogLuv.
enum class ColorModel : std::uint8_t { kUnknown, kGray, kPalette, kColor, kCmyk, kSensor, kLab };

/// The name of a model that has colours which RGB cannot tell apart. Empty for the others.
std::string_view beyond_rgb(ColorModel model);

enum class Chroma : std::uint8_t { kUnknown, k444, k422, k420, kOther };

/// The kinds of text in a file's tags.
enum class Text : std::uint8_t {
  kCaption,
  kTitle,
  /// Colour labels too.
  kKeywords,
  kCreator,
  kCopyright,
  kComment,
  /// Face regions, and names of people.
  kFaces,
  /// Names of places, altitude and direction.
  kPlaceDetails,
  /// An editor's settings.
  kEdits,
  /// Every tag that is not known to be routine, and values that contradict each other.
  kOther,
  kLens,
  kSerial,
  kUniqueId,
  kBurstId,
  kLivePhotoId,
  /// The texts in a maker note that can still be read.
  kMakerNote,
};
inline constexpr std::size_t kTextKinds = 16;

/// The kinds of data that travel with a picture.
enum class Payload : std::uint8_t { kVideo, kViews, kDepthMap, kGainMap, kLayers, kAudio, kOther };
inline constexpr std::size_t kPayloadKinds = 7;

/// The number of a kind's set among the fingerprints.
constexpr std::size_t set_of(Text kind) {
  return static_cast<std::size_t>(kind);
}
constexpr std::size_t set_of(Payload kind) {
  return kTextKinds + static_cast<std::size_t>(kind);
}
static_assert(kTextKinds + kPayloadKinds == Fingerprints::kSets);

enum class Flag : std::uint8_t {
  /// Some of the file is beyond a limit or a parser, so it may hold more than is told here.
  kPartlyUnread,
  /// Has an alpha channel or a transparent colour, which may be unused.
  kAlpha,
  /// Some pixel of the first frame is not opaque.
  kTransparent,
  kLossless,
  kWideGamut,
  kHighDynamicRange,
  /// A JPEG quantised with libjpeg's tables, as by most programs and few dedicated cameras.
  kStandardTables,
  kSubseconds,
  kUtcOffset,
  kBias,
  kBracketed,
  kMakerNote,
  /// `software` is a known editor or converter, and not a camera's firmware.
  kNamesEditor,
  /// XMP has a history, a source document or an editor's settings.
  kHistory,
  /// The date of the last change is later than that of the capture.
  kModifiedLater,
  /// EXIF gives another size than the picture has.
  kResized,
};

/// Programs that write an exposure anew round it by up to this share: 10/1234 s becomes 1/123 s.
inline constexpr double kExposureRounding = 0.05;

/// One of the words of lacks().
inline constexpr std::string_view kPrintSize = "print size";

/// Rises when inspect() learns to tell more, so that older results can be made again.
inline constexpr std::uint8_t kFileInfoVersion = 2;

/// Any bit pattern is safe to use. Zero, in any field, means none or not known.
struct FileInfo {
  /// Of the coded data of all frames or pages, without tags. Zero for RAW files.
  std::uint64_t picture_digest = 0;
  /// Seconds from 1970 by the camera's own clock, whatever its time zone.
  std::int64_t taken = 0;
  std::uint32_t taken_microseconds = 0;
  std::uint32_t flags = 0;
  /// Minutes from 1970 to the last change, if that is the only date and no editor's.
  std::uint32_t changed = 0;
  /// A bit for each of the lesser settings of a camera or a GPS receiver that is recorded.
  std::uint32_t settings = 0;

  /// For each kind of text and of payload, its values, whichever tags or segments hold them.
  Fingerprints contents{};

  /// The zero bytes at the end of the picture data, and the longest run anywhere in it, if those
  /// are 64 or more. They may be real black: only a comparison with another file can tell.
  std::uint32_t zero_tail = 0;
  std::uint32_t zero_run = 0;

  /// In ten-millionths of a degree, north and east.
  std::int32_t latitude = 0;
  std::int32_t longitude = 0;
  std::uint32_t exposure_microseconds = 0;
  std::uint16_t f_number_hundredths = 0;
  std::uint16_t iso = 0;
  std::int16_t bias_hundredths = 0;
  std::int16_t utc_offset_minutes = 0;

  /// Pixels an inch, unless that is only a screen's.
  std::uint16_t resolution = 0;
  /// A hash that is equal only where equal colours have equal indices.
  std::uint16_t palette = 0;

  /// Frames or pages: 1 for a still.
  std::uint16_t frames = 0;
  /// kFileInfoVersion, if the file was inspected.
  std::uint8_t version = 0;
  Damage damage = Damage::kNone;
  /// Of one sample, or of one sample of a palette's colours.
  std::uint8_t bits = 0;
  ColorModel color_model = ColorModel::kUnknown;
  Chroma chroma = Chroma::kUnknown;
  /// Stars, or -1 for rejected.
  std::int8_t rating = 0;

  /// Read these through camera() and software().
  std::array<char, 32> camera_text{};
  std::array<char, 20> software_text{};

  bool is_known() const { return version != 0; }
  bool has(Flag flag) const { return (flags >> static_cast<int>(flag) & 1) != 0; }
  void set(Flag flag, bool is_so = true) {
    flags |= std::uint32_t{is_so} << static_cast<int>(flag);
  }
  bool has_place() const { return latitude != 0 || longitude != 0; }
  std::uint32_t hash_of(Text kind) const { return contents.sum(set_of(kind)); }
  std::uint32_t hash_of(Payload kind) const { return contents.sum(set_of(kind)); }

  /// Make and model, as "Apple iPhone 6". Both are cut to fit, and are a stranger's text.
  std::string_view camera() const;
  std::string_view software() const;

  bool operator==(const FileInfo&) const = default;
};

static_assert(sizeof(FileInfo) == 216);
static_assert(std::is_trivially_copyable_v<FileInfo>);
static_assert(std::has_unique_object_representations_v<FileInfo>);

/// Words for what `other` holds that `kept` lacks or has differently: "date", "caption", "video".
/// Only if there are none may `kept` stand in for `other`, and then only if its pixels do too.
///
/// Damage is left to the caller. So are files of equal bytes: what was not read, which includes a
/// RAW file's sensor data, counts as lacking even in the same file.
std::vector<std::string_view> lacks(const FileInfo& kept, const FileInfo& other);

}  // namespace sig
