// IPTC's records, and the Photoshop resources among which they travel.

#include <map>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

/// A record's number, and then that of a data set in it, as the IIM standard has them.
enum DataSet : std::uint16_t {
  kModelVersion = 0x100,
  kCharacterSet = 0x100 + 90,
  kRecordVersion = 0x200,
  kObjectName = 0x200 + 5,
  kKeyword = 0x200 + 25,
  kDateCreated = 0x200 + 55,
  kTimeCreated = 0x200 + 60,
  kDateDigitized = 0x200 + 62,
  kTimeDigitized = 0x200 + 63,
  kProgram = 0x200 + 65,
  kProgramVersion = 0x200 + 70,
  kByline = 0x200 + 80,
  kCity = 0x200 + 90,
  kSublocation = 0x200 + 92,
  kState = 0x200 + 95,
  kCountryCode = 0x200 + 100,
  kCountry = 0x200 + 101,
  kHeadline = 0x200 + 105,
  kCopyrightNotice = 0x200 + 116,
  kAbstract = 0x200 + 120,
};

Meaning iptc_meaning(std::uint16_t data_set) {
  static const std::map<std::uint16_t, Meaning> meanings = {
      {kAbstract, Text::kCaption},        {kObjectName, Text::kTitle},
      {kHeadline, Text::kTitle},          {kKeyword, Text::kKeywords},
      {kByline, Text::kCreator},          {kCopyrightNotice, Text::kCopyright},
      {kCity, Text::kPlaceDetails},       {kSublocation, Text::kPlaceDetails},
      {kState, Text::kPlaceDetails},      {kCountryCode, Text::kPlaceDetails},
      {kCountry, Text::kPlaceDetails},    {kProgram, Fact::kSoftware},
      {kDateCreated, Fact::kIptcCreated}, {kDateDigitized, Fact::kIptcDigitized},
      {kTimeCreated, Routine{}},          {kTimeDigitized, Routine{}},
      {kModelVersion, Routine{}},         {kCharacterSet, Routine{}},
      {kRecordVersion, Routine{}},        {kProgramVersion, Routine{}}};
  const auto found = meanings.find(data_set);
  return found == meanings.end() ? Text::kOther : found->second;
}

/// Calls `visit` with each data set's number and value. Returns the bytes after the last.
template <typename Visit>
std::string_view visit_data_sets(std::string_view block, const Visit& visit) {
  // With this bit, the rest of a length is the number of bytes in the real one.
  constexpr std::uint64_t kExtended = 0x8000;
  Fields fields{block};
  while (fields.skip("\x1C")) {
    const auto data_set = static_cast<std::uint16_t>(fields.number(2));
    const std::uint64_t length = fields.number(2);
    visit(data_set, fields.take(length < kExtended ? length : fields.number(length - kExtended)));
  }
  return fields.rest;
}

/// Facebook marks every picture that passes through it: "FBMD" and hexadecimal digits.
bool is_tracking_code(std::string_view value) {
  Fields code{value};
  return code.skip("FBMD") && code.rest.find_first_not_of("0123456789abcdef") == code.rest.npos;
}

void read_records(std::string_view block, Tags& tags) {
  // A date's time is in a data set of its own.
  std::map<std::uint16_t, std::string> times;
  visit_data_sets(block, [&](std::uint16_t data_set, std::string_view value) {
    if (data_set == kTimeCreated || data_set == kTimeDigitized) {
      times[data_set == kTimeCreated ? kDateCreated : kDateDigitized] =
          'T' + std::string(value.substr(0, "hhmmss+hhmm"sv.size()));
    }
  });

  const auto add = [&](std::uint16_t data_set, std::string_view value) {
    if (!is_tracking_code(value)) {
      tags.add(iptc_meaning(data_set), std::string(value) + times[data_set],
               hash_of("IPTC", data_set));
    }
  };
  tags.add(Text::kOther, visit_data_sets(block, add));
}

void read_resource(std::uint64_t kind, std::string_view content, Tags& tags) {
  constexpr std::uint64_t kResolutionResource = 0x03ED;
  constexpr std::uint64_t kIptcResource = 0x0404;
  constexpr std::uint64_t kCopyrightFlag = 0x040A;
  constexpr std::uint64_t kXmpResource = 0x0424;
  constexpr std::uint64_t kFirstPath = 0x07D0;
  constexpr std::uint64_t kLastPath = 0x0BB7;

  // Photoshop writes these into every file: printing, grids, slices, layers' states,
  // thumbnails, versions, checksums, and copies of the profile and of EXIF.
  constexpr std::array<std::uint16_t, 37> kRoutineResources = {
      0x03E9, 0x03F3, 0x03F4, 0x03F5, 0x03F7, 0x03F8, 0x0400, 0x0402, 0x0406, 0x0408,
      0x0409, 0x040C, 0x040D, 0x040F, 0x0410, 0x0411, 0x0414, 0x0419, 0x041A, 0x041E,
      0x0421, 0x0422, 0x0425, 0x0426, 0x0428, 0x042D, 0x042F, 0x0430, 0x0433, 0x0434,
      0x0436, 0x043A, 0x043B, 0x043C, 0x043D, 0x0443, 0x2710};

  if (kind == kIptcResource) {
    read_records(content, tags);
  } else if (kind == kResolutionResource) {
    // For each axis, pixels an inch with 16 bits of fraction, and the units to show them in.
    Fields axes{content};
    const std::uint64_t across = axes.number(4);
    axes.take(4);
    tags.add_resolution(across, axes.number(4), 1.0 / (1 << 16));
  } else if (kind == kXmpResource) {
    read_xmp(content, tags);
  } else if (kind == kCopyrightFlag) {
    tags.add(Text::kCopyright, Fields{content}.number(1) == 0 ? "" : "copyrighted");
  } else if (kind >= kFirstPath && kind <= kLastPath) {
    tags.add(Payload::kLayers, content);
  } else if (std::ranges::find(kRoutineResources, kind) == kRoutineResources.end()) {
    tags.add(Text::kOther, std::to_string(hash_of(content)), kind);
  }
}

}  // namespace

void read_iptc(std::string_view block, Tags& tags) {
  // Names and contents are padded to even lengths.
  Fields resources{block};
  resources.skip("Photoshop 3.0\0"sv);
  while (resources.skip("8BIM")) {
    const std::uint64_t kind = resources.number(2);
    resources.take(resources.number(1) | 1);
    const std::string_view content = resources.take(resources.number(4));
    resources.take(content.size() % 2);
    read_resource(kind, content, tags);
  }
  read_records(resources.rest, tags);
}

}  // namespace sig::inspection
