// The half of Tags that turns dates, numbers and names into the fields of a FileInfo.

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <optional>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/reader.hpp"
#include "libsig/decode/inspect/tags.hpp"

namespace sig::inspection {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Cameras stamp a file with the time at which they finished writing it.
constexpr std::int64_t kWritingSeconds = 60;

/// About a metre. EXIF and XMP round one place differently.
constexpr double kSamePlaceDegrees = 1e-5;

/// EXIF's exposure mode for automatic bracketing.
constexpr double kBracketMode = 2;

/// In pixels an inch. Programs that know no resolution write a screen's: 25.4, 72 or 96.
constexpr double kMostScreenResolution = 98;
/// EXIF's default.
constexpr double kUnsetResolution = 72;

/// Parts of the names of programs that write a picture anew.
constexpr std::array kEditors = {"Photoshop"sv, "Lightroom"sv,   "Camera Raw"sv, "GIMP"sv,
                                 "darktable"sv, "RawTherapee"sv, "digiKam"sv,    "Shotwell"sv,
                                 "gThumb"sv,    "Picasa"sv,      "Google"sv,     "Snapseed"sv,
                                 "VSCO"sv,      "Instagram"sv,   "Magick"sv,     "Capture One"sv,
                                 "DxO"sv,       "Affinity"sv,    "Luminar"sv,    "Pixelmator"sv,
                                 "Photos "sv,   "iPhoto"sv,      "Aperture"sv,   "QuickTime"sv,
                                 "Windows"sv,   "paint.net"sv,   "Paint"sv,      "ACD"sv,
                                 "IrfanView"sv, "XnView"sv,      "Krita"sv,      "PhotoScape"sv,
                                 "Topaz"sv,     "Canva"sv,       "Picsart"sv,    "Photo Editor"sv};

/// The numbers in "1/40", "-0.7" or "48,51.5N". A fraction over zero stands for "not known".
std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next < end;) {
    double value = 0;
    const auto [after, error] = std::from_chars(next, end, value);
    if (error != std::errc()) {
      ++next;
      continue;
    }
    if (!numbers.empty() && next[-1] == '/') {
      numbers.back() /= value;
    } else {
      numbers.push_back(value);
    }
    next = after;
  }
  std::erase_if(numbers, [](double number) { return !std::isfinite(number); });
  return numbers;
}

template <typename Integer>
Integer rounded(double value) {
  using Limits = std::numeric_limits<Integer>;
  return static_cast<Integer>(std::clamp<double>(std::round(value), Limits::min(), Limits::max()));
}

/// Cuts between characters.
void copy_text(std::string_view text, std::span<char> field) {
  std::size_t count = std::min(text.size(), field.size());
  while (count > 0 && count < text.size() && (text[count] & 0xC0) == 0x80) {
    --count;
  }
  std::copy_n(text.begin(), count, field.begin());
}

/// Takes up to `most` digits.
std::optional<int> take_digits(Fields& text, std::size_t most) {
  const std::string_view digits = text.take(std::min(text.rest.find_first_not_of(kDigits), most));
  int value = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return result.ec == std::errc() ? std::optional(value) : std::nullopt;
}

std::optional<int> take_microseconds(Fields& text) {
  constexpr std::size_t kPlaces = 6;
  std::string digits(text.take(text.rest.find_first_not_of(kDigits)));
  if (digits.empty()) {
    return std::nullopt;
  }
  digits.resize(kPlaces, '0');
  return std::stoi(digits);
}

/// Of "Z", "+02:00" or "-0530".
std::optional<int> offset_minutes_in(Fields text) {
  const bool is_west = text.skip("-");
  if (!is_west && !text.skip("+")) {
    return text.skip("Z") ? std::optional(0) : std::nullopt;
  }
  const int hours = take_digits(text, 2).value_or(0);
  text.skip(":");
  return (is_west ? -1 : 1) * (60 * hours + take_digits(text, 2).value_or(0));
}

struct Date {
  /// From year to second, as far as they are given.
  std::vector<int> parts;
  std::int64_t seconds = 0;
  std::optional<int> microseconds;
  std::optional<int> offset_minutes;
};

/// As EXIF, XMP or IPTC write it, down to a year alone.
std::optional<Date> date_in(std::string_view value) {
  Date date;
  Fields text{value};
  std::array parts = {0, 1, 1, 0, 0, 0};
  for (int& part : parts) {
    const bool is_time = date.parts.size() > 3;
    text.take(text.rest.find_first_not_of(is_time ? ":" : ":-/T "));
    const std::optional<int> number = take_digits(text, date.parts.empty() ? 4 : 2);
    if (!number) {
      break;
    }
    part = *number;
    date.parts.push_back(part);
  }
  date.microseconds = text.skip(".") ? take_microseconds(text) : std::nullopt;
  date.offset_minutes = offset_minutes_in(text);

  constexpr int kFirstYear = 1000;
  const auto day = std::chrono::year(parts[0]) / parts[1] / parts[2];
  if (parts[0] < kFirstYear || !day.ok() || (!text.rest.empty() && !date.offset_minutes)) {
    return std::nullopt;
  }
  const std::int64_t days = std::chrono::sys_days(day).time_since_epoch().count();
  date.seconds = ((days * 24 + parts[3]) * 60 + parts[4]) * 60 + parts[5];
  return date;
}

/// Whether `other` says nothing but what `date` does.
bool is_implied(const Date& other, const Date& date) {
  return std::ranges::mismatch(other.parts, date.parts).in1 == other.parts.end();
}

}  // namespace

std::span<const std::string> Tags::values(Fact fact) const {
  const auto found = facts_.find(fact);
  return found == facts_.end() ? std::span<const std::string>() : found->second;
}

std::string_view Tags::first(Fact fact) const {
  return values(fact).empty() ? std::string_view() : values(fact).front();
}

std::vector<double> Tags::numbers(Fact fact) const {
  std::vector<double> result;
  for (const std::string& value : values(fact)) {
    if (const std::vector<double> found = numbers_in(value); !found.empty()) {
      result.push_back(found.front());
    }
  }
  return result;
}

/// The first candidate that is not zero. Any that contradicts it may be a person's correction.
double Tags::settle(Fact fact, std::span<const double> candidates, double tolerance) {
  double settled = 0;
  for (const double candidate : candidates) {
    if (settled == 0) {
      settled = candidate;
    } else if (candidate != 0 && std::abs(candidate - settled) > tolerance) {
      add_text(Text::kOther, std::to_string(candidate), static_cast<std::uint64_t>(fact));
    }
  }
  return settled;
}

double Tags::coordinate(Fact fact, Fact hemisphere) {
  std::vector<double> candidates;
  for (const std::string& value : values(fact)) {
    double degrees = 0;
    double unit = 1;
    for (const double part : numbers_in(value)) {
      degrees += part * unit;
      unit /= 60;
    }
    const std::string_view side = contains("NSEW", {&value.back(), 1}) ? value : first(hemisphere);
    candidates.push_back(side.ends_with('S') || side.ends_with('W') ? -degrees : degrees);
  }
  return settle(fact, candidates, kSamePlaceDegrees);
}

void Tags::describe_date(FileInfo& info) {
  const std::optional<Date> modified = date_in(first(Fact::kModified));
  std::optional<Date> taken;
  std::optional<int> offset = offset_minutes_in({first(Fact::kUtcOffset)});
  for (const Fact fact :
       {Fact::kTaken, Fact::kCreated, Fact::kIptcCreated, Fact::kDigitized, Fact::kIptcDigitized}) {
    // IPTC's times must have an offset, so programs that repeat a date there make one up.
    const bool is_iptc = fact == Fact::kIptcCreated || fact == Fact::kIptcDigitized;
    for (const std::string& value : values(fact)) {
      const std::optional<Date> date = date_in(value);
      if (date && (!taken || is_implied(*date, *taken))) {
        taken = taken.value_or(*date);
        taken->microseconds = taken->microseconds ? taken->microseconds : date->microseconds;
        if (const std::optional<int> own = is_iptc ? std::nullopt : date->offset_minutes) {
          offset = offset.value_or(*own);
          add_text(Text::kOther, own == offset ? "" : std::to_string(*own), 0);
        }
      } else if (value.find_first_not_of("0:-T ") != std::string::npos) {
        add_text(Text::kOther, date ? std::to_string(date->seconds) : value, 0);
      }
    }
  }

  // Some cameras and scanners write no other date.
  if (!taken && !first(Fact::kModel).empty()) {
    taken = modified;
  }
  if (!taken) {
    if (modified && !info.has(Flag::kNamesEditor)) {
      info.changed = rounded<std::uint32_t>(std::max<std::int64_t>(modified->seconds / 60, 1));
    }
    return;
  }

  const bool is_modified_later = modified && modified->seconds > taken->seconds + kWritingSeconds;
  if (!offset) {
    offset = offset_minutes_in({first(Fact::kDigitizedOffset)});
  }
  if (!offset && !is_modified_later) {
    offset = offset_minutes_in({first(Fact::kModifiedOffset)});
  }

  Fields subseconds{first(Fact::kSubseconds)};
  const std::optional<int> microseconds = take_microseconds(subseconds);
  info.taken = taken->seconds;
  if (info.taken == 0) {
    // That stands for no date, but it is also what a person enters for "1970".
    add_text(Text::kOther, "1970", static_cast<std::uint64_t>(Fact::kTaken));
  }
  info.taken_microseconds = microseconds.value_or(taken->microseconds.value_or(0));
  info.utc_offset_minutes = offset.value_or(taken->offset_minutes.value_or(0));
  info.set(Flag::kSubseconds, microseconds || taken->microseconds);
  info.set(Flag::kUtcOffset, offset || taken->offset_minutes);
  info.set(Flag::kModifiedLater, is_modified_later);
}

void Tags::describe_camera(FileInfo& info) {
  // Of "NIKON CORPORATION" and "NIKON D90", the second says it all.
  const std::string make(first(Fact::kMake).substr(0, first(Fact::kMake).find(' ')));
  const std::string model(first(Fact::kModel));
  const bool names_make = strncasecmp(model.c_str(), make.c_str(), make.size()) == 0;
  copy_text(names_make ? model : normalized(make + ' ' + model), info.camera_text);
  // A scan may name the scanner in one standard, and the camera that took the film in another.
  for (const std::string& other : values(Fact::kModel)) {
    const bool is_same = model.starts_with(other) || other.starts_with(model);
    add_text(Text::kOther, is_same ? "" : other, static_cast<std::uint64_t>(Fact::kModel));
  }

  const auto number = [&](Fact fact) {
    const std::vector<double> candidates = numbers(fact);
    return settle(fact, candidates,
                  candidates.empty() ? 0 : kExposureRounding * std::abs(candidates[0]));
  };
  // A step of APEX halves the time, and the aperture's area.
  const auto number_or_steps = [&](Fact fact, Fact in_steps, double doublings_a_step) {
    const double plain = number(fact);
    const std::vector<double> steps = numbers(in_steps);
    return plain != 0 || steps.empty() || steps[0] == 0 ? plain
                                                        : std::exp2(doublings_a_step * steps[0]);
  };
  info.exposure_microseconds =
      rounded<std::uint32_t>(1e6 * number_or_steps(Fact::kExposureTime, Fact::kShutterValue, -1));
  info.f_number_hundredths =
      rounded<std::uint16_t>(100 * number_or_steps(Fact::kFNumber, Fact::kApertureValue, 0.5));
  info.iso = rounded<std::uint16_t>(number(Fact::kIso));
  info.bias_hundredths = rounded<std::int16_t>(100 * number(Fact::kBias));
  info.rating = rounded<std::int8_t>(number(Fact::kRating));
  info.set(Flag::kBias, !numbers(Fact::kBias).empty());
  info.set(Flag::kBracketed, number(Fact::kExposureMode) == kBracketMode);

  info.latitude = rounded<std::int32_t>(1e7 * coordinate(Fact::kLatitude, Fact::kNorthOrSouth));
  info.longitude = rounded<std::int32_t>(1e7 * coordinate(Fact::kLongitude, Fact::kEastOrWest));
  for (const auto& [fact, kind] : {std::pair(Fact::kAltitude, Text::kPlaceDetails),
                                   std::pair(Fact::kDirection, Text::kPlaceDetails),
                                   std::pair(Fact::kFocalLength, Text::kLens),
                                   std::pair(Fact::kFullFrameFocalLength, Text::kLens)}) {
    const bool is_depth = fact == Fact::kAltitude && first(Fact::kBelowSea) == "1";
    if (const auto whole = rounded<std::int32_t>(is_depth ? -number(fact) : number(fact));
        whole != 0) {
      add_hash(set_of(kind), hash_of(std::to_string(whole), static_cast<std::uint64_t>(fact)));
    }
  }
}

void Tags::add_resolution(double across, double down, double units_an_inch) {
  if (!(across > 0 && down > 0)) {
    return;
  }
  if (const double dots = across * units_an_inch; dots > kMostScreenResolution) {
    resolution_ = std::max(resolution_, dots);
  }
  // As in a fax or a frame of video, which viewers stretch. An axis may just have been left unset.
  const bool is_unset =
      units_an_inch == 1 && (across == kUnsetResolution || down == kUnsetResolution);
  if (const auto percent = rounded<int>(100 * across / down); percent != 100 && !is_unset) {
    add_text(Text::kOther, std::to_string(percent),
             static_cast<std::uint64_t>(Fact::kResolutionDown));
  }
}

void Tags::describe_resolution(FileInfo& info) {
  const std::vector<double> across = numbers(Fact::kResolutionAcross);
  const std::vector<double> down = numbers(Fact::kResolutionDown);
  if (!across.empty()) {
    // 1 is no unit, 2 the inch and 3 the centimetre.
    const std::string_view unit = first(Fact::kResolutionUnit);
    add_resolution(across[0], down.empty() ? across[0] : down[0],
                   unit.starts_with('3') ? kCentimetresAnInch : (unit.starts_with('1') ? 0 : 1));
  }
  info.resolution = rounded<std::uint16_t>(resolution_);
}

void Tags::describe_software(FileInfo& info) const {
  const std::span<const std::string> names = values(Fact::kSoftware);
  const auto editor = std::ranges::find_if(names, [](std::string_view name) {
    return std::ranges::any_of(kEditors, [&](auto part) { return contains(name, part); });
  });
  info.set(Flag::kNamesEditor, editor != names.end());
  copy_text(editor == names.end() ? first(Fact::kSoftware) : *editor, info.software_text);
}

}  // namespace sig::inspection
