// TIFF's pages, and the directories of the RAW formats that are made of TIFF.

#include <deque>
#include <set>

#include "libsig/decode/inspect/inflate.hpp"
#include "libsig/decode/inspect/inspection.hpp"
#include "libsig/decode/inspect/standards.hpp"
#include "libsig/decode/limits.hpp"

namespace sig::inspection {
namespace {

enum TiffTag : std::uint16_t {
  kSubfileType = 254,
  kImageWidth = 256,
  kImageLength = 257,
  kBitsPerSample = 258,
  kCompression = 259,
  kPhotometric = 262,
  kFillOrder = 266,
  kStripOffsets = 273,
  kOrientation = 274,
  kSamplesPerPixel = 277,
  kRowsPerStrip = 278,
  kStripByteCounts = 279,
  kResolutionAcross = 282,
  kResolutionDown = 283,
  kPlanarConfiguration = 284,
  kPredictor = 317,
  kColorMap = 320,
  kTileWidth = 322,
  kTileLength = 323,
  kTileOffsets = 324,
  kTileByteCounts = 325,
  kSubDirectories = 330,
  kExtraSamples = 338,
  kSampleFormat = 339,
  kJpegTables = 347,
  kOldJpegOffset = 513,
  kOldJpegLength = 514,
  kSubsampling = 530,
  kExifDirectory = 34665,
  kGpsDirectory = 34853,
  kInteroperability = 40965,
  kDngVersion = 50706,
};

enum Compression : std::uint16_t {
  kLzw = 5,
  kJpeg = 7,
  kDeflate = 8,
  kPackBits = 32773,
  kOldDeflate = 32946,
  kLzma = 34925,
  kZstandard = 50000,
};

constexpr std::size_t kMostDirectories = UINT16_MAX;

bool is_any(std::uint64_t value, std::initializer_list<std::uint64_t> values) {
  return std::ranges::find(values, value) != values.end();
}

class TiffWalk {
 public:
  TiffWalk(Inspection& file, const Tiff& tiff, bool is_raw)
      : file_(file), tiff_(tiff), is_raw_(is_raw) {}

  void run() {
    std::set<std::uint64_t> seen = {0};
    std::deque<std::uint64_t> pending = {tiff_.first_directory};
    for (; !pending.empty() && seen.size() < kMostDirectories; pending.pop_front()) {
      if (seen.insert(pending.front()).second) {
        const TiffDirectory directory = read_directory(pending.front(), seen.size() == 2);
        pending.push_back(directory.next);
        for (const std::uint64_t child : tiff_.integers(directory.field(kSubDirectories))) {
          if (pending.size() < kMostDirectories) {
            pending.push_back(child);
          }
        }
      }
    }
    file_.info.set(Flag::kPartlyUnread, !pending.empty());

    if (!is_raw_) {
      file_.set_frames(pages_);
      file_.note_zeros(zeros_);
      file_.add_trailer({end_, file_.reader.size()});
    }
    if (!previews_.empty() && !are_previews(file_, tiff_, previews_)) {
      file_.tags.add_payload(Payload::kViews, reduced_.value());
    }
    if (has_own_channels_) {
      file_.tags.add_payload(Payload::kLayers, file_.picture.value());
    }
  }

 private:
  TiffDirectory read_directory(std::uint64_t offset, bool is_first) {
    // Some programs leave nonsense where the offset of a next directory belongs.
    TiffDirectory directory = tiff_.directory(offset);
    if (directory.fields.empty()) {
      if (!is_raw_ && (is_first || offset <= file_.reader.size())) {
        file_.report_break(offset);
      }
      file_.info.set(Flag::kPartlyUnread);
      return {};
    }

    claim(directory);
    const bool is_reduced = (tiff_.integer(directory.field(kSubfileType)) & 1) != 0;
    const bool is_page = !is_raw_ && (is_first || !is_reduced);
    if (is_first || is_page) {
      read_exif_directory(tiff_, directory, file_.tags);
      claim_exif(directory);
    }
    if (is_page) {
      read_layout(directory);
      page_ = offset;
    } else if (!is_raw_ && directory.field(kImageWidth).tag != 0) {
      previews_.push_back({offset, page_});
    }
    if (is_raw_) {
      file_.info.bits =
          std::max<std::uint8_t>(file_.info.bits, tiff_.integer(directory.field(kBitsPerSample)));
    }

    read_strips(directory, kStripOffsets, kStripByteCounts, is_page);
    read_strips(directory, kTileOffsets, kTileByteCounts, is_page);
    claim(range_at(tiff_.integer(directory.field(kOldJpegOffset)),
                   tiff_.integer(directory.field(kOldJpegLength))));
    return directory;
  }

  /// An offset that is far past the end is a writer's mistake. A cut goes through something.
  void claim(Range range) {
    if (range.size() > 0 && range.begin <= file_.reader.size() && file_.require(range)) {
      end_ = std::max(end_, range.end);
    }
  }

  void claim(const TiffDirectory& directory) {
    claim(directory.range);
    for (const TiffField& field : directory.fields) {
      claim(field.values);
    }
  }

  void claim_exif(const TiffDirectory& page) {
    const auto child_of = [&](const TiffDirectory& parent, TiffTag tag) {
      const std::uint64_t offset = tiff_.integer(parent.field(tag));
      return offset == 0 ? TiffDirectory{} : tiff_.directory(offset);
    };
    const TiffDirectory exif = child_of(page, kExifDirectory);
    claim(exif);
    claim(child_of(page, kGpsDirectory));

    // Pillow copies this offset from another file, so it may point at anything.
    const TiffDirectory inner = child_of(exif, kInteroperability);
    if (!inner.fields.empty() && std::ranges::all_of(inner.fields, [](const TiffField& field) {
          return is_any(field.tag, {0x0001, 0x0002, 0x1000, 0x1001, 0x1002});
        })) {
      claim(inner);
    }
  }

  void read_strips(const TiffDirectory& directory, TiffTag offsets_tag, TiffTag counts_tag,
                   bool is_page) {
    const std::vector<std::uint64_t> offsets = tiff_.integers(directory.field(offsets_tag));
    const std::vector<std::uint64_t> counts = tiff_.integers(directory.field(counts_tag));
    const std::uint64_t compression = tiff_.integer(directory.field(kCompression));
    file_.info.set(Flag::kPartlyUnread, is_page && counts.size() < offsets.size());

    for (std::size_t index = 0; index < std::min(offsets.size(), counts.size()); ++index) {
      const Range strip = range_at(offsets[index], counts[index]);
      claim(strip);
      if (!is_page && !is_raw_) {
        file_.reader.stream(strip, [&](std::string_view part) { reduced_.add(part); });
      }
      if (is_page && strip.size() > 0 && file_.require(strip)) {
        ZeroRuns own;
        file_.reader.stream(strip, [&](std::string_view part) {
          file_.picture.add(part);
          zeros_.add(part);
          own.add(part);
        });
        if (own.longest > 0 && is_zeroed(strip, compression, own)) {
          file_.report(Damage::kZeroed);
        }
      }
    }
  }

  /// Of a strip that has a run of zeros.
  bool is_zeroed(Range strip, std::uint64_t compression, const ZeroRuns& zeros) {
    if (is_any(compression, {kDeflate, kOldDeflate}) && strip.size() <= kMaxBlockBytes) {
      return !inflate(file_.reader.bytes(strip), room_, [](std::string_view) {}) && room_ > 0;
    }

    // These would have written them as a run, and JPEG ends in a marker.
    const bool is_padded_jpeg = file_.reader.bytes(strip.end - zeros.trailing - 2, 2) == "\xFF\xD9";
    return is_any(compression, {kLzw, kPackBits}) ||
           (compression == kJpeg && zeros.trailing >= kLeastZeroRun && !is_padded_jpeg);
  }

  /// All reds, then all greens, then all blues, in 16 bits.
  void read_palette(std::span<const std::uint64_t> map) {
    const std::size_t count = map.size() / 3;
    for (std::size_t at = 0; at < std::min<std::size_t>(count, UINT16_MAX + 1); ++at) {
      file_.palette.push_back(map[at] >> 8 << 16 | map[count + at] >> 8 << 8 |
                              map[2 * count + at] >> 8);
    }
  }

  void read_layout(const TiffDirectory& page) {
    for (const TiffTag tag :
         {kImageWidth, kImageLength, kBitsPerSample, kCompression, kPhotometric, kFillOrder,
          kSamplesPerPixel, kRowsPerStrip, kPlanarConfiguration, kPredictor, kColorMap, kTileWidth,
          kTileLength, kExtraSamples, kSampleFormat, kJpegTables, kSubsampling}) {
      file_.picture.add(tiff_.text(page.field(tag)) + ';');
    }
    file_.picture.add(tiff_.order == std::endian::big ? "MM" : "II");
    if (++pages_ > 1) {
      // Only the first page's turn and resolution are compared.
      const std::uint64_t orientation = tiff_.integer(page.field(kOrientation));
      file_.picture.add(orientation > 1 ? std::to_string(orientation) : "");
      file_.picture.add(tiff_.text(page.field(kResolutionAcross)) +
                        tiff_.text(page.field(kResolutionDown)));
      return;
    }

    FileInfo& info = file_.info;
    const std::uint64_t photometric = tiff_.integer(page.field(kPhotometric));
    constexpr std::array kModels = {ColorModel::kGray,    ColorModel::kGray, ColorModel::kColor,
                                    ColorModel::kPalette, ColorModel::kGray, ColorModel::kCmyk,
                                    ColorModel::kColor};
    info.color_model = photometric < kModels.size() ? kModels[photometric] : ColorModel::kLab;
    if (info.color_model == ColorModel::kPalette) {
      read_palette(tiff_.integers(page.field(kColorMap)));
    }
    info.bits =
        info.color_model == ColorModel::kPalette ? 8 : tiff_.integer(page.field(kBitsPerSample), 1);

    constexpr std::uint64_t kYcbcr = 6;
    if (photometric == kYcbcr) {
      const std::vector<std::uint64_t> steps = tiff_.integers(page.field(kSubsampling));
      info.chroma = steps.size() < 2 ? Chroma::k420 : chroma_for(steps[0], steps[1]);
    }

    // The first four are none, and those of fax machines.
    info.set(Flag::kLossless,
             is_any(tiff_.integer(page.field(kCompression), 1),
                    {1, 2, 3, 4, kLzw, kDeflate, kPackBits, kOldDeflate, kLzma, kZstandard}));
    constexpr std::uint64_t kFloatingPoint = 3;
    info.set(Flag::kHighDynamicRange, tiff_.integer(page.field(kSampleFormat)) == kFloatingPoint);

    // Samples of no stated meaning are saved selections, spot colours or a scanner's infrared.
    for (const std::uint64_t extra : tiff_.integers(page.field(kExtraSamples))) {
      info.set(Flag::kAlpha, extra != 0);
      has_own_channels_ |= extra == 0;
    }
  }

  Inspection& file_;
  const Tiff& tiff_;
  bool is_raw_;
  std::uint64_t pages_ = 0;
  /// The offset of the latest page's directory.
  std::uint64_t page_ = 0;
  std::vector<TiffPreview> previews_;
  /// Of their coded data.
  Digest reduced_;
  std::uint64_t end_ = 0;
  bool has_own_channels_ = false;
  ZeroRuns zeros_;
  /// For all strips that are inflated to check them.
  std::uint64_t room_ = kMaxFileBytes;
};

}  // namespace

void inspect_tiff(Inspection& file) {
  const std::optional<Tiff> tiff = Tiff::open(file.reader);
  if (!tiff || tiff->directory(tiff->first_directory).field(kDngVersion).tag != 0) {
    inspect_raw(file);
    return;
  }

  TiffWalk(file, *tiff, false).run();
}

void read_raw_directories(Inspection& file, const Tiff& tiff) {
  TiffWalk(file, tiff, true).run();
}

}  // namespace sig::inspection
