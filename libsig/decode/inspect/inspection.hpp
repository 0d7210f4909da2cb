#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "libsig/decode/boxes.hpp"
#include "libsig/decode/inspect/byte_scans.hpp"
#include "libsig/decode/inspect/file_info.hpp"
#include "libsig/decode/inspect/reader.hpp"
#include "libsig/decode/inspect/tags.hpp"
#include "libsig/decode/inspect/tiff_directory.hpp"

namespace sig::inspection {

/// Zeros at the end of coded data that has to end in something else. A few may be padding.
inline constexpr std::uint64_t kLeastZeroedTail = 8;

/// A further picture's tags, which tell what it is, are within so many of its first bytes.
inline constexpr std::uint64_t kLeadingTagBytes = 4096;

/// One file on its way to a FileInfo.
struct Inspection {
  explicit Inspection(Source& source) : reader(source) {}

  Reader reader;
  FileInfo info;
  Tags tags;
  /// Of all that makes the pixels: headers, tables, palettes and coded data.
  Digest picture;
  /// The colours that the first frame's indices stand for, as 0xRRGGBB.
  std::vector<std::uint32_t> palette;
  /// Has the picture decoded now, unless it has been, and shows the tap what the codec reads.
  std::function<void(const Source::Tap*)> decode_once = [](const Source::Tap*) {};

  /// The first damage that is found stands.
  void report(Damage damage);

  /// Whether the file has all of `range`. If not, it is cut short.
  bool require(Range range);

  /// For a structure that breaks off at `offset`: the file ends, or has zeros or nonsense there.
  void report_break(std::uint64_t offset);

  void set_frames(std::uint64_t count);

  /// By the number that ITU-T H.273 gives to a transfer function.
  void note_transfer(std::uint64_t transfer);

  /// Adds coded pixels to the digest and to the evidence of zeros.
  ZeroRuns add_picture_data(Range range);
  void note_zeros(const ZeroRuns& zeros);

  ZeroRuns zeros_in(Range range);
  std::uint64_t digest_of(Range range);

  /// Passes over mere padding.
  void add_payload(Payload kind, Range range);

  /// For bytes that the format does not account for. Tells their kind by their content.
  void add_trailer(Range range);

  /// The same for each part of `range` that is in none of `claimed`.
  void add_unclaimed(Range range, std::vector<Range> claimed);

  /// The bytes of a block of tags. XML has no zeros but as padding after its end.
  std::string xmp_at(Range range);
};

/// The offsets of a TIFF directory that is marked as reduced, and of the page before it.
struct TiffPreview {
  std::uint64_t directory = 0;
  std::uint64_t page = 0;
};

/// The kind that a further picture's name or tags give it, or `otherwise`.
Payload payload_named_in(std::string_view text, Payload otherwise);

/// The outermost boxes of an ISO media file. Accounts for whatever follows the last whole one.
std::vector<Box> top_boxes(Inspection& file);

/// The entries of a palette. There are 256 at most.
std::vector<std::uint32_t> colors_in(std::string_view table, std::size_t bytes_each,
                                     std::endian order = std::endian::big);

/// By how many pixels across and down share a sample of colour.
Chroma chroma_for(std::uint64_t across, std::uint64_t down);

// One for each format. Each walks the file's structure, and decodes only to settle a doubt.
void inspect_bmp(Inspection& file);
void inspect_gif(Inspection& file);
void inspect_heif(Inspection& file);
void inspect_jpeg(Inspection& file);
void inspect_jpeg_xl(Inspection& file);
void inspect_png(Inspection& file);
void inspect_raw(Inspection& file);
void inspect_tiff(Inspection& file);
void inspect_webp(Inspection& file);

/// Whether each shows just what its page does. Decodes them.
bool are_previews(Inspection& file, const Tiff& tiff, std::span<const TiffPreview> previews);

/// The tags and extents of a RAW file that is made of TIFF.
void read_raw_directories(Inspection& file, const Tiff& tiff);

/// Gives `tags` the tags and payloads of a JPEG file that another file holds.
void read_tags_of_jpeg(std::string_view jpeg, Tags& tags);

}  // namespace sig::inspection
