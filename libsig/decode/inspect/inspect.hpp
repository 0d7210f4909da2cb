#pragma once

#include <functional>

#include "libsig/decode/decode.hpp"
#include "libsig/decode/inspect/file_info.hpp"

// These run codecs, so they belong in the sandbox.

namespace sig {

struct Inspected {
  tl::expected<Decoded, DecodeError> decoded;
  /// All zero if the file cannot be read, or is in no format that akin reads. It is there even if
  /// the picture does not decode.
  FileInfo info;
};

/// What decode() gives, and what the file is, for little more than the time of decode().
Inspected decode_and_inspect(int descriptor, std::uint32_t side = kSide);

/// The same with `decoder` in place of decode(). It is called once.
using PictureDecoder = std::function<tl::expected<Decoded, DecodeError>(Source&)>;
Inspected decode_and_inspect(Source& source, const PictureDecoder& decoder);

/// Takes as long: only a codec knows whether alpha is used, and whether the pixels decode.
inline FileInfo inspect(int descriptor) {
  return decode_and_inspect(descriptor).info;
}

}  // namespace sig
