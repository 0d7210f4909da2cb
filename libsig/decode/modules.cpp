#include "libsig/decode/modules.hpp"

#include <dlfcn.h>

#include <string>

#include "libsig/decode/coded_webp.hpp"

namespace sig {

StoredOrError decode_in_module(const char* name, Format format, Source& source,
                               std::uint32_t side) {
  const void* symbol = find_in_module(name, kCodecSymbol);
  if (symbol == nullptr) {
    return refusal(DecodeError::Cause::kUnsupported,
                   std::string("needs a codec that does not load: ") + dlerror());
  }
  return (*static_cast<const Codec*>(symbol))(format, source, side);
}

std::optional<CodedWebp> decode_coded_webp(Source& source) {
  const void* symbol = find_in_module("webp", kWebpPlanesSymbol);
  return symbol == nullptr ? std::nullopt : (*static_cast<const WebpPlanesCodec*>(symbol))(source);
}

}  // namespace sig
