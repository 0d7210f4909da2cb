// akin's own code around the codecs of HEIC, AVIF and WebP, which are in modules. Start it on a
// folder of small files of one of those formats. libheif 1.15 leaks on an empty AV1 frame, so AVIF
// needs -detect_leaks=0 there.

#include <cstdlib>

#include "libsig/decode/coded_webp.hpp"
#include "libsig/decode/modules.hpp"

/// libFuzzer follows only code that is loaded before it starts.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  for (const char* name : {"hevc", "av1", "webp"}) {
    if (sig::find_in_module(name, sig::kCodecSymbol) == nullptr) {
      std::abort();
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const sig::Format format = sig::sniff(std::as_bytes(std::span(data, size)));
  if (format != sig::Format::kHeic && format != sig::Format::kAvif &&
      format != sig::Format::kWebp) {
    return 0;
  }

  // At the first, small files too take the paths of large ones.
  const std::uint32_t side = size % 2 == 0 ? 4 : sig::kSide;
  sig::Source source({data, size});
  const auto decoded = sig::decode(source, side);
  if (!decoded) {
    return 0;
  }
  const sig::Size expected = sig::shrunk_size(decoded->full_size, side);
  if (decoded->picture.size != expected ||
      decoded->picture.rgb.size() != 3 * expected.width * expected.height) {
    std::abort();
  }
  if (format == sig::Format::kWebp) {
    sig::decode_coded_webp(source);
  }
  return 0;
}
