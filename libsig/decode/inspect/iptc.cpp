// IPTC's records, by libiptcdata, and the Photoshop resources among which they travel.

#include <libiptcdata/iptc-data.h>

#include <memory>
#include <new>

#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

/// A hundred times what a news agency writes. libiptcdata takes long over very many records.
constexpr std::size_t kMostIptcBytes = 256 << 10;

Meaning iptc_meaning(const IptcDataSet& record) {
  if (record.record == IPTC_RECORD_OBJECT_ENV) {
    const bool is_coding =
        record.tag == IPTC_TAG_MODEL_VERSION || record.tag == IPTC_TAG_CHARACTER_SET;
    return is_coding ? Meaning(Routine{}) : Text::kOther;
  }
  if (record.record != IPTC_RECORD_APP_2) {
    return Text::kOther;
  }

  switch (record.tag) {
    case IPTC_TAG_CAPTION:
      return Text::kCaption;
    case IPTC_TAG_OBJECT_NAME:
    case IPTC_TAG_HEADLINE:
      return Text::kTitle;
    case IPTC_TAG_KEYWORDS:
      return Text::kKeywords;
    case IPTC_TAG_BYLINE:
      return Text::kCreator;
    case IPTC_TAG_COPYRIGHT_NOTICE:
      return Text::kCopyright;
    case IPTC_TAG_CITY:
    case IPTC_TAG_SUBLOCATION:
    case IPTC_TAG_STATE:
    case IPTC_TAG_COUNTRY_CODE:
    case IPTC_TAG_COUNTRY_NAME:
      return Text::kPlaceDetails;
    case IPTC_TAG_ORIGINATING_PROGRAM:
      return Fact::kSoftware;
    case IPTC_TAG_DATE_CREATED:
      return Fact::kCreated;
    case IPTC_TAG_DIGITAL_CREATION_DATE:
      return Fact::kDigitized;
    case IPTC_TAG_TIME_CREATED:
    case IPTC_TAG_DIGITAL_CREATION_TIME:
    case IPTC_TAG_RECORD_VERSION:
    case IPTC_TAG_PROGRAM_VERSION:
      return Routine{};
    default:
      return Text::kOther;
  }
}

std::string value_of(const IptcDataSet& record) {
  return {reinterpret_cast<const char*>(record.data), record.data == nullptr ? 0 : record.size};
}

/// Facebook marks every picture that passes through it: "FBMD" and hexadecimal digits.
bool is_tracking_code(std::string_view value) {
  Fields code{value};
  return code.skip("FBMD") && code.rest.find_first_not_of("0123456789abcdef") == code.rest.npos;
}

void read_records(std::string_view block, Tags& tags) {
  const std::unique_ptr<IptcData, decltype(&iptc_data_unref)> data(iptc_data_new(),
                                                                   iptc_data_unref);
  if (!data) {
    throw std::bad_alloc();
  }
  if (block.size() > kMostIptcBytes ||
      iptc_data_load(data.get(), unsigned_bytes(block).data(), block.size()) != 0 ||
      data->count == 0) {
    tags.add(Text::kOther, block);
    return;
  }

  // A date's time is in a record of its own.
  const auto time_in = [&](IptcTag tag) {
    const std::unique_ptr<IptcDataSet, decltype(&iptc_dataset_unref)> time(
        iptc_data_get_dataset(data.get(), IPTC_RECORD_APP_2, tag), iptc_dataset_unref);
    return time ? 'T' + value_of(*time).substr(0, "hhmmss+hhmm"sv.size()) : "";
  };
  const std::string created = time_in(IPTC_TAG_TIME_CREATED);
  const std::string digitized = time_in(IPTC_TAG_DIGITAL_CREATION_TIME);

  for (const IptcDataSet* record : std::span(data->datasets, data->count)) {
    std::string value = value_of(*record);
    if (record->tag == IPTC_TAG_DATE_CREATED || record->tag == IPTC_TAG_DIGITAL_CREATION_DATE) {
      value += record->tag == IPTC_TAG_DATE_CREATED ? created : digitized;
    }
    if (!is_tracking_code(value)) {
      tags.add(iptc_meaning(*record), value, hash_of("IPTC", 256 * record->record + record->tag));
    }
  }
}

void read_resource(std::uint64_t kind, std::string_view content, Tags& tags) {
  constexpr std::uint64_t kIptcResource = 0x0404;
  constexpr std::uint64_t kXmpResource = 0x0424;
  constexpr std::uint64_t kFirstPath = 0x07D0;
  constexpr std::uint64_t kLastPath = 0x0BB7;

  // Photoshop writes these into every file: resolution, printing, grids, slices, layers' states,
  // thumbnails, versions, checksums, and copies of the profile and of EXIF.
  constexpr std::array<std::uint16_t, 39> kRoutineResources = {
      0x03E9, 0x03ED, 0x03F3, 0x03F4, 0x03F5, 0x03F7, 0x03F8, 0x0400, 0x0402, 0x0406,
      0x0408, 0x0409, 0x040A, 0x040C, 0x040D, 0x040F, 0x0410, 0x0411, 0x0414, 0x0419,
      0x041A, 0x041E, 0x0421, 0x0422, 0x0425, 0x0426, 0x0428, 0x042D, 0x042F, 0x0430,
      0x0433, 0x0434, 0x0436, 0x043A, 0x043B, 0x043C, 0x043D, 0x0443, 0x2710};

  if (kind == kIptcResource) {
    read_records(content, tags);
  } else if (kind == kXmpResource) {
    read_xmp(content, tags);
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
  if (!resources.rest.empty()) {
    read_records(resources.rest, tags);
  }
}

}  // namespace sig::inspection
