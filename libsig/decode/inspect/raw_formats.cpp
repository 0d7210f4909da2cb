// Camera RAW. LibRaw gives only a few tags, and no offsets by which to tell a cut.

#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

/// How much of a RAW file's end is searched for zeros. The rest is not read, as indexing reads only
/// the preview.
constexpr std::uint64_t kRawTailBytes = 256 << 10;

/// Canon's CR3 has each directory of EXIF in a box of its own, and XMP in another.
void read_cr3(Inspection& file) {
  constexpr std::uint64_t kUuidBytes = 16;
  Source& source = file.reader.source();
  const std::vector<Box> boxes = top_boxes(file);
  const Box movie = box_named(boxes, "moov");
  const Box canon = box_named(boxes_between(source, movie.content, movie.end), "uuid");
  for (const Box& box : boxes_between(source, canon.content + kUuidBytes, canon.end)) {
    if (box.is("CMT1") || box.is("CMT2") || box.is("CMT4")) {
      read_exif_block(file.reader.bytes({box.content, box.end}), file.tags,
                      box.is("CMT4") ? TagSpace::kGps : TagSpace::kMain);
    } else if (box.is("CMT3")) {
      file.info.set(Flag::kMakerNote);
    }
  }
  for (const Box& box : boxes) {
    if (box.is("uuid") && file.reader.bytes(box.content, 4) == "\xBE\x7A\xCF\xCB") {
      read_xmp(file.reader.bytes({box.content + kUuidBytes, box.end}), file.tags);
    }
  }
}

/// Fujifilm's RAF has its tags in its preview.
void read_raf(Inspection& file) {
  constexpr std::uint64_t kPreviewEntry = 84;
  constexpr std::uint64_t kSensorEntry = 100;
  const auto range_in = [&](std::uint64_t entry) {
    return range_at(file.reader.number(entry, 4), file.reader.number(entry + 4, 4));
  };
  read_tags_of_jpeg(file.reader.bytes(range_in(kPreviewEntry)), file.tags);
  file.require(range_in(kSensorEntry));
}

/// Minolta's MRW has a TIFF file in one of its first blocks.
void read_mrw(Inspection& file) {
  const std::string header = file.reader.bytes(8, file.reader.number(4, 4));
  for (Fields blocks{header}; !blocks.rest.empty();) {
    const std::string_view kind = blocks.take(4);
    const std::string_view content = blocks.take(blocks.number(4));
    if (kind == "\0TTW"sv) {
      read_exif_block(content, file.tags);
      return;
    }
  }
}

}  // namespace

void inspect_raw(Inspection& file) {
  const std::string start = file.reader.bytes(0, 16);
  const std::optional<Tiff> tiff = Tiff::open(file.reader);
  if (contains(start, "ftyp")) {
    read_cr3(file);
  } else if (start.starts_with("FUJIFILM")) {
    read_raf(file);
  } else if (start.starts_with("\0MRM"sv)) {
    read_mrw(file);
  } else if (tiff && !contains(start, "HEAPCCDR")) {
    read_raw_directories(file, *tiff);
  }

  // No sensor that akin reads has fewer, whatever the preview has.
  constexpr std::uint8_t kLeastSensorBits = 12;
  const std::uint64_t size = file.reader.size();
  file.note_zeros(file.zeros_in({size - std::min(size, kRawTailBytes), size}));
  file.info.bits = std::max(file.info.bits, kLeastSensorBits);
  file.info.color_model = ColorModel::kSensor;
}

}  // namespace sig::inspection
