#include "libsig/decode/inspect/inspection.hpp"

#include <algorithm>
#include <optional>

#include "libsig/decode/color_numbers.hpp"

namespace sig::inspection {
namespace {

/// Where an MP4 file starts within `range`.
std::optional<std::uint64_t> find_video(Reader& reader, Range range) {
  // The first box is small, so its size starts with zeros.
  constexpr std::size_t kHeaderBytes = 8;
  while (true) {
    const std::string_view part = reader.piece(range, kHeaderBytes);
    if (part.size() < kHeaderBytes) {
      return std::nullopt;
    }
    for (std::size_t at = part.find("ftyp", 4); at != part.npos; at = part.find("ftyp", at + 1)) {
      if (part.substr(at - 4).starts_with("\0\0\0"sv)) {
        return range.begin + at - 4;
      }
    }
    range.begin += part.size() - (kHeaderBytes - 1);
  }
}

std::uint32_t saturated(std::uint64_t count) {
  return std::min<std::uint64_t>(count, UINT32_MAX);
}

}  // namespace

void Inspection::report(Damage damage) {
  if (info.damage == Damage::kNone) {
    info.damage = damage;
  }
}

bool Inspection::require(Range range) {
  if (range.end > reader.size()) {
    report(Damage::kCutShort);
  }
  return range.end <= reader.size();
}

void Inspection::report_break(std::uint64_t offset) {
  const Range next = range_at(offset, kLeastZeroedTail);
  if (require(next)) {
    report(zeros_in(next).trailing == next.size() ? Damage::kZeroed : Damage::kCorrupt);
  }
}

void Inspection::set_frames(std::uint64_t count) {
  info.frames = std::min<std::uint64_t>(count, UINT16_MAX);
}

void Inspection::note_transfer(std::uint64_t transfer) {
  info.set(Flag::kHighDynamicRange,
           transfer == kPerceptualQuantizer || transfer == kHybridLogGamma);
}

ZeroRuns Inspection::add_picture_data(Range range) {
  require(range);
  ZeroRuns zeros;
  reader.stream(range, [&](std::string_view part) {
    picture.add(part);
    zeros.add(part);
  });
  return zeros;
}

void Inspection::note_zeros(const ZeroRuns& zeros) {
  info.zero_tail = zeros.trailing >= kLeastZeroRun ? saturated(zeros.trailing) : 0;
  info.zero_run = std::max(info.zero_run, saturated(zeros.longest));
}

ZeroRuns Inspection::zeros_in(Range range) {
  ZeroRuns zeros;
  reader.stream(range, [&](std::string_view part) { zeros.add(part); });
  return zeros;
}

std::uint64_t Inspection::digest_of(Range range) {
  Digest digest;
  reader.stream(range, [&](std::string_view part) { digest.add(part); });
  return digest.value();
}

void Inspection::add_payload(Payload kind, Range range) {
  for (Range rest = range;;) {
    const std::string_view part = reader.piece(rest);
    if (part.empty()) {
      return;
    }
    if (part.find_first_not_of("\0\xFF \r\n"sv) != part.npos) {
      tags.add_payload(kind, digest_of(range));
      return;
    }
    rest.begin += part.size();
  }
}

void Inspection::add_trailer(Range range) {
  range.end = std::min(range.end, reader.size());
  if (const std::optional<std::uint64_t> video = find_video(reader, range)) {
    add_payload(Payload::kVideo, {*video, range.end});
    const std::vector<Box> boxes = boxes_between(reader.source(), *video, range.end);
    const Box next = box_at(reader.source(), boxes.empty() ? *video : boxes.back().end, range.end);
    if (next.is("mdat") || next.is("moov")) {
      require({next.content, next.end});
    }
    range.end = *video;
  }

  const std::string start = reader.bytes(range.begin, std::min(range.size(), kLeadingTagBytes));
  const bool is_sound = contains(start, "WAVEfmt ");
  add_payload(is_sound ? Payload::kAudio : payload_named_in(start, Payload::kOther), range);
}

void Inspection::add_unclaimed(Range range, std::vector<Range> claimed) {
  claimed.push_back({range.end, range.end});
  std::ranges::sort(claimed, {}, &Range::begin);
  for (const Range& next : claimed) {
    if (const Range gap{range.begin, std::min(next.begin, range.end)}; gap.size() > 0) {
      add_trailer(gap);
    }
    range.begin = std::max(range.begin, next.end);
  }
}

std::string Inspection::xmp_at(Range range) {
  std::string packet = reader.bytes(range);
  const std::string_view text =
      std::string_view(packet).substr(0, packet.find_last_not_of('\0') + 1);
  if (packet.size() - text.size() >= kLeastZeroedTail && !contains(text, "RDF>")) {
    report(Damage::kZeroed);
  }
  return packet;
}

std::vector<Box> top_boxes(Inspection& file) {
  const std::uint64_t size = file.reader.size();
  std::vector<Box> boxes = boxes_between(file.reader.source(), 0, size);
  const std::uint64_t end = boxes.empty() ? 0 : boxes.back().end;

  // What is left of a box that is cut still counts.
  Box next = box_at(file.reader.source(), end, size);
  if (is_among(next.name(),
               {"meta", "moov", "mdat", "mpvd", "jxlc", "jxlp", "brob", "Exif", "xml "}) &&
      !file.require({next.content, next.end})) {
    next.end = size;
    boxes.push_back(next);
  } else {
    file.add_trailer({end, size});
  }
  return boxes;
}

std::vector<std::uint32_t> colors_in(std::string_view table, std::size_t bytes_each,
                                     std::endian order) {
  constexpr std::size_t kMostColors = 256;
  std::vector<std::uint32_t> colors;
  for (Fields entries{table.substr(0, kMostColors * bytes_each), order}; !entries.rest.empty();) {
    colors.push_back(entries.number(bytes_each) & 0xFFFFFF);
  }
  return colors;
}

Chroma chroma_for(std::uint64_t across, std::uint64_t down) {
  if (across == 2 && down == 2) {
    return Chroma::k420;
  }
  // A turn without loss makes 4:4:0 of 4:2:2.
  return across * down == 1 ? Chroma::k444 : (across * down == 2 ? Chroma::k422 : Chroma::kOther);
}

Payload payload_named_in(std::string_view text, Payload otherwise) {
  const auto names = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return contains(text, part); });
  };
  if (names({"gain-map", "gainmap", "GainMap", "iso:ts:21496"})) {
    return Payload::kGainMap;
  }
  return names({"depth", "Depth", "matte", "auxid:2"}) ? Payload::kDepthMap : otherwise;
}

}  // namespace sig::inspection
