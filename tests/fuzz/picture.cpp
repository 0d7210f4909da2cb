// akin's own code around libjpeg and libpng. Start it on a folder of small JPEG and PNG files.

#include <cstdlib>

#include "libsig/decode/color_profile.hpp"
#include "libsig/decode/jpeg/jpeg.hpp"
#include "libsig/decode/orientation.hpp"
#include "libsig/decode/png/png.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // So small that small files, too, take the paths of large ones.
  constexpr std::uint32_t kSide = 4;

  sig::Source source({data, size});
  const bool is_png = sig::sniff(std::as_bytes(std::span(data, size))) == sig::Format::kPng;
  sig::StoredOrError stored =
      is_png ? sig::decode_png(source, kSide) : sig::decode_jpeg(source, kSide);
  if (!stored) {
    return 0;
  }

  const sig::Picture picture =
      sig::upright(sig::to_srgb(stored->raster, stored->profile), stored->orientation);
  const sig::Size expected =
      sig::upright(sig::shrunk_size(stored->full_size, kSide), stored->orientation);
  if (picture.size != expected || picture.rgb.size() != 3 * expected.width * expected.height) {
    std::abort();
  }
  return 0;
}
