// The boxes, grids, crops and planes of HEIC and AVIF. Start it on a folder of small such files.

#include "libsig/decode/heif/heif.hpp"

#include <cstdlib>

namespace {

/// In place of a video codec: blank planes of about 256 by 192, with no padding to hide
/// a stray read. The data's first byte chooses their layout.
std::optional<sig::Frame> blank_frame(const sig::CodedFrame& coded) {
  constexpr std::uint32_t kMostPixels = 1 << 18;
  if (coded.most_pixels > kMostPixels) {
    return std::nullopt;
  }

  const std::uint32_t choice = coded.data.front();
  sig::Frame frame;
  frame.size = {256 + choice % 2, 192 + choice % 2};
  frame.layout = {choice / 2 % 2 == 0 ? 3U : 1U,
                  {1 + choice / 4 % 2, 1 + choice / 8 % 2},
                  choice / 16 % 2 == 0 ? 8 : 10};

  const auto planes = std::make_shared<std::array<std::vector<std::uint8_t>, 3>>();
  for (std::uint32_t plane = 0; plane < frame.layout.planes; ++plane) {
    const sig::Size step = frame.layout.step(plane);
    frame.strides[plane] =
        (frame.size.width + step.width - 1) / step.width * (frame.layout.bits == 8 ? 1 : 2);
    (*planes)[plane].resize(frame.strides[plane] *
                            ((frame.size.height + step.height - 1) / step.height));
    frame.planes[plane] = (*planes)[plane].data();
  }
  frame.owner = planes;
  return frame;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::uint32_t kSide = 16;

  sig::Source source({data, size});
  for (const sig::FrameCodec& codec :
       {sig::FrameCodec{"hvc1", "hvcC", blank_frame}, {"av01", "av1C", blank_frame}}) {
    const sig::StoredOrError stored = sig::decode_heif(source, kSide, codec);
    if (stored && stored->raster.size != sig::shrunk_size(stored->full_size, kSide)) {
      std::abort();
    }
  }
  return 0;
}
