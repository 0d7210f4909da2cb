// JPEG's segments, and what follows its end marker.

#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/jpeg_check.hpp"
#include "libsig/decode/inspect/jpeg_tables.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

enum Marker : std::uint8_t {
  kFirstFrame = 0xC0,
  kHuffmanTables = 0xC4,
  kArithmeticTables = 0xCC,
  kLastFrame = 0xCF,
  kFirstRestart = 0xD0,
  kEndOfImage = 0xD9,
  kStartOfScan = 0xDA,
  kQuantizationTables = 0xDB,
  kFirstApplication = 0xE0,
  kComment = 0xFE,
};

class JpegWalk {
 public:
  explicit JpegWalk(Inspection& file) : file_(file) {}

  void run() {
    read_segments();
    file_.info.set(Flag::kStandardTables, tables_.are_standard());
    file_.note_zeros(scans_.zeros);
    file_.report(scans_.count == 0 ? Damage::kCutShort
                                   : damage_in_scans(file_.reader.source(), scans_));
    if (scans_.has_end_marker) {
      file_.add_unclaimed({offset_, file_.reader.size()}, read_further_pictures());
    }
  }

 private:
  void read_segments() {
    for (std::uint8_t marker = next_marker(); marker != 0; marker = next_marker()) {
      scans_.has_end_marker = marker == kEndOfImage;
      if (scans_.has_end_marker) {
        break;
      }
      if (marker < kFirstFrame || (marker >= kFirstRestart && marker < kEndOfImage)) {
        continue;
      }

      const Range content{offset_ + 2, offset_ + file_.reader.number(offset_, 2)};
      offset_ = std::max(content.begin, content.end);
      if (!file_.require({offset_, offset_})) {
        break;
      }
      read_segment(marker, content);
    }

    if (!extended_xmp_.empty()) {
      read_xmp(extended_xmp_, file_.tags);
    }
    read_iptc(photoshop_, file_.tags);
  }

  /// Steps over stray bytes, as libjpeg does. 0 at the end of the file.
  std::uint8_t next_marker() {
    while (true) {
      const std::string_view part = file_.reader.piece({offset_, UINT64_MAX}, 2);
      if (part.size() < 2) {
        return 0;
      }
      const bool is_marker = part[0] == '\xFF' && part[1] != '\xFF' && part[1] != 0;
      offset_ += is_marker ? 2 : std::min(part.find('\xFF', 1), part.size());
      if (is_marker) {
        return part[1];
      }
    }
  }

  void read_segment(std::uint8_t marker, Range range) {
    const std::string_view content = file_.reader.piece(range, range.size());
    if (marker == kComment) {
      file_.tags.add(Text::kComment, content);
      return;
    }
    if (marker >= kFirstApplication) {
      read_application_segment({content}, range);
      return;
    }

    file_.picture.add(content);
    if (marker == kStartOfScan) {
      read_scan(tables_.rules_out_zeros({content}));
    } else if (marker == kHuffmanTables) {
      tables_.read_codes({content});
    } else if (marker == kQuantizationTables) {
      tables_.read_quantizers({content});
    } else if (marker <= kLastFrame && marker != kArithmeticTables) {
      read_frame_header({content});
      // The last of each four kinds of frame.
      file_.info.set(Flag::kLossless, marker % 4 == 3);
    }
  }

  void read_application_segment(Fields content, Range range) {
    // Before the packet's part: its checksum, its whole length and the part's offset.
    constexpr std::size_t kExtensionHeaderBytes = 40;
    // Enough for a quality or a colour transform. A longer segment has a caption or a copyright.
    constexpr std::size_t kMostSettingBytes = 16;

    if (content.rest.starts_with("Exif\0"sv)) {
      read_exif_block(content.rest, file_.tags);
    } else if (content.skip("http://ns.adobe.com/xap/1.0/\0"sv)) {
      read_xmp(content.rest, file_.tags);
    } else if (content.skip("http://ns.adobe.com/xmp/extension/\0"sv)) {
      content.take(kExtensionHeaderBytes);
      append(extended_xmp_, content.rest);
    } else if (content.skip("Photoshop 3.0\0"sv)) {
      append(photoshop_, content.rest);
    } else if (content.skip("JFIF\0"sv)) {
      // After its version. 0 is no unit, 1 the inch and 2 the centimetre.
      const std::uint64_t unit = content.number(3) & 0xFF;
      const std::uint64_t across = content.number(2);
      file_.tags.add_resolution(across, content.number(2), unit == 2 ? kCentimetresAnInch : unit);
    } else if (content.skip("urn:iso:std:iso:ts:21496:-1\0"sv)) {
      file_.tags.add(Locator{Payload::kGainMap}, "ISO 21496");
    } else if (content.skip("MPF\0"sv)) {
      picture_list_ = {range.end - content.rest.size(), range.end};
    } else if ((content.skip("Ducky") || content.skip("Adobe")) &&
               content.rest.size() <= kMostSettingBytes) {
      return;
    } else if (!is_among(content.text(), {"JFXX", "ICC_PROFILE", "AVI1", "AMPF"})) {
      file_.add_payload(Payload::kOther, range);
    }
  }

  void append(std::string& block, std::string_view part) {
    const bool fits = block.size() + part.size() <= kMaxBlockBytes;
    file_.info.set(Flag::kPartlyUnread, !fits);
    block += fits ? part : "";
  }

  void read_frame_header(Fields header) {
    FileInfo& info = file_.info;
    info.bits = header.number(1);
    header.take(4);
    const std::uint64_t components = header.number(1);
    info.color_model = components == 1 ? ColorModel::kGray
                                       : (components == 4 ? ColorModel::kCmyk : ColorModel::kColor);
    if (components > 1) {
      // Of each component, its name, its blocks across and down, and its table.
      const std::uint64_t brightness = header.number(3) >> 8 & 0xFF;
      const std::uint64_t color = header.number(3) >> 8 & 0xFF;
      info.chroma = chroma_for((brightness >> 4) / std::max<std::uint64_t>(color >> 4, 1),
                               (brightness & 15) / std::max<std::uint64_t>(color & 15, 1));
    }
  }

  void read_scan(bool rules_out_zeros) {
    ZeroRuns zeros;
    bool has_ended = false;
    const Source::Tap follow = [&](std::uint64_t start, std::span<const std::uint8_t> bytes) {
      while (!has_ended && start <= offset_ && offset_ + 2 <= start + bytes.size()) {
        const std::string_view part(reinterpret_cast<const char*>(&bytes[offset_ - start]),
                                    start + bytes.size() - offset_);
        const std::size_t count = find_end_of_scan(part);
        file_.picture.add(part.substr(0, count));
        zeros.add(part.substr(0, count));

        // A restart marker may be padded with any number of prefixes.
        const bool is_prefix = part.substr(count).starts_with("\xFF\xFF");
        offset_ += count + (is_prefix ? 1 : 0);
        has_ended = count + 1 < part.size() && !is_prefix;
      }
    };

    // Reading a camera's file a second time would take as long as all else here.
    file_.decode_once(&follow);
    while (!has_ended) {
      const std::string_view part = file_.reader.piece({offset_, UINT64_MAX}, 2);
      if (part.size() < 2) {
        zeros.add(part == "\xFF" ? "" : part);
        offset_ += part == "\xFF" ? 0 : part.size();
        break;
      }
      follow(offset_, unsigned_bytes(part));
    }

    scans_.has_impossible_zeros |= rules_out_zeros && zeros.longest > zeros.trailing;
    scans_.zeros = {std::max(scans_.zeros.longest, zeros.longest), zeros.trailing};
    scans_.end = offset_;
    ++scans_.count;
  }

  /// Those that CIPA's multi-picture format lists. Editors often keep the list and drop them.
  std::vector<Range> read_further_pictures() {
    constexpr std::uint16_t kEntriesTag = 0xB002;
    constexpr std::uint64_t kPreviewClass = 1;
    constexpr std::uint64_t kGainMapClass = 5;
    if (picture_list_.size() == 0) {
      return {};
    }

    const std::string list = file_.reader.bytes(picture_list_);
    Source source(unsigned_bytes(list));
    Reader reader(source);
    const Tiff tiff = Tiff::open(reader).value_or(Tiff{reader});
    const std::string entries =
        reader.bytes(tiff.directory(tiff.first_directory).field(kEntriesTag).values);

    std::vector<Range> pictures;
    for (Fields entry{entries, tiff.order}; !entry.rest.empty(); entry.take(4)) {
      const std::uint64_t kind = entry.number(4) >> 16 & 0xFF;
      const std::uint64_t size = entry.number(4);
      const Range picture = range_at(picture_list_.begin + entry.number(4), size);
      const std::string start = file_.reader.bytes(picture.begin, std::min(size, kLeadingTagBytes));
      if (picture.begin < offset_ || !start.starts_with("\xFF\xD8")) {
        continue;
      }

      pictures.push_back(picture);
      check_further_picture(picture);
      if (kind != kPreviewClass) {
        const Payload payload =
            kind == kGainMapClass ? Payload::kGainMap : payload_named_in(start, Payload::kViews);
        file_.add_payload(payload, picture);
        // Without the list, viewers do not find it.
        file_.tags.add(payload, "MPF");
      }
    }
    return pictures;
  }

  /// Its listed size may be too large, and it may be padded: what counts is how it ends.
  void check_further_picture(Range picture) {
    const std::uint64_t end = std::min(picture.end, file_.reader.size());
    const std::uint64_t zeros = file_.zeros_in({picture.begin, end}).trailing;
    const std::string last = file_.reader.bytes(end - zeros - 2, 2);
    if (last != "\xFF\xD9" && last != "\xFF\xFF" && file_.require(picture) &&
        zeros >= kLeastZeroRun) {
      file_.report(Damage::kZeroed);
    }
  }

  Inspection& file_;
  std::uint64_t offset_ = 2;
  JpegScans scans_;
  JpegTables tables_;
  Range picture_list_;
  /// These two may be spread over several segments.
  std::string extended_xmp_;
  std::string photoshop_;
};

}  // namespace

void inspect_jpeg(Inspection& file) {
  JpegWalk(file).run();
}

void read_tags_of_jpeg(std::string_view jpeg, Tags& tags) {
  Source source(unsigned_bytes(jpeg));
  Inspection inner(source);
  std::swap(inner.tags, tags);
  inspect_jpeg(inner);
  std::swap(inner.tags, tags);
  if (inner.info.has(Flag::kPartlyUnread) || inner.reader.has_met_limit()) {
    tags.add(Flag::kPartlyUnread, "");
  }
}

}  // namespace sig::inspection
