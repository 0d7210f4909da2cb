// Whether what a TIFF file marks as reduced is a thumbnail or a pyramid's level. Slide scanners
// mark their pictures of the label so too.

#include <cstdlib>
#include <map>

#include "libsig/decode/decode.hpp"
#include "libsig/decode/inspect/inspection.hpp"

namespace sig::inspection {
namespace {

/// More than a pyramid has levels.
constexpr std::size_t kMostPreviews = 24;

/// The file is held in memory. A larger one is taken to have further views.
constexpr std::uint64_t kMostHeldBytes = 256 << 20;

/// Both are shrunk to cells of so many pixels each way, which hides how a preview was resampled
/// and compressed.
constexpr std::uint32_t kCellPixels = 8;
constexpr int kMostLevelsApart = 24;

bool shows_the_same(const Picture& page, const Picture& preview) {
  if (page.rgb.empty() || preview.rgb.empty()) {
    return false;
  }
  const Size cells{std::max(preview.size.width / kCellPixels, 1U),
                   std::max(preview.size.height / kCellPixels, 1U)};
  return std::ranges::equal(resample(page, cells).rgb, resample(preview, cells).rgb,
                            [](int a, int b) { return std::abs(a - b) <= kMostLevelsApart; });
}

}  // namespace

bool are_previews(Inspection& file, const Tiff& tiff, std::span<const TiffPreview> previews) {
  if (previews.size() > kMostPreviews || file.reader.size() > kMostHeldBytes) {
    return false;
  }

  // The codec reads the first directory, so the header is made to point at each in turn.
  std::vector<std::uint8_t> bytes = file.reader.source().bytes(0, file.reader.size());
  std::map<std::uint64_t, Picture> known;
  const auto picture_at = [&](std::uint64_t offset) -> const Picture& {
    const auto [place, is_new] = known.try_emplace(offset);
    if (is_new && bytes.size() >= 2 * tiff.word) {
      for (std::size_t at = 0; at < tiff.word; ++at) {
        const std::size_t shift = tiff.order == std::endian::little ? at : tiff.word - 1 - at;
        bytes[tiff.word + at] = offset >> 8 * shift;
      }
      Source source(bytes);
      if (const auto decoded = decode(source, kSide)) {
        place->second = decoded->picture;
      }
    }
    return place->second;
  };

  return std::ranges::all_of(previews, [&](const TiffPreview& preview) {
    return shows_the_same(picture_at(preview.page), picture_at(preview.directory));
  });
}

}  // namespace sig::inspection
