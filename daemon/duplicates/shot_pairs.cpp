#include "daemon/duplicates/shot_pairs.hpp"

#include <tuple>

#include "daemon/query/same_picture.hpp"
#include "libsig/match/copies/search/confirmation.hpp"
#include "libsig/match/series/focus.hpp"

namespace akind {
namespace {

// The inliers that make a link. Of unrelated look-alikes, one pair in a thousand reaches the first
// number, and one in a hundred the second, which will do for two that were taken within a minute.
constexpr int kInliersByLook = 9;
constexpr int kInliersByTime = 6;
// A bird in the sky has few corners. Then half of them will do, and this many.
constexpr int kFewestInliers = 4;
// All that holds from this likeness on, which few unrelated pairs reach. Below it, the corners
// alone must prove it.
constexpr float kCloseLikeness = 0.62F;
constexpr int kInliersOfUnlike = 11;

// Less alike than this, two shots without a time are not worth aligning.
constexpr float kLeastLikeness = 0.52F;

// Within a burst the subject may fill the frame and move. Nobody finds another scene in so many
// seconds, and so alike.
constexpr double kBurstPause = 1;
constexpr float kBurstLikeness = 0.7F;

// Thumbnails of one view align to within this share of a side.
constexpr float kAlignmentError = 0.003F;
// Lines of text fit other lines, in part and with some stretching. A camera that sways does not
// stretch the view, and keeps most of its corners.
constexpr float kMostStretch = 0.02F;
constexpr double kLeastShareKept = 0.67;
// A hand does not change the area in view by more between frames. A crop does.
constexpr float kMostAreaChange = 0.12F;
// As FocusMap::distance() has it. Saving a picture again changes its sharpness less.
constexpr float kOtherFocus = 0.12F;

bool share_a_burst_id(const sig::FileInfo& a, const sig::FileInfo& b) {
  return a.hash_of(sig::Text::kBurstId) != 0 &&
         a.hash_of(sig::Text::kBurstId) == b.hash_of(sig::Text::kBurstId);
}

/// Of two files of one frame, the greater stands for it.
auto originality(const Shot& shot, const sig::FileInfo& info, const Snapshot& snapshot) {
  const auto [width, height] = shot.encoding.size;
  return std::tuple(info.damage == sig::Damage::kNone, info.taken != 0, !info.camera().empty(),
                    !info.has(sig::Flag::kNamesEditor), shot.encoding.format != sig::Format::kRaw,
                    std::uint64_t{width} * height, snapshot.unverified_file(shot.file).stamp.size,
                    snapshot.content(shot.picture));
}

}  // namespace

ShotComparer::ShotComparer(const Shot& shot, const SeriesSearch& search)
    : shot_(shot),
      search_(search),
      columns_(search.snapshot.copies()),
      info_(search.snapshot.info(shot.picture)) {}

sig::series::Overlap ShotComparer::overlap_with(const Shot& other) {
  if (!view_) {
    view_.emplace(columns_.sketches[shot_.picture], columns_.thumbnails[shot_.picture]);
  }
  return view_->overlap_with(columns_.sketches[other.picture], columns_.thumbnails[other.picture]);
}

/// No camera made them, and what they show has stayed in its place, has only scrolled, or has
/// mostly been replaced.
bool ShotComparer::are_screenshots(const Shot& other, const sig::series::Overlap& overlap) const {
  const sig::Affine& to_other = overlap.to_other;
  const sig::CopySketch& first = columns_.sketches[shot_.picture];
  const sig::CopySketch& second = columns_.sketches[other.picture];
  const bool is_plain = first.plain != 0 || second.plain != 0;
  const bool is_png = first.png != 0 || second.png != 0;
  const bool is_quick = shot_.time && std::abs(*shot_.time - *other.time) <= kBurstPause;
  const float sideways =
      std::abs(to_other.dx) + (std::abs(to_other.xx - 1) + std::abs(to_other.xy)) / 2;
  const bool has_swayed = sideways >= kAlignmentError &&
                          std::abs(to_other.xx - to_other.yy) < kMostStretch &&
                          overlap.inliers >= kLeastShareKept * overlap.corners;
  const bool looks_drawn = is_png || (is_plain && !is_quick);
  return info_.camera().empty() && ((is_plain && is_png) || (looks_drawn && !has_swayed));
}

std::optional<sig::series::Overlap> ShotComparer::link_to(const Shot& other, float likeness) {
  const sig::FileInfo other_info = search_.snapshot.info(other.picture);
  if (likeness < kLeastLikeness && !shot_.time) {
    return std::nullopt;
  }
  const sig::series::Overlap overlap = overlap_with(other);
  const int if_alike = std::clamp((overlap.corners + 1) / 2, kFewestInliers,
                                  shot_.time ? kInliersByTime : kInliersByLook);
  const int needed = likeness >= kCloseLikeness ? if_alike : kInliersOfUnlike;
  // A library is full of views with the same straight edges, and only a time rules those out.
  const bool is_distinctive = 2 * overlap.distinctive > overlap.inliers;
  if (overlap.inliers >= needed && (shot_.time || is_distinctive)) {
    return are_screenshots(other, overlap) ? std::nullopt : std::optional(overlap);
  }

  // A scanner gives a time and a make too, but no exposure.
  const bool is_burst = shot_.time && std::abs(*shot_.time - *other.time) <= kBurstPause &&
                        info_.exposure_microseconds != 0 && likeness >= kBurstLikeness;
  if (is_burst || share_a_burst_id(info_, other_info)) {
    return sig::series::Overlap();
  }
  return std::nullopt;
}

/// For two that pass for copies. Without tags to tell them apart, so do the frames of a still
/// scene. But those have one size, and each shows something that the other lacks, or they are
/// focused differently though written alike.
bool ShotComparer::are_two_exposures(const Shot& other) {
  if (shot_.encoding.size != other.encoding.size ||
      shot_.encoding.format != other.encoding.format) {
    return false;
  }
  const sig::series::Overlap overlap = overlap_with(other);
  if (overlap.inliers < kFewestInliers ||
      std::abs(overlap.to_other.determinant() - 1) > kMostAreaChange) {
    return false;
  }
  if (overlap.to_other({}).length() > kAlignmentError) {
    return true;
  }
  if (shot_.encoding.quality != other.encoding.quality) {
    return false;
  }
  const auto first = search_.frames.measure(shot_.picture, shot_.longer_side());
  const auto second = search_.frames.measure(other.picture, other.longer_side());
  return first && second &&
         sig::series::FocusMap(
             std::array<sig::series::PosedFrame, 2>{{{*first, {}}, {*second, {}}}})
                 .distance(0, 1) > kOtherFocus;
}

bool ShotComparer::is_copy_of(const Shot& other) {
  const Snapshot& snapshot = search_.snapshot;
  const sig::FileInfo other_info = snapshot.info(other.picture);
  if (!may_be_same_picture(info_, other_info) ||
      originality(other, other_info, snapshot) < originality(shot_, info_, snapshot)) {
    return false;
  }
  auto verdict = sig::check_copy(columns_.at(other.picture), columns_.at(shot_.picture));
  if (!verdict || are_two_exposures(other)) {
    return false;
  }
  sig::Copy copy{shot_.picture, std::move(*verdict)};
  return sig::settle(copy, [&](PictureRow picture, const sig::Doubt& doubt) {
    return search_.checks.check(other.picture, picture, doubt);
  });
}

}  // namespace akind
