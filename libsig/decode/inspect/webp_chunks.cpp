// WebP's chunks. libwebpdemux does not list those of unknown kinds, nor tell where a chunk is.

#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/standards.hpp"
#include "libsig/decode/modules.hpp"

namespace sig::inspection {
namespace {

constexpr std::uint64_t kRiffHeaderBytes = 12;
constexpr std::uint64_t kFrameHeaderBytes = 16;

/// More than an encoder writes to flush its coder.
constexpr std::uint64_t kFlushBytes = 16;

/// Bounds the time that an animation with many plain frames takes.
constexpr int kMostDoubts = 8;

std::string riff_chunk(std::string_view kind, std::string_view content) {
  std::string chunk(kind);
  for (int shift = 0; shift < 32; shift += 8) {
    chunk += static_cast<char>(content.size() >> shift);
  }
  return chunk.append(content).append(content.size() % 2, '\0');
}

bool is_refused(std::string_view kind, std::string_view bitstream) {
  const std::string file = riff_chunk("RIFF", "WEBP" + riff_chunk(kind, bitstream));
  Source source(unsigned_bytes(file));
  const StoredOrError stored = decode_in_module("webp", Format::kWebp, source, 1);
  return !stored && stored.error().cause == DecodeError::Cause::kDamaged;
}

/// A plain area is coded as zeros too. But a sound bitstream is just as long as its picture needs,
/// and one that has lost its way either runs out, or decodes as well without its end.
bool has_lost_its_way(std::string_view kind, std::string_view bitstream) {
  return is_refused(kind, bitstream) ||
         !is_refused(kind, bitstream.substr(0, bitstream.size() - kFlushBytes));
}

class WebpWalk {
 public:
  explicit WebpWalk(Inspection& file) : file_(file) {}

  void run() {
    const std::uint64_t end = 8 + file_.reader.number(4, 4, std::endian::little);
    std::uint64_t frames = 0;
    for (std::uint64_t offset = kRiffHeaderBytes; offset + 8 <= end;) {
      const std::string kind = file_.reader.bytes(offset, 4);
      Range content = range_at(offset + 8, file_.reader.number(offset + 4, 4, std::endian::little));
      if (!file_.require(content) || kind.empty() || kind[0] < ' ') {
        file_.report_break(offset);
        return;
      }

      // A frame's own chunks follow its header, and are walked like the others.
      if (kind == "ANMF") {
        content = range_at(content.begin, kFrameHeaderBytes);
        file_.set_frames(++frames);
      }
      read_chunk(kind, content);
      offset = content.end + content.size() % 2;
    }
    file_.add_trailer({end, file_.reader.size()});
  }

  bool is_lossy() const { return is_lossy_; }

 private:
  void read_chunk(std::string_view kind, Range content) {
    if (is_among(kind, {"VP8 ", "VP8L"})) {
      read_bitstream(kind, content);
    } else if (is_among(kind, {"ALPH", "ANIM", "ANMF"})) {
      file_.add_picture_data(content);
      file_.info.set(Flag::kAlpha, kind == "ALPH");
    } else if (kind == "EXIF") {
      read_exif_block(file_.reader.bytes(content), file_.tags);
    } else if (is_among(kind, {"XMP ", "XMP\0"sv})) {
      // The second is ImageMagick's spelling.
      read_xmp(file_.xmp_at(content), file_.tags);
    } else if (!is_among(kind, {"VP8X", "ICCP"})) {
      file_.add_payload(Payload::kOther, content);
    }
  }

  void read_bitstream(std::string_view kind, Range content) {
    constexpr std::uint64_t kAlphaBit = 0x10;
    is_lossy_ |= kind == "VP8 ";
    file_.info.set(Flag::kAlpha,
                   kind == "VP8L" && (file_.reader.number(content.begin + 4, 1) & kAlphaBit) != 0);

    const ZeroRuns zeros = file_.add_picture_data(content);
    file_.note_zeros(zeros);
    if (zeros.longest > 0 && content.size() <= kMaxBlockBytes && ++doubts_ <= kMostDoubts &&
        has_lost_its_way(kind, file_.reader.bytes(content))) {
      file_.report(Damage::kZeroed);
    }
  }

  Inspection& file_;
  bool is_lossy_ = false;
  int doubts_ = 0;
};

}  // namespace

void inspect_webp(Inspection& file) {
  WebpWalk walk(file);
  walk.run();
  file.info.bits = 8;
  file.info.color_model = ColorModel::kColor;
  file.info.chroma = walk.is_lossy() ? Chroma::k420 : Chroma::k444;
  file.info.set(Flag::kLossless, !walk.is_lossy());
}

}  // namespace sig::inspection
