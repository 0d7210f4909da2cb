// What the items and tracks of a HEIC or AVIF file are for.

#include <set>

#include "libsig/decode/inspect/heif_items.hpp"
#include "libsig/decode/inspect/standards.hpp"

namespace sig::inspection {
namespace {

/// A grid's tiles are one step from it. Deeper derivations are rare.
constexpr int kMostDerivations = 8;

/// AV1's arithmetic coder can write zeros, but not a sector of them.
constexpr std::uint64_t kLeastZeroedAv1 = 512;

struct Shown {};
struct Preview {};
using Role = std::variant<Shown, Preview, Payload>;

bool are_zeros_impossible_in(std::string_view type, const ZeroRuns& zeros) {
  // HEVC escapes every third zero in a row. Both codings end in a set bit.
  const bool is_av1 = type == "av01";
  return (is_av1 || type == "hvc1") &&
         (zeros.trailing >= kLeastZeroedTail ||
          zeros.longest >= (is_av1 ? kLeastZeroedAv1 : kLeastZeroRun));
}

std::span<const std::uint32_t> targets_of(const HeifItem& item, std::string_view kind) {
  const auto found = item.references.find(kind);
  return found == item.references.end() ? std::span<const std::uint32_t>() : found->second;
}

bool is_picture(const HeifItem& item) {
  return is_among(item.type, {"hvc1", "av01", "grid", "iden", "iovl", "jpeg", "avc1", "unci"});
}

class HeifWalk {
 public:
  HeifWalk(Inspection& file, HeifItems table) : file_(file), table_(std::move(table)) {}

  /// Returns the number of pictures.
  std::uint64_t run() {
    std::set<std::uint32_t> parts;
    for (const auto& [number, item] : table_.items) {
      const std::span<const std::uint32_t> inputs = targets_of(item, "dimg");
      parts.insert(inputs.begin(), item.type == "tmap" ? inputs.begin() : inputs.end());
    }

    // Each item is read once, in the first of these roles that reaches it.
    std::uint64_t pictures = read_item(table_.primary, Shown{}) ? 1 : 0;
    is_past_primary_ = true;
    for (const auto& [number, item] : table_.items) {
      if (item.type == "tmap") {
        read_item(number, Payload::kGainMap);
      }
    }
    for (const auto& [number, item] : table_.items) {
      if (!targets_of(item, "thmb").empty()) {
        read_item(number, Preview{});
      }
    }
    for (const auto& [number, item] : table_.items) {
      if (!targets_of(item, "auxl").empty()) {
        read_item(number, auxiliary_role(item));
      } else if (is_picture(item) && !item.is_hidden && !parts.contains(number)) {
        pictures += read_item(number, Shown{}) ? 1 : 0;
      }
    }
    for (const auto& [number, item] : table_.items) {
      if (!read_tags(item)) {
        read_item(number, Payload::kOther);
      }
    }
    return pictures;
  }

  std::vector<Range> extents() const {
    std::vector<Range> all;
    for (const auto& [number, item] : table_.items) {
      all.insert(all.end(), item.extents.begin(), item.extents.end());
    }
    return all;
  }

 private:
  template <typename Kind>
  bool are_all(std::span<const std::uint32_t> numbers, bool is_so) const {
    return !numbers.empty() && std::ranges::all_of(numbers, [&](std::uint32_t number) {
      const auto found = roles_.find(number);
      return found != roles_.end() && std::holds_alternative<Kind>(found->second) == is_so;
    });
  }

  Role auxiliary_role(const HeifItem& item) {
    if (are_all<Preview>(targets_of(item, "auxl"), true)) {
      return Preview{};
    }
    const Box type = box_named(item.properties, "auxC");
    const std::string name = file_.reader.bytes({type.content, type.end});
    if (contains(name, "auxid:1") || contains(name, "auxiliary:alpha")) {
      file_.info.set(Flag::kAlpha);
      return Shown{};
    }
    return payload_named_in(name, Payload::kOther);
  }

  /// False if there is no such item, or it has been read.
  bool read_item(std::uint32_t number, Role role, int depth = 0) {
    const auto found = table_.items.find(number);
    if (found == table_.items.end() || depth > kMostDerivations ||
        !roles_.emplace(number, role).second) {
      return false;
    }

    const HeifItem& item = found->second;
    const bool is_shown = std::holds_alternative<Shown>(role);
    for (const Range& extent : item.extents) {
      file_.require(extent);
      const ZeroRuns zeros = is_shown ? file_.add_picture_data(extent) : file_.zeros_in(extent);
      if (are_zeros_impossible_in(item.type, zeros)) {
        file_.report(Damage::kZeroed);
      }
      if (is_shown) {
        file_.note_zeros(zeros);
      } else if (const Payload* payload = std::get_if<Payload>(&role)) {
        file_.add_payload(*payload, extent);
      }
    }

    for (const Box& property : is_shown ? item.properties : std::span<const Box>()) {
      read_property(property);
    }
    for (const std::uint32_t input : targets_of(item, "dimg")) {
      // One tile may be used in several places.
      read_item(input, role, depth + 1);
      file_.picture.add(is_shown ? std::to_string(input) : "");
    }
    return true;
  }

  void read_property(const Box& box) {
    const std::string content =
        file_.reader.bytes(box.content, std::min(box.end - box.content, kLeadingTagBytes));
    const auto byte = [&](std::size_t index) {
      return file_.reader.number(box.content + index, 1);
    };
    // Only the primary picture's turn and colours show in the pixels that are compared.
    if (is_among(box.name(), {"hvcC", "av1C", "ispe", "clap"}) ||
        (is_past_primary_ && is_among(box.name(), {"irot", "imir", "colr", "pasp"}))) {
      file_.picture.add(std::string(box.name()) + content);
    } else if (box.is("pasp")) {
      // A pixel's width, and its height.
      file_.tags.add_resolution(file_.reader.number(box.content + 4, 4),
                                file_.reader.number(box.content, 4), 0);
    } else if (box.is("udes") || box.is("altt")) {
      file_.tags.add(Text::kOther, file_.reader.bytes({box.content, box.end}));
    } else if (box.is("colr") && content.starts_with("nclx")) {
      file_.note_transfer(byte(7));
    }

    // The primary picture's coding comes first.
    if (file_.info.bits == 0 && box.is("hvcC")) {
      const std::uint64_t format = byte(16) & 3;
      note_coding(8 + (byte(17) & 7), format == 0, format < 3, format < 2);
    } else if (file_.info.bits == 0 && box.is("av1C")) {
      const std::uint64_t bits = byte(2);
      note_coding(8 + (bits >> 5 & 2) + (bits >> 4 & 2), (bits & 16) != 0, (bits & 8) != 0,
                  (bits & 4) != 0);
    }
  }

  void note_coding(std::uint64_t bits, bool is_gray, bool halves_width, bool halves_height) {
    file_.info.bits = bits;
    file_.info.color_model = is_gray ? ColorModel::kGray : ColorModel::kColor;
    file_.info.chroma =
        is_gray ? Chroma::kUnknown : chroma_for(halves_width ? 2 : 1, halves_height ? 2 : 1);
  }

  /// False if `item` is not a block of tags.
  bool read_tags(const HeifItem& item) {
    const bool is_xmp = item.type == "mime" && item.content_type == "application/rdf+xml";
    if ((!is_xmp && item.type != "Exif") || item.extents.size() != 1) {
      return false;
    }

    // Those of a depth map or the like go with it.
    const Range extent = item.extents.front();
    if (!file_.require(extent) || are_all<Shown>(targets_of(item, "cdsc"), false)) {
      return true;
    }
    if (is_xmp) {
      read_xmp(file_.xmp_at(extent), file_.tags);
    } else {
      read_exif_box(file_.reader.bytes(extent), file_.tags);
    }
    return true;
  }

  Inspection& file_;
  HeifItems table_;
  std::map<std::uint32_t, Role> roles_;
  bool is_past_primary_ = false;
};

/// Returns the number of frames in the longest track of pictures.
std::uint64_t read_tracks(Inspection& file, const Box& movie, const Box& data) {
  Source& source = file.reader.source();
  const auto child = [&](const Box& box, std::string_view name) {
    return box_named(boxes_between(source, box.content, box.end), name);
  };

  std::uint64_t frames = 0;
  for (const Box& track : boxes_between(source, movie.content, movie.end)) {
    if (track.is("trak")) {
      const Box media = child(track, "mdia");
      const Box samples = child(child(media, "minf"), "stbl");
      // Its header has two dates, and then how long it plays and how it is turned.
      Box header = child(track, "tkhd");
      header.content += kBoxVersionBytes + (file.reader.number(header.content, 1) == 0 ? 8 : 16);
      for (const Box& box :
           {header, child(track, "edts"), child(samples, "stsd"), child(samples, "stts")}) {
        file.add_picture_data({box.content, box.end});
      }
      if (file.reader.bytes(child(media, "hdlr").content + 8, 4) == "soun") {
        file.add_payload(Payload::kAudio, {data.content, data.end});
      } else {
        frames = std::max(frames, file.reader.number(child(samples, "stsz").content + 8, 4));
      }
    } else if (track.is("udta") || track.is("meta")) {
      file.add_payload(Payload::kOther, {track.content, track.end});
    }
  }
  return frames;
}

}  // namespace

void inspect_heif(Inspection& file) {
  const std::vector<Box> boxes = top_boxes(file);
  HeifWalk walk(file, read_heif_items(file, box_named(boxes, "meta")));
  const std::uint64_t pictures = walk.run();
  const Box movie = box_named(boxes, "moov");
  const std::uint64_t frames = read_tracks(file, movie, box_named(boxes, "mdat"));
  file.set_frames(std::max(pictures, frames));

  // All that is neither an item nor a known box is a payload, be it in a box or between items.
  std::vector<Range> claimed = walk.extents();
  for (const Box& box : boxes) {
    const Range whole{box.kind_offset - 4, box.end};
    if (box.is("mdat") && frames > 0) {
      const ZeroRuns zeros = file.add_picture_data({box.content, box.end});
      file.note_zeros(zeros);
      file.report(zeros.trailing >= kLeastZeroedAv1 ? Damage::kZeroed : Damage::kNone);
      claimed.push_back(whole);
    } else if (is_among(box.name(), {"mdat", "mpvd"})) {
      claimed.push_back({whole.begin, box.content});
    } else if (is_among(box.name(), {"ftyp", "meta", "moov", "free", "skip"})) {
      claimed.push_back(whole);
    }
  }
  file.add_unclaimed({0, boxes.empty() ? 0 : boxes.back().end}, std::move(claimed));
}

}  // namespace sig::inspection
