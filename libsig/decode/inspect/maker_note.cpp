// Maker notes. Most are a header of the maker's own and then a TIFF directory. Many count their
// offsets from the start of EXIF, so a program that moves one as a block breaks it.

#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

constexpr std::uint16_t kAsciiType = 2;
constexpr std::uint16_t kLastType = 13;

/// The longest is Nikon's, which ends in a TIFF header of its own.
constexpr std::uint64_t kMostHeaderBytes = 18;
constexpr std::uint64_t kTiffHeaderBytes = 8;

/// Between a directory's last field and its first value. Most makers leave 4, and one 28.
constexpr std::uint64_t kMostGapBytes = 28;

/// Longer values are found by an offset.
constexpr std::uint64_t kInlineBytes = 4;

std::optional<TiffDirectory> find_directory(Tiff& tiff) {
  constexpr std::uint64_t kFieldBytes = 12;
  const auto has_type = [](const TiffField& field) { return field.type <= kLastType; };
  for (std::uint64_t start = 0; start <= kMostHeaderBytes; start += 2) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      tiff.order = order;
      const std::uint64_t count = tiff.reader.number(start, 2, order);
      const std::uint64_t first_type = tiff.reader.number(start + 4, 2, order);
      if (count < 2 || count * kFieldBytes > tiff.reader.size() || first_type - 1 >= kLastType) {
        continue;
      }
      if (TiffDirectory found = tiff.directory(start);
          std::ranges::all_of(found.fields, has_type)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

/// The fields within a note of `size` bytes, if its values follow its directory once `shift` is
/// added to their offsets. A preview may lie outside it.
std::vector<TiffField> fields_in_place(const TiffDirectory& directory, std::uint64_t shift,
                                       std::uint64_t size) {
  std::vector<TiffField> fields;
  std::uint64_t first_value = UINT64_MAX;
  for (TiffField field : directory.fields) {
    if (field.values.size() > kInlineBytes) {
      field.values = range_at(field.values.begin + shift, field.values.size());
      if (field.values.begin >= size) {
        continue;
      }
      first_value = std::min(first_value, field.values.begin);
    }
    if (field.values.end > size) {
      return {};
    }
    fields.push_back(field);
  }
  const std::uint64_t last_field_end = directory.range.end - kInlineBytes;
  return first_value - last_field_end <= kMostGapBytes ? fields : std::vector<TiffField>();
}

}  // namespace

void read_maker_note(const Tiff& outer, Range note, Tags& tags) {
  const std::string bytes = outer.reader.bytes(note);
  Source source(unsigned_bytes(bytes));
  Reader reader(source);
  Tiff tiff{reader};

  // Its other texts are identifiers, which an export gets anew.
  if (constexpr auto kApple = "Apple iOS\0\0\1MM"sv; bytes.starts_with(kApple)) {
    constexpr std::uint16_t kBurstTag = 0x0B;
    constexpr std::uint16_t kContentTag = 0x11;
    const TiffDirectory directory = tiff.directory(kApple.size());
    tags.add(Text::kBurstId, tiff.text(directory.field(kBurstTag)));
    tags.add(Text::kLivePhotoId, tiff.text(directory.field(kContentTag)));
    return;
  }

  const std::optional<TiffDirectory> directory = find_directory(tiff);
  if (!directory) {
    return;
  }
  // Offsets count from the start of EXIF, of the note, or of a TIFF header in it.
  for (const std::uint64_t shift :
       {-note.begin, std::uint64_t{0}, directory->range.begin - kTiffHeaderBytes}) {
    const std::vector<TiffField> fields = fields_in_place(*directory, shift, bytes.size());
    for (const TiffField& field : fields) {
      if (field.type == kAsciiType) {
        tags.add(Text::kMakerNote, Fields{tiff.text(field)}.text(), field.tag);
      }
    }
    if (!fields.empty()) {
      tags.add(Text::kMakerNote, "intact");
      return;
    }
  }
}

}  // namespace sig::inspection
