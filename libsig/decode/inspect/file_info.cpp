#include "libsig/decode/inspect/file_info.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

namespace sig {
namespace {

/// Programs give bursts and exports new identifiers, so those two have no word.
constexpr std::array<std::string_view, kTextKinds> kTextWords = {
    "caption", "title", "keywords",        "creator",    "copyright", "comment",
    "faces",   "place", "edits",           "other tags", "lens",      "camera",
    "",        "",      "Live Photo link", "maker note"};

constexpr std::array<std::string_view, kPayloadKinds> kPayloadWords = {
    "video", "further views", "depth map", "gain map", "layers", "audio", "extra data"};

/// A third of a metre: programs round seconds of arc to hundredths when they write a place anew.
constexpr std::int64_t kPlaceTolerance = 30;

/// In pixels an inch. Programs give their exports up to this many by themselves.
constexpr std::uint16_t kMostPresetResolution = 360;

std::string_view text_in(std::span<const char> field) {
  return {field.begin(), std::ranges::find(field, '\0')};
}

template <typename Value>
bool misses(Value kept, Value other) {
  return other != Value{} && other != kept;
}

/// For a value of which zero is a real one, so that `flag` tells whether it is there.
template <typename Value>
bool misses(const FileInfo& kept, const FileInfo& other, Flag flag, Value FileInfo::*value) {
  return other.has(flag) && (!kept.has(flag) || kept.*value != other.*value);
}

bool misses_roughly(double kept, double other) {
  return other != 0 && std::abs(kept - other) > kExposureRounding * kept;
}

/// Programs cut a fraction of a second to fewer digits.
bool misses_subseconds(std::uint32_t kept, std::uint32_t other) {
  while (other != 0 && other % 10 == 0) {
    kept /= 10;
    other /= 10;
  }
  return misses(kept, other);
}

/// Every program that saves a file may stamp it, so only the earliest such date tells anything.
bool misses_change(const FileInfo& kept, const FileInfo& other) {
  return other.changed != 0 && kept.taken == 0 &&
         (kept.changed == 0 || kept.changed > other.changed);
}

bool misses_date(const FileInfo& kept, const FileInfo& other) {
  return misses(kept.taken, other.taken) || misses_change(kept, other) ||
         misses_subseconds(kept.taken_microseconds, other.taken_microseconds) ||
         misses(kept, other, Flag::kUtcOffset, &FileInfo::utc_offset_minutes);
}

bool misses_place(const FileInfo& kept, const FileInfo& other) {
  return other.has_place() &&
         (std::abs(std::int64_t{kept.latitude} - other.latitude) > kPlaceTolerance ||
          std::abs(std::int64_t{kept.longitude} - other.longitude) > kPlaceTolerance);
}

bool misses_exposure(const FileInfo& kept, const FileInfo& other) {
  return misses_roughly(kept.exposure_microseconds, other.exposure_microseconds) ||
         misses_roughly(kept.f_number_hundredths, other.f_number_hundredths) ||
         misses(kept.iso, other.iso) ||
         misses(kept, other, Flag::kBias, &FileInfo::bias_hundredths);
}

/// A photograph has no size of its own, and a scanner's file that is kept tells the true one.
bool misses_print_size(const FileInfo& kept, const FileInfo& other) {
  return misses_roughly(kept.resolution, other.resolution) &&
         (kept.camera().empty() || other.resolution > kMostPresetResolution);
}

}  // namespace

std::string_view beyond_rgb(ColorModel model) {
  return model == ColorModel::kCmyk ? "CMYK" : (model == ColorModel::kLab ? "Lab" : "");
}

std::string_view phrase_for(Damage damage) {
  switch (damage) {
    case Damage::kNone:
      return "";
    case Damage::kCutShort:
      return "is cut short";
    case Damage::kZeroed:
      return "has zeros in place of some of its data";
    case Damage::kWrongChecksum:
      return "fails its checksum";
    case Damage::kCorrupt:
      break;
  }
  return "has data that does not decode";
}

std::string_view FileInfo::camera() const {
  return text_in(camera_text);
}

std::string_view FileInfo::software() const {
  return text_in(software_text);
}

std::vector<std::string_view> lacks(const FileInfo& kept, const FileInfo& other) {
  std::vector<std::string_view> words;
  const auto say = [&](std::string_view word, bool is_lacking) {
    if (is_lacking && !word.empty() && std::ranges::find(words, word) == words.end()) {
      words.push_back(word);
    }
  };
  const auto misses_flag = [&](Flag flag) { return other.has(flag) && !kept.has(flag); };

  say("unread data", !other.is_known() || other.has(Flag::kPartlyUnread));
  say("raw data", other.color_model == ColorModel::kSensor);
  say("frames", other.frames > 1 && kept.picture_digest != other.picture_digest);
  for (std::size_t kind = 0; kind < kPayloadKinds; ++kind) {
    say(kPayloadWords[kind], !kept.contents.includes(other.contents, kTextKinds + kind));
  }

  say("transparency", misses_flag(Flag::kTransparent));
  say("depth", other.bits > std::max(kept.bits, kUsualBits));
  if (kept.color_model != ColorModel::kSensor) {
    say("wide gamut", misses_flag(Flag::kWideGamut));
    say("HDR", misses_flag(Flag::kHighDynamicRange));
  }
  say(beyond_rgb(other.color_model), kept.color_model != other.color_model);
  say(kPrintSize, misses_print_size(kept, other));

  say("date", misses_date(kept, other));
  say("place", misses_place(kept, other));
  say("rating", misses(kept.rating, other.rating));
  say("camera", misses(kept.camera(), other.camera()));
  say("exposure", misses_exposure(kept, other));
  say("camera settings", (other.settings & ~kept.settings) != 0);
  say("maker note", misses_flag(Flag::kMakerNote));
  for (std::size_t kind = 0; kind < kTextKinds; ++kind) {
    say(kTextWords[kind], !kept.contents.includes(other.contents, kind));
  }
  return words;
}

}  // namespace sig
