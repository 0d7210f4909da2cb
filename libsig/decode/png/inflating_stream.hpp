#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "libsig/decode/source.hpp"

struct inflate_state;

namespace sig {

/// The bytes of a PNG file, but with its pixel data uncompressed.
///
/// libpng inflates with zlib and cannot be given anything else, and that takes over half of its
/// time. So ISA-L, which is several times faster, inflates the IDAT chunks, and libpng is shown
/// chunks of stored blocks in their place. Their checksums are blank; the true CRCs are checked
/// here.
class InflatingStream {
 public:
  enum class Failure : std::uint8_t { kNone, kCutShort, kWrongCrc, kBadCompression };

  explicit InflatingStream(Source& source);
  ~InflatingStream();

  /// Both return false if there is no more; see failure().
  bool read_chunk_header(std::span<std::uint8_t> header);
  bool read(std::span<std::uint8_t> bytes);

  /// Takes the next `count` bytes of pixel data past libpng, which must have read the header and
  /// none of them. They are followed by kRowSlack more. Null if there are not so many.
  const std::uint8_t* take_pixels(std::size_t count);

  Failure failure() const { return failure_; }

 private:
  enum class Part : std::uint8_t { kBeforePixels, kPixels, kAfterPixels };

  bool fail(Failure failure);
  bool read_file(std::span<std::uint8_t> bytes);
  bool enter_idat();
  bool fetch_compressed();
  std::size_t inflate(std::span<std::uint8_t> room);
  void inflate_chunk();
  void finish_pixels();
  void frame_chunk(std::size_t length);

  Cursor file_;
  Part part_ = Part::kBeforePixels;
  Failure failure_ = Failure::kNone;

  bool is_in_idat_ = false;
  std::uint32_t left_in_idat_ = 0;
  std::uint32_t idat_crc_ = 0;
  /// The two bytes of zlib's header, which ISA-L is not shown, may lie in different chunks.
  std::uint32_t header_left_ = 2;
  std::unique_ptr<inflate_state> inflater_;
  std::unique_ptr<std::uint8_t[]> compressed_;

  /// The chunk that libpng is being shown, and what it has yet to read of that.
  std::unique_ptr<std::uint8_t[]> chunk_;
  std::span<const std::uint8_t> unread_;

  /// For take_pixels(), and what that has yet to give of them.
  std::vector<std::uint8_t> pixels_;
  std::span<const std::uint8_t> untaken_;
};

}  // namespace sig
