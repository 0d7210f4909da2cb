#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "libsig/decode/source.hpp"

struct inflate_state;

namespace sig {

/// A length and a name.
inline constexpr std::size_t kChunkHeaderBytes = 8;

/// The content of a PNG file's IDAT chunks, checked against their CRCs and inflated. ISA-L does
/// both several times faster than the zlib that libpng is tied to.
class PixelStream {
 public:
  enum class Failure : std::uint8_t { kNone, kCutShort, kWrongCrc, kBadCompression };

  /// The first of those chunks is at `offset`.
  PixelStream(Source& source, std::uint64_t offset);
  ~PixelStream();

  /// Returns how many bytes there were. If too few, see failure().
  std::size_t read(std::span<std::uint8_t> bytes);

  /// Checks the rest of the pixels' chunks, and returns the EXIF block that follows them, if any.
  std::vector<std::uint8_t> read_trailer();

  Failure failure() const { return failure_; }

 private:
  bool fail(Failure failure);
  bool enter_idat();
  bool fetch_compressed();

  Cursor file_;
  Failure failure_ = Failure::kNone;

  bool is_in_idat_ = false;
  std::uint32_t left_in_idat_ = 0;
  std::uint32_t idat_crc_ = 0;
  /// The two bytes of zlib's header, which ISA-L is not shown, may lie in different chunks.
  std::uint32_t header_left_ = 2;
  std::unique_ptr<inflate_state> inflater_;
  std::unique_ptr<std::uint8_t[]> compressed_;
};

}  // namespace sig
