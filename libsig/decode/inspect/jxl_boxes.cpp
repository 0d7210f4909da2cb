// JPEG XL: a bare codestream, or one in boxes.

#include <utility>

#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/jxl_module.hpp"
#include "libsig/decode/inspect/standards.hpp"
#include "libsig/decode/modules.hpp"

namespace sig::inspection {
namespace {

JxlFacts ask_libjxl(Source& source, bool is_bare) {
  const void* symbol = find_in_module("jxl", kJxlProbeSymbol);
  if (symbol == nullptr) {
    return {};
  }

  // libjxl steps over the last frame even if that is not all there. It then takes a byte more too.
  std::vector<std::uint8_t> bytes(source.size() + (is_bare ? 1 : 0));
  source.read(0, bytes);
  JxlFacts facts = (*static_cast<const JxlProbe*>(symbol))(
      {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (is_bare && facts.is_read) {
    facts.is_cut_short = facts.spare_bytes == 0;
    facts.spare_bytes -= facts.is_cut_short ? 0 : 1;
  }
  return facts;
}

void read_jxl_tags(std::string_view kind, std::string_view content, Tags& tags) {
  if (kind == "Exif") {
    read_exif_box(content, tags);
  } else if (kind == "xml ") {
    read_xmp(content, tags);
  } else {
    tags.add(kind == "jhgm" ? Payload::kGainMap : Payload::kOther, content);
  }
}

void read_jxl_boxes(Inspection& file, const JxlFacts& facts) {
  std::size_t packed = 0;
  bool has_unread_jpeg = !facts.jpeg.empty();
  for (const Box& box : top_boxes(file)) {
    const Range content{box.content, box.end};
    if (box.is("jxlc") || box.is("jxlp")) {
      // A part starts with its number.
      file.note_zeros(file.add_picture_data({box.content + (box.is("jxlp") ? 4 : 0), box.end}));
    } else if (box.is("brob") && packed < facts.unpacked.size()) {
      read_jxl_tags(file.reader.bytes(box.content, 4), facts.unpacked[packed++], file.tags);
    } else if (box.is("jbrd") && std::exchange(has_unread_jpeg, false)) {
      // It has the JPEG's comments, its IPTC and its trailer.
      read_tags_of_jpeg(facts.jpeg, file.tags);
    } else if (!is_among(box.name(), {"JXL ", "ftyp", "jxll", "jxli", "free"})) {
      read_jxl_tags(box.name(), file.reader.bytes(content), file.tags);
    }
  }
}

}  // namespace

void inspect_jpeg_xl(Inspection& file) {
  const bool is_bare = file.reader.bytes(0, 2) == "\xFF\x0A";
  const JxlFacts facts = ask_libjxl(file.reader.source(), is_bare);
  if (is_bare) {
    const std::uint64_t end = file.reader.size() - facts.spare_bytes;
    file.note_zeros(file.add_picture_data({0, end}));
    file.add_trailer({end, file.reader.size()});
  } else {
    read_jxl_boxes(file, facts);
  }
  file.report(facts.is_cut_short ? Damage::kCutShort : Damage::kNone);
  file.set_frames(facts.frames);

  if (facts.has_depth) {
    file.tags.add_payload(Payload::kDepthMap, file.picture.value());
  }
  if (facts.layers > 0 || facts.has_other_channels) {
    file.tags.add_payload(Payload::kLayers, file.picture.value());
  }

  FileInfo& info = file.info;
  info.bits = facts.bits;
  info.color_model =
      facts.is_cmyk ? ColorModel::kCmyk : (facts.is_gray ? ColorModel::kGray : ColorModel::kColor);
  info.set(Flag::kPartlyUnread, !facts.is_read);
  info.set(Flag::kAlpha, facts.has_alpha);
  info.set(Flag::kLossless, facts.keeps_own_colors && facts.jpeg.empty());
  info.set(Flag::kHighDynamicRange, facts.is_high_dynamic_range);
}

}  // namespace sig::inspection
