#pragma once

#include <memory>

#include "libsig/decode/jpeg/reader.hpp"

namespace sig {

/// Takes the place of libjpeg's Huffman decoder, which branches on each symbol and is most of the
/// time that a file takes at a reduced scale. It gives libjpeg the same terms. As soon as anything
/// is amiss it suspends libjpeg, so that jpeg_read_scanlines() gives no row; the file must then be
/// read again without it, since libjpeg knows how to recover and this does not.
class ScanDecoder {
 public:
  /// Call it right after jpeg_start_decompress(), and keep the result while rows are read. Null
  /// unless the file has one Huffman-coded scan and libjpeg's own headers say where to plug in.
  static std::unique_ptr<ScanDecoder> install(Source& source, JpegReader& reader);

  virtual ~ScanDecoder() = default;
};

}  // namespace sig
