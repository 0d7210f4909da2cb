#include "libsig/match/copies/search/screenshots.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "libsig/match/copies/check/alignment.hpp"
#include "libsig/match/copies/search/confirmation.hpp"
#include "libsig/match/copies/signature/content.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig::copies {
namespace {

// Only two or three of them will get a full-size check.
constexpr std::size_t kNearestScreenshots = 6;
// So many take about a millisecond.
constexpr std::size_t kScreenshotsWorthAThread = 100;

/// The offsets of a thumbnail's pixels that lie in some zones of its file.
std::vector<int> pixels_in(const std::set<std::uint8_t>& zones, const CopySketch& sketch) {
  constexpr int kWidth = CopyThumbnail::kSide;
  const Affine to_file = Frame(sketch).to_file * to_pixels(kWidth, kWidth).inverse();
  std::vector<int> pixels;
  for (int at = 0; at < kWidth * kWidth; ++at) {
    if (zones.contains(zone_of(to_file(as_point({at % kWidth, at / kWidth}))))) {
      pixels.push_back(at);
    }
  }
  return pixels;
}

std::vector<Row> nearest_screenshots(const CopySignature& example, const CopyColumns& columns,
                                     std::span<const Row> rows,
                                     const std::set<std::uint8_t>& zones) {
  if (rows.size() <= kNearestScreenshots) {
    return {rows.begin(), rows.end()};
  }

  const FloatPlane own = decode_thumbnail(example.thumbnail);
  const std::vector<int> pixels = pixels_in(zones, example.sketch);
  std::vector<std::pair<float, Row>> gaps(rows.size());
  const ThreadPool pool = ThreadPool::for_rows(rows.size(), kScreenshotsWorthAThread);
  pool.for_each(rows.size(), [&](std::size_t at) {
    const CopySketch& sketch = columns.sketches[rows[at]];
    FloatPlane its = decode_thumbnail(columns.thumbnails[rows[at]]);
    if (sketch.content != example.sketch.content) {
      const Affine to_its = Frame(sketch).to_file.inverse() * Frame(example.sketch).to_file;
      its = seen_from(own, its, to_its, {-INFINITY, -INFINITY});
    }
    const auto gap = [&](int pixel) { return std::abs(own[0][pixel] - its[0][pixel]); };
    gaps[at] = {std::transform_reduce(pixels.begin(), pixels.end(), 0.0F, std::plus(), gap),
                rows[at]};
  });

  std::ranges::stable_sort(gaps, {}, [](const auto& gap) { return gap.first; });
  std::vector<Row> nearest(kNearestScreenshots);
  std::ranges::transform(std::span(gaps).first(nearest.size()), nearest.begin(),
                         [](const auto& gap) { return gap.second; });
  return nearest;
}

}  // namespace

Screenshot screenshot_kind(const CopySignature& example, const CopyColumns& columns, Row row) {
  const CopySketch& sketch = columns.sketches[row];
  const CopyThumbnail& thumbnail = columns.thumbnails[row];
  if (example.sketch.png == 0 || sketch.png == 0 || example.sketch.size != sketch.size ||
      have_same_bytes(example.thumbnail, thumbnail)) {
    return Screenshot::kNone;
  }
  if (example.sketch.content != sketch.content) {
    return Screenshot::kOtherBorders;
  }
  const int equal_blocks =
      std::inner_product(thumbnail.means.begin(), thumbnail.means.end(),
                         example.thumbnail.means.begin(), 0, std::plus(), std::equal_to());
  return 4 * equal_blocks >= 3 * CopyThumbnail::kBlocks ? Screenshot::kChangedInPart
                                                        : Screenshot::kChangedAllOver;
}

std::vector<Copy> check_screenshots(const CopySignature& example, const CopyColumns& columns,
                                    std::span<const Row> screenshots,
                                    const std::set<std::uint8_t>& zones) {
  std::map<Screenshot, std::vector<Row>> by_kind;
  for (const Row row : screenshots) {
    by_kind[screenshot_kind(example, columns, row)].push_back(row);
  }
  std::vector<Row> rows = std::move(by_kind[Screenshot::kChangedAllOver]);
  rows.resize(std::min(rows.size(), kRankedThumbnails));
  // Resampling adds to the gaps, so each kind is ranked by itself.
  for (const Screenshot kind : {Screenshot::kChangedInPart, Screenshot::kOtherBorders}) {
    std::ranges::copy(nearest_screenshots(example, columns, by_kind[kind], zones),
                      std::back_inserter(rows));
  }

  std::vector<std::optional<CopyVerdict>> verdicts(rows.size());
  ThreadPool().for_each(rows.size(), [&](std::size_t at) {
    verdicts[at] = check_copy(example, columns.at(rows[at]));
  });
  std::vector<Copy> found;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (verdicts[at]) {
      found.push_back({rows[at], std::move(*verdicts[at])});
    }
  }
  return found;
}

}  // namespace sig::copies
