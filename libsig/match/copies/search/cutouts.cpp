#include "libsig/match/copies/search/cutouts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libsig/image/warp.hpp"
#include "libsig/match/copies/check/differences.hpp"
#include "libsig/match/copies/check/quantile.hpp"
#include "libsig/match/copies/search/placement.hpp"

namespace sig::copies {
namespace {

// The thumbnails are compared at so many places a side, of which the corners are some.
constexpr int kSamples = 48;
// What their coding does to a plain area: some grey levels, and a share of the contrast between the
// grounds. An edge gets its own step on top.
constexpr float kPlainNoise = 8;
constexpr float kContrastShare = 0.06F;
// A ground that shows in fewer places is left to the ordinary check.
constexpr std::size_t kFewestGround = 4;
// The shares of places that no alpha would explain, and that only a partial one would.
constexpr float kMostImpossible = 0.03F;
constexpr float kMostTranslucent = 0.3F;
// With less of a cut-out than this in view, the other picture is a detail of it.
constexpr float kLeastOverlap = 0.3F;

/// One place in both thumbnails.
struct GreyPair {
  float cutout = 0;
  float flat = 0;
  float slack = 0;
};

std::vector<GreyPair> grey_pairs(const FloatPlane& cutout, const FloatPlane& flat) {
  constexpr int kLast = CopyThumbnail::kSide - 1;
  std::vector<GreyPair> pairs;
  pairs.reserve(std::size_t{kSamples} * kSamples);
  for (int row = 0; row < kSamples; ++row) {
    for (int column = 0; column < kSamples; ++column) {
      const int x = column * kLast / (kSamples - 1);
      const int y = row * kLast / (kSamples - 1);
      const auto step = [&](const FloatPlane& plane) {
        return std::abs(plane[y][std::min(x + 1, kLast)] - plane[y][std::max(x - 1, 0)]) +
               std::abs(plane[std::min(y + 1, kLast)][x] - plane[std::max(y - 1, 0)][x]);
      };
      if (flat[y][x] != kOutside) {
        const float edge =
            step(flat) < -kOutside / 2 ? std::max(step(cutout), step(flat)) : step(cutout);
        pairs.push_back({cutout[y][x], flat[y][x], kPlainNoise + edge / 2});
      }
    }
  }
  return pairs;
}

/// How well `flat` is `cutout` with some other level in place of its `ground`: from 0, for not at
/// all, to 1.
float fit_across_grounds(const FloatPlane& cutout, float ground, const FloatPlane& flat) {
  const std::vector<GreyPair> pairs = grey_pairs(cutout, flat);
  std::vector<float> changes;
  for (const GreyPair& pair : pairs) {
    if (std::abs(pair.cutout - ground) < 2 * kPlainNoise &&
        std::abs(pair.flat - ground) > pair.slack) {
      changes.push_back(pair.flat - ground);
    }
  }
  const auto count = static_cast<float>(pairs.size());
  if (count < kLeastOverlap * kSamples * kSamples || changes.size() < kFewestGround) {
    return 0;
  }

  const float change = quantile(std::move(changes), 0.5F);
  float impossible = 0;
  float translucent = 0;
  float misfit = 0;
  for (const GreyPair& pair : pairs) {
    // The further a pixel is from the ground, the more opaque it must be.
    const float most = change * (1 - std::abs(pair.cutout - ground) / kWhite);
    const float seen = pair.flat - pair.cutout;
    const float miss = std::min(std::abs(seen), std::abs(seen - most));
    const float slack = pair.slack + kContrastShare * std::abs(change);
    if (miss > slack) {
      ++(seen * (most - seen) > 0 ? translucent : impossible);
    }
    misfit += std::min(miss, slack);
  }
  const bool fits = impossible < kMostImpossible * count && translucent < kMostTranslucent * count;
  return fits ? 1 - misfit / count / kWhite : 0;
}

/// Between the files' unit frames. The ground decides what is taken for a border, so the files as
/// a whole are tried too, and first.
std::vector<Affine> maps_to_try(const CopyQuery& example, const CopySketch& sketch) {
  const Frame frame(sketch);
  std::vector<Affine> maps{Affine{}};
  unsigned orientations = 1;
  const std::vector<Affine> found = placements(example, sketch);
  for (const Affine& placement : found) {
    const Orientation orientation = nearest_orientation(placement);
    if ((orientations >> orientation & 1) == 0) {
      orientations |= 1U << orientation;
      maps.push_back(as_affine(orientation));
    }
  }
  for (const Affine& placement : found) {
    maps.push_back(frame.to_file * placement * example.frame.to_file.inverse());
  }
  return maps;
}

/// What can be told of colour, borders and sharpness is due to the grounds, and is left out.
CopyVerdict verdict_on_geometry(const CopyQuery& example, const CopySketch& other,
                                const Affine& between_files, float score) {
  const auto bare = [](const CopySketch& sketch) {
    return CopySketch{.size = sketch.size, .content = {0, 0, kSide, kSide}};
  };
  const std::array sketches{bare(example.sketch), bare(other)};
  CopyVerdict verdict = verdict_on({sketches[0], example.thumbnail},
                                   {sketches[1], example.thumbnail}, between_files, {score}, {});
  verdict.doubt = Doubt{.to_other = between_files, .framed = {}, .is_plain = true};
  verdict.doubt->across_grounds = {example.sketch.png != 0, other.png != 0};
  return verdict;
}

}  // namespace

std::optional<CopyVerdict> check_across_grounds(const CopyQuery& example, const CopySketch& sketch,
                                                const CopyThumbnail& thumbnail) {
  // A later map must fit better by more than noise.
  constexpr float kBetterFit = 0.005F;
  if (ground_of(example.sketch) == ground_of(sketch)) {
    return std::nullopt;
  }

  const DecodedThumbnail first(example.sketch, example.thumbnail);
  const DecodedThumbnail second(sketch, thumbnail);
  const bool is_first_cutout = ground_of(example.sketch).has_value();
  const DecodedThumbnail& cutout = is_first_cutout ? first : second;
  const DecodedThumbnail& flat = is_first_cutout ? second : first;

  std::optional<Affine> best;
  float best_fit = 0;
  for (const Affine& map : maps_to_try(example, sketch)) {
    const Affine to_flat = flat.frame.to_file.inverse() * (is_first_cutout ? map : map.inverse()) *
                           cutout.frame.to_file;
    const float fit = fit_across_grounds(cutout.grey, ground_of(cutout.sketch).value_or(kWhite),
                                         seen_from(cutout.grey, flat.grey, to_flat));
    if (fit > best_fit + kBetterFit) {
      best_fit = fit;
      best = map;
    }
  }
  return best ? std::optional(verdict_on_geometry(example, sketch, *best, best_fit)) : std::nullopt;
}

}  // namespace sig::copies
