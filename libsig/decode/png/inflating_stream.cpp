#include "libsig/decode/png/inflating_stream.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <utility>

#include "libsig/decode/png/unfilter.hpp"

namespace sig {
namespace {

constexpr std::array<std::uint8_t, 4> kIdat = {'I', 'D', 'A', 'T'};
constexpr std::size_t kChunkHeaderBytes = 8;
constexpr std::size_t kCrcBytes = 4;

constexpr std::size_t kCompressedBytes = 64 << 10;
constexpr std::size_t kBlockHeaderBytes = 5;
constexpr std::size_t kMostBlockBytes = UINT16_MAX;
/// ISA-L copies its window at each call, so it is given as much room as stays in the cache.
constexpr std::size_t kPixelsAhead = 192 << 10;

/// Names the smallest window, so that zlib keeps next to no history of the stored blocks.
constexpr std::array<std::uint8_t, 2> kZlibHeader = {0x08, 0x1D};

/// An empty last block, and a blank Adler-32.
constexpr std::array<std::uint8_t, 9> kZlibEnd = {1, 0, 0, 0xFF, 0xFF, 0, 0, 0, 0};

}  // namespace

InflatingStream::InflatingStream(Source& source)
    : file_{source},
      inflater_(std::make_unique_for_overwrite<inflate_state>()),
      compressed_(std::make_unique_for_overwrite<std::uint8_t[]>(kCompressedBytes)),
      chunk_(std::make_unique_for_overwrite<std::uint8_t[]>(kChunkHeaderBytes + kBlockHeaderBytes +
                                                            kMostBlockBytes + kCrcBytes)) {
  isal_inflate_init(inflater_.get());
}

InflatingStream::~InflatingStream() = default;

bool InflatingStream::read_chunk_header(std::span<std::uint8_t> header) {
  if (part_ == Part::kBeforePixels && enter_idat()) {
    part_ = Part::kPixels;
    std::ranges::copy(kZlibHeader, &chunk_[kChunkHeaderBytes]);
    frame_chunk(kZlibHeader.size());
  }
  return read(header);
}

bool InflatingStream::read(std::span<std::uint8_t> bytes) {
  while (!bytes.empty()) {
    if (!unread_.empty()) {
      const std::size_t count = std::min(bytes.size(), unread_.size());
      std::copy_n(unread_.begin(), count, bytes.begin());
      unread_ = unread_.subspan(count);
      bytes = bytes.subspan(count);
    } else if (failure_ != Failure::kNone) {
      return false;
    } else if (part_ != Part::kPixels) {
      return read_file(bytes);
    } else if (inflater_->block_state == ISAL_BLOCK_FINISH) {
      finish_pixels();
    } else {
      inflate_chunk();
    }
  }
  return true;
}

const std::uint8_t* InflatingStream::take_pixels(std::size_t count) {
  if (untaken_.size() < count && failure_ == Failure::kNone &&
      inflater_->block_state != ISAL_BLOCK_FINISH) {
    const std::vector<std::uint8_t> begun(untaken_.begin(), untaken_.end());
    pixels_.resize(count + kPixelsAhead + kRowSlack);
    std::ranges::copy(begun, pixels_.begin());
    const std::span room = std::span(pixels_).first(count + kPixelsAhead);
    untaken_ = room.first(begun.size() + inflate(room.subspan(begun.size())));
  }
  return untaken_.size() < count ? nullptr
                                 : std::exchange(untaken_, untaken_.subspan(count)).data();
}

bool InflatingStream::fail(Failure failure) {
  failure_ = failure;
  return false;
}

bool InflatingStream::read_file(std::span<std::uint8_t> bytes) {
  return file_.read(bytes.data(), bytes.size()) == bytes.size() || fail(Failure::kCutShort);
}

/// Steps over the next chunk's header if that is an IDAT.
bool InflatingStream::enter_idat() {
  std::array<std::uint8_t, kChunkHeaderBytes> header{};
  file_.source.read(file_.position, header);
  if (!std::ranges::equal(std::span(header).last<kIdat.size()>(), kIdat)) {
    return false;
  }

  file_.position += header.size();
  left_in_idat_ = png_get_uint_32(header.data());
  idat_crc_ = crc32_gzip_refl(0, kIdat.data(), kIdat.size());
  is_in_idat_ = true;
  return true;
}

/// Gives the inflater the next piece of an IDAT chunk, which may be empty.
bool InflatingStream::fetch_compressed() {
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

/// Fills as much of `room` as can be inflated before any failure, and says how much that is.
std::size_t InflatingStream::inflate(std::span<std::uint8_t> room) {
  inflater_->next_out = room.data();
  inflater_->avail_out = room.size();
  do {
    if (isal_inflate(inflater_.get()) != ISAL_DECOMP_OK) {
      fail(Failure::kBadCompression);
      return 0;
    }
  } while (inflater_->avail_out != 0 && inflater_->block_state != ISAL_BLOCK_FINISH &&
           fetch_compressed());
  return room.size() - inflater_->avail_out;
}

/// Makes a chunk of one stored block.
void InflatingStream::inflate_chunk() {
  std::uint8_t* block = &chunk_[kChunkHeaderBytes];
  const std::uint16_t length = inflate({block + kBlockHeaderBytes, kMostBlockBytes});
  if (failure_ == Failure::kBadCompression) {
    return;
  }
  block[0] = 0;
  block[1] = length % 256;
  block[2] = length / 256;
  block[3] = ~block[1];
  block[4] = ~block[2];
  frame_chunk(kBlockHeaderBytes + length);
}

void InflatingStream::finish_pixels() {
  while ((is_in_idat_ || enter_idat()) && fetch_compressed()) {
  }

  part_ = Part::kAfterPixels;
  std::ranges::copy(kZlibEnd, &chunk_[kChunkHeaderBytes]);
  frame_chunk(kZlibEnd.size());
}

/// Puts a header and a blank CRC around `length` bytes that are in place already.
void InflatingStream::frame_chunk(std::size_t length) {
  png_save_uint_32(chunk_.get(), length);
  std::ranges::copy(kIdat, &chunk_[kChunkHeaderBytes - kIdat.size()]);
  std::fill_n(&chunk_[kChunkHeaderBytes + length], kCrcBytes, 0);
  unread_ = {chunk_.get(), kChunkHeaderBytes + length + kCrcBytes};
}

}  // namespace sig
