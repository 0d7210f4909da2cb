// PNG's chunks, with APNG's.

#include <isa-l/crc.h>

#include <charconv>

#include "libsig/decode/inspect/inflate.hpp"
#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

constexpr std::uint64_t kSignatureBytes = 8;

/// More than EXIF has tags.
constexpr std::size_t kMostExifTexts = 512;

/// ImageMagick's and Exiv2's way to keep a block as text: lines of a name, a length, and digits.
std::string from_raw_profile(std::string_view text) {
  Fields lines{text};
  for (int line = 0; line < 3; ++line) {
    lines.take(lines.rest.find('\n') + 1);
  }

  std::string block;
  while (lines.rest.size() >= 2) {
    std::uint8_t byte = 0;
    const char* digits = lines.rest.data();
    const bool is_byte = std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    block.append(is_byte ? 1 : 0, static_cast<char>(byte));
    lines.take(is_byte ? 2 : 1);
  }
  return block;
}

/// ImageMagick's way to write a user's comment: "65, 83, 67". Any other text stays as it is.
std::string from_byte_list(std::string_view text) {
  std::string bytes;
  for (Fields list{text}; !list.rest.empty(); list.skip(", ")) {
    const std::string_view digits = list.take(list.rest.find(", "));
    std::uint8_t byte = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte);
    if (error != std::errc() || end != digits.end()) {
      return std::string(text);
    }
    bytes += static_cast<char>(byte);
  }

  // It starts with the name of its coding.
  Fields comment{bytes};
  return std::string(
      comment.skip("ASCII\0\0\0"sv) || comment.skip("\0\0\0\0\0\0\0\0"sv) ? comment.rest : text);
}

/// Most of these keywords are ImageMagick's, which writes down all that it knows of its source.
Meaning png_meaning(std::string_view keyword) {
  static const std::map<std::string_view, Meaning> meanings = {{"Title", Text::kTitle},
                                                               {"Author", Text::kCreator},
                                                               {"Artist", Text::kCreator},
                                                               {"tiff:artist", Text::kCreator},
                                                               {"Description", Text::kCaption},
                                                               {"Copyright", Text::kCopyright},
                                                               {"tiff:copyright", Text::kCopyright},
                                                               {"Comment", Text::kComment},
                                                               {"comment", Text::kComment},
                                                               {"Make", Fact::kMake},
                                                               {"tiff:make", Fact::kMake},
                                                               {"Model", Fact::kModel},
                                                               {"tiff:model", Fact::kModel},
                                                               {"Software", Fact::kSoftware},
                                                               {"software", Fact::kSoftware},
                                                               {"tiff:software", Fact::kSoftware},
                                                               {"Creation Time", Fact::kCreated},
                                                               {"create-date", Fact::kDigitized},
                                                               {"modify-date", Fact::kModified},
                                                               {"tiff:timestamp", Fact::kModified}};
  if (const auto found = meanings.find(keyword); found != meanings.end()) {
    return found->second;
  }

  Fields name{keyword};
  if (name.skip("Thumb::") || name.skip("exif:thumbnail:") || name.skip("icc:") ||
      is_among(keyword, {"date:create", "date:modify", "date:timestamp", "jpeg:colorspace",
                         "jpeg:sampling-factor", "tiff:alpha", "tiff:endian", "tiff:photometric",
                         "tiff:rows-per-strip", "Raw profile type icc", "Raw profile type icm"})) {
    return Routine{};
  }
  return name.skip("exif:") ? exif_meaning(name.rest) : Text::kOther;
}

class PngWalk {
 public:
  explicit PngWalk(Inspection& file) : file_(file) {}

  void run() {
    read_chunks();
    read_exif_texts();
  }

 private:
  void read_chunks() {
    std::uint64_t offset = kSignatureBytes;
    for (std::string kind; kind != "IEND";) {
      const Range content = range_at(offset + 8, file_.reader.number(offset, 4));
      kind = file_.reader.bytes(offset + 4, 4);
      if (kind.size() < 4 ||
          !std::ranges::all_of(kind, [](char letter) { return letter >= 'A'; })) {
        file_.report_break(offset);
        return;
      }
      offset = content.end + 4;
      if (!file_.require({offset, offset})) {
        return;
      }
      check(kind, content);
      read_chunk(kind, content);
    }
    file_.add_trailer({offset, file_.reader.size()});
  }

  /// Also gives the digest what makes the pixels, so that those are read once.
  void check(std::string_view kind, Range content) {
    const bool is_picture =
        is_among(kind, {"IHDR", "PLTE", "tRNS", "IDAT", "acTL", "fcTL", "fdAT"});
    std::uint32_t crc = crc32_gzip_refl(0, unsigned_bytes(kind).data(), kind.size());
    file_.reader.stream(content, [&](std::string_view part) {
      crc = crc32_gzip_refl(crc, unsigned_bytes(part).data(), part.size());
      file_.picture.add(is_picture ? part : "");
    });
    if (crc != file_.reader.number(content.end, 4) && file_.info.damage == Damage::kNone) {
      const bool has_zeros = file_.zeros_in({content.begin, content.end + 4}).longest > 0;
      file_.report(has_zeros ? Damage::kZeroed : Damage::kWrongChecksum);
    }
  }

  void read_chunk(std::string_view kind, Range content) {
    if (kind == "IHDR") {
      read_header(content);
    } else if (kind == "PLTE" && file_.info.color_model == ColorModel::kPalette) {
      file_.palette = colors_in(file_.reader.bytes(content), 3);
    } else if (kind == "pHYs") {
      const bool is_in_metres = file_.reader.number(content.begin + 8, 1) == 1;
      file_.tags.add_resolution(file_.reader.number(content.begin, 4),
                                file_.reader.number(content.begin + 4, 4),
                                is_in_metres ? kMetresAnInch : 0);
    } else if (kind == "tRNS") {
      file_.info.set(Flag::kAlpha);
    } else if (kind == "IDAT" || kind == "fcTL") {
      // The picture that other viewers show may be outside the animation.
      frames_ += kind == "fcTL" || frames_ == 0 ? 1 : 0;
      file_.set_frames(frames_);
    } else if (kind == "cICP") {
      file_.note_transfer(file_.reader.number(content.begin + 1, 1));
    } else if (is_among(kind, {"eXIf", "exIf"})) {
      has_exif_ = true;
      read_exif_block(file_.reader.bytes(content), file_.tags);
    } else if (is_among(kind, {"tEXt", "zTXt", "iTXt"})) {
      read_text_chunk(kind, {file_.reader.bytes(content)});
    } else if (!is_among(kind, {"PLTE", "IEND", "acTL", "fdAT", "gAMA", "cHRM", "sRGB",
                                "iCCP", "mDCV", "cLLI", "sBIT", "bKGD", "hIST", "sPLT",
                                "tIME", "oFFs", "vpAg", "caNv", "orNT", "iDOT", "CgBI"})) {
      // Fireworks keeps its layers in chunks of its own.
      file_.add_payload(kind.starts_with("mk") ? Payload::kLayers : Payload::kOther, content);
    }
  }

  void read_header(Range content) {
    constexpr std::uint64_t kPaletteBit = 1;
    constexpr std::uint64_t kColorBit = 2;
    constexpr std::uint64_t kAlphaBit = 4;
    const std::uint64_t type = file_.reader.number(content.begin + 9, 1);
    const bool has_palette = (type & kPaletteBit) != 0;

    FileInfo& info = file_.info;
    info.bits = has_palette ? 8 : file_.reader.number(content.begin + 8, 1);
    info.color_model = (type & kColorBit) == 0
                           ? ColorModel::kGray
                           : (has_palette ? ColorModel::kPalette : ColorModel::kColor);
    info.set(Flag::kAlpha, (type & kAlphaBit) != 0);
    info.set(Flag::kLossless);
  }

  void read_text_chunk(std::string_view kind, Fields content) {
    const std::string_view keyword = content.text();
    const bool is_packed = kind == "zTXt" || (kind == "iTXt" && content.number(1) != 0);
    content.take(kind == "tEXt" ? 0 : 1);
    if (kind == "iTXt") {
      // Its language, and the keyword in that.
      content.text();
      content.text();
    }

    std::string text;
    if (!is_packed) {
      read_text(keyword, content.rest);
    } else if (inflate(content.rest, room_, [&](std::string_view part) { text += part; })) {
      read_text(keyword, text);
    } else {
      file_.tags.add(Text::kOther, content.rest, hash_of(keyword));
    }
  }

  void read_text(std::string_view keyword, std::string_view text) {
    Fields name{keyword};
    const std::string_view profile = name.skip("Raw profile type ") ? name.rest : "";
    if (keyword == "XML:com.adobe.xmp") {
      read_xmp(text, file_.tags);
    } else if (profile == "xmp") {
      read_xmp(from_raw_profile(text), file_.tags);
    } else if (is_among(profile, {"exif", "APP1"})) {
      has_exif_ = true;
      read_exif_block(from_raw_profile(text), file_.tags);
    } else if (is_among(profile, {"iptc", "8bim"})) {
      read_iptc(from_raw_profile(text), file_.tags);
    } else if (!defer(keyword, text)) {
      file_.tags.add(png_meaning(keyword), text, hash_of(keyword));
    }
  }

  /// ImageMagick writes each of EXIF's tags as a text, with or without the block of them.
  bool defer(std::string_view keyword, std::string_view text) {
    return (keyword.starts_with("exif:") || keyword == "unknown") &&
           exif_texts_.size() < kMostExifTexts && exif_texts_.emplace(keyword, text).second;
  }

  /// The block says it better, as the texts garble all but ASCII. But a caption or a name that the
  /// block lacks was set by a person.
  void read_exif_texts() {
    for (const auto& [keyword, text] : exif_texts_) {
      const Meaning meaning = png_meaning(keyword);
      const Text* kind = std::get_if<Text>(&meaning);
      if (!has_exif_ || (kind != nullptr && *kind != Text::kOther && !file_.tags.has(*kind))) {
        file_.tags.add(meaning, keyword == "exif:UserComment" ? from_byte_list(text) : text,
                       hash_of(keyword));
      }
    }
  }

  Inspection& file_;
  std::uint64_t frames_ = 0;
  bool has_exif_ = false;
  std::map<std::string, std::string> exif_texts_;
  /// For all inflated text together.
  std::uint64_t room_ = kMaxBlockBytes;
};

}  // namespace

void inspect_png(Inspection& file) {
  PngWalk(file).run();
}

}  // namespace sig::inspection
