#include "libsig/match/copies/search/placement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "libsig/image/wide_clones.hpp"
#include "libsig/match/copies/signature/keypoints.hpp"

namespace sig::copies {
namespace {

// Descriptor distances: for a key hit to be followed up, and for a pair of keypoints to have a
// vote.
constexpr int kHitDistance = 14;
constexpr int kVoteDistance = 26;
constexpr int kFewestVotes = 2;
// Bounds the work on a repeating pattern, where every keypoint matches every other.
constexpr std::size_t kMostVotes = 48;
// How far a picture may seem to stick out on one side of another while it falls short on the other.
constexpr float kVoteOverhang = 0.15F;
// Two votes agree within this distance, plus a share of how far apart their keypoints are.
constexpr float kVoteSlack = 0.02F;
constexpr float kVoteSpread = 0.2F;
constexpr float kVoteZoomRatio = 1.35F;
// Unrelated pictures reach about 0.3, and a captioned copy about 0.7.
constexpr float kLeastRoughMatch = 0.5F;

/// What one pair of keypoints says: that `from` in the example, turned by `orientation`, is `to` in
/// the other. Both are in frames of the pictures' true shapes.
struct Vote {
  Orientation orientation = 0;
  Point from;
  Point to;
  float zoom = 1;
  float weight = 0;
};

Orientation orientation_between(const Keypoint& probe, const Keypoint& keypoint) {
  return compose(inverse(keypoint.orientation), probe.orientation);
}

std::optional<Vote> vote_of(const Keypoint& probe, Point shape, const Keypoint& keypoint,
                            Point other_shape) {
  Vote vote;
  vote.orientation = orientation_between(probe, keypoint);
  const Affine turn = as_affine(vote.orientation);
  vote.from = turn(Affine::scaling(shape)(place_of(probe)));
  vote.to = Affine::scaling(other_shape)(place_of(keypoint));
  vote.zoom = std::exp2(static_cast<float>(keypoint.size - probe.size) / kSizesADoubling);

  const Point shift = vote.to - vote.from * vote.zoom;
  const Point sides = turn(shape) * vote.zoom;
  if (std::abs(shift.x) > std::abs(std::abs(sides.x) - other_shape.x) / 2 + kVoteOverhang ||
      std::abs(shift.y) > std::abs(std::abs(sides.y) - other_shape.y) / 2 + kVoteOverhang) {
    return std::nullopt;
  }
  return vote;
}

bool agree(const Vote& a, const Vote& b) {
  if (a.orientation != b.orientation || a.zoom > b.zoom * kVoteZoomRatio ||
      b.zoom > a.zoom * kVoteZoomRatio) {
    return false;
  }
  const Point expected = (b.from - a.from) * ((a.zoom + b.zoom) / 2);
  return (b.to - a.to - expected).length() < kVoteSlack + kVoteSpread * expected.length();
}

/// The zoom, slight rotation and shift that suit the votes best.
Affine fit(std::span<const Vote> votes) {
  // How much the keypoints' own sizes count for the zoom, against their squared distances.
  constexpr float kSizeTrust = 0.004F;
  Point from;
  Point to;
  float total = 0;
  for (const Vote& vote : votes) {
    from = from + vote.from * vote.weight;
    to = to + vote.to * vote.weight;
    total += vote.weight;
  }
  from = from * (1 / total);
  to = to * (1 / total);

  Point turn;
  float spread = 0;
  for (const Vote& vote : votes) {
    const Point a = vote.from - from;
    const Point b = vote.to - to;
    turn = turn + Point{a.dot(b) + kSizeTrust * vote.zoom, a.cross(b)} * vote.weight;
    spread += (a.dot(a) + kSizeTrust) * vote.weight;
  }
  turn = turn * (1 / spread);
  return Affine{turn.x, -turn.y, to.x, turn.y, turn.x, to.y} * Affine::scaling({1, 1}, from * -1);
}

/// The largest set of votes that agree with one of them, less those that its fit leaves far out.
std::vector<Vote> consensus(const std::vector<Vote>& votes) {
  constexpr float kFarOut = 0.03F;
  const Vote* seed = nullptr;
  float most = 0;
  for (const Vote& vote : votes) {
    float weight = 0;
    for (const Vote& other : votes) {
      weight += agree(vote, other) ? other.weight : 0;
    }
    if (weight > most) {
      most = weight;
      seed = &vote;
    }
  }

  std::vector<Vote> chosen;
  std::ranges::copy_if(votes, std::back_inserter(chosen),
                       [&](const Vote& vote) { return seed != nullptr && agree(*seed, vote); });
  while (chosen.size() > 2) {
    const Affine fitted = fit(chosen);
    const auto error = [&](const Vote& vote) { return (fitted(vote.from) - vote.to).length(); };
    const auto worst = std::ranges::max_element(chosen, {}, error);
    if (error(*worst) < kFarOut) {
      break;
    }
    chosen.erase(worst);
  }
  return chosen;
}

/// How well the steps between neighbouring blocks agree, from -1 to 1.
SIG_WIDE_CLONES float rough_match(const CopyThumbnail& wide, const CopyThumbnail& close,
                                  const Affine& to_close) {
  constexpr int kCount = CopyThumbnail::kBlocksASide;
  // Steps count alike once they pass this many levels, so that a caption cannot outweigh the rest.
  constexpr float kClearStep = 8;
  const Affine cells = to_pixels(kCount, kCount);
  const Affine to_cell = cells * to_close * cells.inverse();

  // Each step is a loop of its own, which the compiler can turn into vector code.
  using Blocks = std::array<float, CopyThumbnail::kBlocks>;
  Blocks inside;
  Blocks rightwards;
  Blocks downwards;
  std::array<int, CopyThumbnail::kBlocks> corners;
  for (int at = 0; at < CopyThumbnail::kBlocks; ++at) {
    const Point place = to_cell(as_point({at % kCount, at / kCount}));
    // In this order, a NaN gives a number too.
    const Point p{std::min<float>(kCount, std::max(-1.0F, place.x)),
                  std::min<float>(kCount, std::max(-1.0F, place.y))};
    const int x = std::clamp(static_cast<int>(p.x), 0, kCount - 2);
    const int y = std::clamp(static_cast<int>(p.y), 0, kCount - 2);
    inside[at] =
        static_cast<float>((std::min(p.x, p.y) > -0.3F) & (std::max(p.x, p.y) < kCount - 0.7F));
    rightwards[at] = p.x - x;
    downwards[at] = p.y - y;
    corners[at] = y * kCount + x;
  }
  std::array<std::array<std::uint16_t, 2>, CopyThumbnail::kBlocks> around;
  for (int at = 0; at < CopyThumbnail::kBlocks; ++at) {
    std::memcpy(&around[at][0], &close.means[corners[at]], 2);
    std::memcpy(&around[at][1], &close.means[corners[at] + kCount], 2);
  }
  Blocks seen;
  for (int at = 0; at < CopyThumbnail::kBlocks; ++at) {
    const auto between = [&](int pair) {
      static_assert(std::endian::native == std::endian::little);
      return (pair & UINT8_MAX) + rightwards[at] * ((pair >> 8) - (pair & UINT8_MAX));
    };
    const float upper = between(around[at][0]);
    seen[at] = upper + downwards[at] * (between(around[at][1]) - upper);
  }

  Blocks both{};
  Blocks either{};
  for (const int step : {1, kCount}) {
    for (int at = 0; at + kCount < CopyThumbnail::kBlocks; ++at) {
      const float counts = inside[at] * inside[at + step];
      float a = static_cast<float>(wide.means[at + step] - wide.means[at]);
      float b = seen[at + step] - seen[at];
      a /= std::abs(a) + kClearStep;
      b /= std::abs(b) + kClearStep;
      both[at] += counts * 2 * a * b;
      either[at] += counts * (a * a + b * b);
    }
  }
  return std::reduce(both.begin(), both.end(), 0.0F) /
         std::reduce(either.begin(), either.end(), 0.01F);
}

void add_placements(const CopyQuery& example, Aspect aspect, const CopySketch& sketch,
                    std::vector<Affine>& maps) {
  const auto& [shape, probes] = example.described_as(aspect);
  std::vector<KeypointMatch> matches = match_keypoints(probes, sketch, kVoteDistance);
  std::ranges::stable_sort(matches, {}, &KeypointMatch::distance);

  const Frame frame(sketch);
  std::vector<Vote> votes;
  unsigned orientations = 0;
  for (const KeypointMatch& match : matches) {
    const Keypoint& probe = probes.keypoints[match.kind][match.probe];
    const Keypoint& keypoint = sketch.keypoints[match.kind][match.slot];
    if (probe.size == 0 && keypoint.size == 0) {
      const Orientation orientation = orientation_between(probe, keypoint);
      if ((orientations >> orientation & 1) == 0) {
        orientations |= 1U << orientation;
        maps.push_back(as_affine(orientation));
      }
    } else if (probe.size != 0 && keypoint.size != 0 && votes.size() < kMostVotes) {
      if (auto vote = vote_of(probe, shape, keypoint, frame.shape)) {
        vote->weight = 1 - static_cast<float>(match.distance) / (kVoteDistance + 4);
        votes.push_back(*vote);
      }
    }
  }

  votes = consensus(votes);
  const bool has_consensus = std::ssize(votes) >= kFewestVotes;
  const Affine turn = has_consensus ? as_affine(votes[0].orientation) : Affine{};
  // Where borders were found differently, the files themselves may still coincide.
  if (sketch.content != example.sketch.content && (has_consensus || sketch.plain != 0)) {
    maps.push_back(frame.to_file.inverse() * turn * example.frame.to_file);
  }
  if (has_consensus) {
    maps.push_back(Affine::scaling(frame.shape).inverse() * fit(votes) * turn *
                   Affine::scaling(shape));
  }
}

std::optional<Placement> best_of(const std::vector<Affine>& maps, const CopyThumbnail& example,
                                 const CopyThumbnail& other) {
  Placement best{{}, kLeastRoughMatch};
  for (const Affine& to_other : maps) {
    const float match = std::abs(to_other.determinant()) >= 1
                            ? rough_match(example, other, to_other)
                            : rough_match(other, example, to_other.inverse());
    if (match > best.match) {
      best = {to_other, match};
    }
  }
  return best.match > kLeastRoughMatch ? std::optional(best) : std::nullopt;
}

}  // namespace

bool may_correspond(const Keypoint& probe, Point shape, const Keypoint& keypoint,
                    Point other_shape) {
  return (probe.size == 0) == (keypoint.size == 0) &&
         (keypoint.size == 0 || vote_of(probe, shape, keypoint, other_shape));
}

SIG_WIDE_CLONES bool is_supported(const KeypointInPicture& example,
                                  const KeypointInPicture& other) {
  const Keypoint& probe = example.keypoint;
  if (probe.size == 0) {
    return true;
  }
  const std::optional<Vote> first = vote_of(probe, example.shape, other.keypoint, other.shape);
  if (!first) {
    return false;
  }

  const auto supports = [&](const Keypoint& a, const Keypoint& b) {
    if (a.size == 0 || b.size == 0 || (a.x == probe.x && a.y == probe.y) ||
        orientation_between(a, b) != first->orientation ||
        descriptor_distance(a, b) > kVoteDistance) {
      return false;
    }
    const std::optional<Vote> vote = vote_of(a, example.shape, b, other.shape);
    return vote && agree(*first, *vote);
  };
  for (std::size_t kind = 0; kind < kKeypointKinds; ++kind) {
    // Side by side, so that one vector loop finds the few keypoints that have any match.
    std::array<std::uint32_t, kKeypointsOfKind> codes{};
    std::array<std::uint32_t, kKeypointsOfKind> stables{};
    std::ranges::transform(other.sketch.keypoints[kind], codes.begin(), &Keypoint::code);
    std::ranges::transform(other.sketch.keypoints[kind], stables.begin(), &Keypoint::stable);
    for (const Keypoint& a : example.sketch.keypoints[kind]) {
      int matches = 0;
#pragma GCC unroll 1
      for (std::size_t slot = 0; slot < kKeypointsOfKind; ++slot) {
        matches += static_cast<int>(share_stable_bits(a, {codes[slot], stables[slot]}));
      }
      if (matches > 0 && std::ranges::any_of(other.sketch.keypoints[kind], [&](const Keypoint& b) {
            return share_stable_bits(a, b) && supports(a, b);
          })) {
        return true;
      }
    }
  }
  return false;
}

int weigh_hit(const CopyQuery& example, const CopySketch& other, const KeyHit& hit) {
  const auto& [shape, probes] = example.described_as(hit.aspect);
  const Keypoint& probe = probes.keypoints[hit.best.kind][hit.best.probe];
  const Keypoint& keypoint = other.keypoints[hit.best.kind][hit.best.slot];
  const int distance = descriptor_distance(probe, keypoint);
  if (distance <= kHitDistance && keypoint.stable != 0 &&
      may_correspond(probe, shape, keypoint, Frame(other).shape)) {
    return hit.evidence + kHitDistance + 1 - distance;
  }
  return std::has_single_bit(hit.slots) ? 0 : hit.evidence;
}

std::vector<Affine> placements(const CopyQuery& example, const CopySketch& sketch) {
  std::vector<Affine> maps;
  add_placements(example, Aspect::kOwn, sketch, maps);
  if (const Aspect aspect = aspect_of(sketch.size); example.may_stretch_to(aspect)) {
    add_placements(example, aspect, sketch, maps);
  }
  return maps;
}

std::optional<Affine> place(const CopyQuery& example, const CopySketch& sketch,
                            const CopyThumbnail& thumbnail) {
  const auto best = best_of(placements(example, sketch), example.thumbnail, thumbnail);
  return best ? std::optional(best->to_other) : std::nullopt;
}

std::optional<Placement> place_unstretched(const CopyQuery& example, const CopySketch& sketch,
                                           const CopyThumbnail& thumbnail) {
  std::vector<Affine> maps;
  add_placements(example, Aspect::kOwn, sketch, maps);
  return best_of(maps, example.thumbnail, thumbnail);
}

}  // namespace sig::copies
