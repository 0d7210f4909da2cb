#include "libsig/match/copies/search/query.hpp"

#include <algorithm>
#include <tuple>

#include "libsig/match/copies/signature/keypoints.hpp"
#include "libsig/match/copies/signature/thumbnail.hpp"

namespace sig::copies {
namespace {

// Networks take squares of 224 to 640 pixels. Larger ones are crops, as for social media.
constexpr std::uint32_t kLargestSqueezedSide = 640;
// Ratios of the sides. Keypoints survive a stretch by the first.
constexpr float kLeastOblong = 1.15F;
constexpr float kLeastWide = 1.6F;

/// By Aspect. One shape serves both 4:3 and 3:2.
constexpr std::array<Point, kAspects> kTypicalSides{
    {{1, 1}, {1, 1}, {9, 16}, {5, 7}, {7, 5}, {16, 9}}};

}  // namespace

CopySketch sketch_as(Aspect aspect, CopySketch sketch, const CopyThumbnail& thumbnail) {
  constexpr float kAnyScale = 1000;
  const Point sides = kTypicalSides[static_cast<std::size_t>(aspect)];
  sketch.size = {static_cast<std::uint32_t>(sides.x * kAnyScale),
                 static_cast<std::uint32_t>(sides.y * kAnyScale)};
  sketch.keypoints =
      find_keypoints(decode_thumbnail(thumbnail),
                     {0, 0, CopyThumbnail::kSide, CopyThumbnail::kSide}, Frame(sketch).shape);
  return sketch;
}

Aspect aspect_of(Size size) {
  using enum Aspect;
  const auto [shorter, longer] = std::minmax(size.width, size.height);
  if (shorter == longer) {
    return longer <= kLargestSqueezedSide ? kSmallSquare : kOwn;
  }

  const float ratio = static_cast<float>(longer) / static_cast<float>(std::max(shorter, 1U));
  if (ratio < kLeastOblong) {
    return kOwn;
  }
  if (size.width > size.height) {
    return ratio < kLeastWide ? kLandscape : kWide;
  }
  return ratio < kLeastWide ? kPortrait : kTall;
}

CopyQuery::CopyQuery(const CopySketch& its_sketch, const CopyThumbnail& its_thumbnail)
    : sketch(its_sketch),
      thumbnail(its_thumbnail),
      frame(its_sketch),
      aspect_(aspect_of(its_sketch.size)),
      own_{frame.shape, Probes(its_sketch)} {}

bool CopyQuery::may_stretch_to(Aspect aspect) const {
  using enum Aspect;
  return aspect != kOwn && aspect_ != kOwn && (aspect == kSmallSquare) != (aspect_ == kSmallSquare);
}

const Description& CopyQuery::described_as(Aspect aspect) const {
  if (aspect == Aspect::kOwn) {
    return own_;
  }
  const auto index = static_cast<std::size_t>(aspect);
  if (!stretched_[index]) {
    const CopySketch stretched = sketch_as(aspect, sketch, thumbnail);
    stretched_[index] =
        std::make_unique<Description>(Description{Frame(stretched).shape, Probes(stretched)});
  }
  return *stretched_[index];
}

void add_stretched_hits(std::vector<KeyHit>& hits, const CopyQuery& example,
                        const std::function<std::vector<KeyHit>(Aspect)>& scan) {
  const auto before = std::ssize(hits);
  for (std::uint8_t index = 0; index < kAspects; ++index) {
    if (const auto aspect = static_cast<Aspect>(index); example.may_stretch_to(aspect)) {
      const auto sorted = std::ssize(hits);
      for (KeyHit hit : scan(aspect)) {
        hit.aspect = aspect;
        hits.push_back(hit);
      }
      std::ranges::inplace_merge(hits, hits.begin() + sorted, [](const KeyHit& a, const KeyHit& b) {
        return std::tie(a.row, b.evidence) < std::tie(b.row, a.evidence);
      });
    }
  }
  if (std::ssize(hits) > before) {
    const auto have_one_row = [](const KeyHit& a, const KeyHit& b) { return a.row == b.row; };
    hits.erase(std::unique(hits.begin(), hits.end(), have_one_row), hits.end());
  }
}

}  // namespace sig::copies
