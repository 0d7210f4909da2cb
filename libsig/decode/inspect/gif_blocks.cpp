// GIF's blocks.

#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

constexpr std::uint64_t kScreenBytes = 13;
constexpr std::uint64_t kScreenFlags = 10;
constexpr std::uint64_t kDescriptorBytes = 9;

constexpr std::uint64_t kGraphicControl = 0xF9;
constexpr std::uint64_t kGifComment = 0xFE;

std::uint64_t palette_bytes(std::uint64_t flags) {
  return (flags & 0x80) == 0 ? 0 : 6 << (flags & 7);
}

/// Gives `sink` each sub-block from `offset` on, and returns where their terminator ends.
template <typename Sink>
std::uint64_t read_sub_blocks(Inspection& file, std::uint64_t offset, const Sink& sink) {
  while (const std::uint64_t count = file.reader.number(offset, 1)) {
    const Range block = range_at(offset + 1, count);
    if (file.require(block)) {
      file.reader.stream(block, sink);
    }
    offset = block.end;
  }
  file.require({offset, offset + 1});
  return offset + 1;
}

std::uint64_t read_gif_frame(Inspection& file, std::uint64_t offset, ZeroRuns& zeros) {
  // After the palette comes the size of the first codes.
  const std::uint64_t flags = file.reader.number(offset + kDescriptorBytes - 1, 1);
  const Range header = range_at(offset, kDescriptorBytes + palette_bytes(flags) + 1);
  file.add_picture_data(header);
  if (file.palette.empty()) {
    const Range own = range_at(offset + kDescriptorBytes, palette_bytes(flags));
    const Range shared = range_at(kScreenBytes, palette_bytes(file.reader.number(kScreenFlags, 1)));
    file.palette = colors_in(file.reader.bytes(own.size() > 0 ? own : shared), 3);
  }

  zeros.trailing = 0;
  return read_sub_blocks(file, header.end, [&](std::string_view codes) {
    file.picture.add(codes);
    zeros.add(codes);
  });
}

std::uint64_t read_extension(Inspection& file, std::uint64_t offset) {
  const std::uint64_t label = file.reader.number(offset, 1);
  std::string content;
  const std::uint64_t end = read_sub_blocks(file, offset + 1, [&](std::string_view part) {
    file.info.set(Flag::kPartlyUnread, content.size() >= kMaxBlockBytes);
    content += content.size() < kMaxBlockBytes ? part : "";
  });

  constexpr std::string_view kXmpName = "XMP DataXMP";
  const std::string_view name = std::string_view(content).substr(0, kXmpName.size());
  if (label == kGraphicControl) {
    file.picture.add(content);
    file.info.set(Flag::kAlpha, !content.empty() && (content[0] & 1) != 0);
  } else if (label == kGifComment) {
    file.tags.add(Text::kComment, content);
  } else if (name == kXmpName) {
    // The packet is not divided. A ramp of bytes after it leads any reader to the terminator.
    const std::string packet = file.reader.bytes({offset + 2 + kXmpName.size(), end});
    read_xmp(std::string_view(packet).substr(0, packet.rfind("\x01\xFF\xFE")), file.tags);
  } else if (is_among(name, {"MGK8BIM0000", "MGKIPTC0000"})) {
    read_iptc(std::string_view(content).substr(name.size()), file.tags);
  } else if (is_among(name, {"NETSCAPE2.0", "ANIMEXTS1.0"})) {
    // How often it plays.
    file.picture.add(std::string_view(content).substr(name.size()));
  } else if (!is_among(name, {"ICCRGBG1012", "ImageMagick"})) {
    file.tags.add(Payload::kOther, content);
  }
  return end;
}

}  // namespace

void inspect_gif(Inspection& file) {
  file.info.bits = 8;
  file.info.color_model = ColorModel::kPalette;
  file.info.set(Flag::kLossless);

  // Without the version, which rises when a comment is added.
  const Range screen{"GIF89a"sv.size(),
                     kScreenBytes + palette_bytes(file.reader.number(kScreenFlags, 1))};
  file.add_picture_data(screen);
  // A pixel's width is this and 15 more, in 64ths of its height.
  if (const std::uint64_t aspect = file.reader.number(kScreenBytes - 1, 1); aspect != 0) {
    file.tags.add_resolution(64, aspect + 15, 0);
  }

  std::uint64_t offset = screen.end;
  std::uint64_t frames = 0;
  std::uint64_t stray_zeros = 0;
  ZeroRuns zeros;
  while (offset < file.reader.size() && file.info.damage == Damage::kNone) {
    const std::uint64_t introducer = file.reader.number(offset++, 1);
    stray_zeros = introducer == 0 ? stray_zeros + 1 : 0;
    if (introducer == ',') {
      offset = read_gif_frame(file, offset, zeros);
      file.set_frames(++frames);
    } else if (introducer == '!') {
      offset = read_extension(file, offset);
    } else if (introducer == ';') {
      file.add_trailer({offset, file.reader.size()});
      break;
    } else if (introducer != 0 || stray_zeros >= kLeastZeroedTail) {
      file.report(introducer == 0 ? Damage::kZeroed : Damage::kCorrupt);
    }
  }

  // Zeros that start within a frame's last sub-block pass for its terminator.
  if (stray_zeros > 0) {
    file.report(Damage::kZeroed);
  }
  file.note_zeros(zeros);
}

}  // namespace sig::inspection
