#include "libsig/decode/png/pixel_stream.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace sig {
namespace {

constexpr std::size_t kCrcBytes = 4;

/// Stays in the second-level cache between the checksum and the inflater.
constexpr std::size_t kCompressedBytes = 64 << 10;

/// The orientation is near the start of an EXIF block, which in a JPEG cannot be longer than this.
constexpr std::uint32_t kMostExifBytes = UINT16_MAX;

/// Writers put a few chunks of text and time after the pixels.
constexpr int kMostTrailingChunks = 100;

/// All zeros past the end of the file.
struct ChunkHeader {
  std::array<std::uint8_t, kChunkHeaderBytes> bytes{};

  explicit ChunkHeader(const Cursor& file) { file.source.read(file.position, bytes); }

  std::uint32_t length() const { return png_get_uint_32(bytes.data()); }
  std::span<const std::uint8_t> name() const { return std::span(bytes).last(4); }
  bool is(std::string_view text) const { return std::ranges::equal(name(), text); }
};

}  // namespace

PixelStream::PixelStream(Source& source, std::uint64_t offset)
    : file_{source, static_cast<std::int64_t>(offset)},
      inflater_(std::make_unique_for_overwrite<inflate_state>()),
      compressed_(std::make_unique_for_overwrite<std::uint8_t[]>(kCompressedBytes)) {
  isal_inflate_init(inflater_.get());
}

PixelStream::~PixelStream() = default;

std::size_t PixelStream::read(std::span<std::uint8_t> bytes) {
  inflater_->next_out = bytes.data();
  inflater_->avail_out = bytes.size();
  while (failure_ == Failure::kNone) {
    if (isal_inflate(inflater_.get()) != ISAL_DECOMP_OK) {
      fail(Failure::kBadCompression);
      return 0;
    }
    if (inflater_->avail_out == 0) {
      break;
    }

    if (inflater_->block_state == ISAL_BLOCK_FINISH) {
      // The data may have ended early because it is damaged, which its checksum then shows.
      read_trailer();
      fail(Failure::kCutShort);
    } else {
      fetch_compressed();
    }
  }
  return bytes.size() - inflater_->avail_out;
}

std::vector<std::uint8_t> PixelStream::read_trailer() {
  while ((is_in_idat_ || enter_idat()) && fetch_compressed()) {
  }

  for (int count = 0; count < kMostTrailingChunks; ++count) {
    const ChunkHeader chunk(file_);
    if (chunk.is("eXIf")) {
      return file_.source.bytes(file_.position + kChunkHeaderBytes,
                                std::min(chunk.length(), kMostExifBytes));
    }
    if (chunk.is("IEND")) {
      break;
    }
    file_.position += kChunkHeaderBytes + chunk.length() + kCrcBytes;
  }
  return {};
}

/// Keeps the first failure.
bool PixelStream::fail(Failure failure) {
  if (failure_ == Failure::kNone) {
    failure_ = failure;
  }
  return false;
}

/// Steps over the next chunk's header if that is an IDAT.
bool PixelStream::enter_idat() {
  const ChunkHeader chunk(file_);
  if (!chunk.is("IDAT")) {
    return false;
  }

  file_.position += kChunkHeaderBytes;
  left_in_idat_ = chunk.length();
  idat_crc_ = crc32_gzip_refl(0, chunk.name().data(), chunk.name().size());
  is_in_idat_ = true;
  return true;
}

/// Gives the inflater the next piece of an IDAT chunk, which may be empty.
bool PixelStream::fetch_compressed() {
  if (!is_in_idat_ && !enter_idat()) {
    return fail(Failure::kCutShort);
  }

  const std::size_t wanted = std::min<std::size_t>(left_in_idat_, kCompressedBytes);
  const std::uint32_t count = file_.read(compressed_.get(), wanted);
  if (count == 0 && wanted > 0) {
    return fail(Failure::kCutShort);
  }
  left_in_idat_ -= count;
  idat_crc_ = crc32_gzip_refl(idat_crc_, compressed_.get(), count);

  if (left_in_idat_ == 0) {
    is_in_idat_ = false;
    std::array<std::uint8_t, kCrcBytes> crc{};
    if (file_.read(crc.data(), crc.size()) == crc.size() &&
        png_get_uint_32(crc.data()) != idat_crc_) {
      return fail(Failure::kWrongCrc);
    }
  }

  const std::uint32_t skipped = std::min(header_left_, count);
  header_left_ -= skipped;
  inflater_->next_in = &compressed_[skipped];
  inflater_->avail_in = count - skipped;
  return true;
}

}  // namespace sig
