#include "libsig/match/copies/full_size/full_size_check.hpp"

#include <algorithm>
#include <numeric>

#include "libsig/match/copies/check/recoloring.hpp"
#include "libsig/match/copies/full_size/changes.hpp"
#include "libsig/match/copies/full_size/lettering.hpp"

namespace sig::copies {
namespace {

// In grey levels. Photographs get more: filters act on each colour, and denoisers on each texture,
// in their own way.
constexpr float kLeastChange = 8;
constexpr float kLeastPhotoChange = 22;
// A sticker changes the chroma in and around it by this many levels on average, and leaves the
// gradients less correlated than this.
constexpr float kStickerColor = 3;
constexpr float kKeptDetail = 0.5F;
// The share of that change which is all one way.
constexpr float kEvenColor = 0.85F;
// Tones this many levels apart mean a filter, and what comes with a filter is a caption.
constexpr float kFiltered = 12;
// In pixels. Less cannot be aligned.
constexpr int kLeastSide = 8;
// No text is legible up to this many.
constexpr int kTinySide = 160;
// More changes than this are taken as one, to bound the work.
constexpr std::size_t kMostChanges = 64;
// The slack of a chroma: a least one, and shares of the noise and of the chroma's local gradient.
constexpr float kLeastColorSlack = 7;
constexpr float kColorOverNoise = 1;
constexpr float kColorOverGradient = 0.7F;

/// Whether one picture is so much smaller, and so small, that resampling has bent all its lines.
bool has_tiny_picture(const Registration& registration) {
  const auto side = [](const Pyramid& pyramid) {
    return std::max(pyramid.greys()[0].width(), pyramid.greys()[0].height());
  };
  return side(registration.fixed()) <= std::min(kTinySide, side(registration.moving()) / 2);
}

/// The colours of the places that both pictures show.
struct Colors {
  std::vector<ColorPair> within_changes;
  std::vector<ColorPair> elsewhere;
};

Colors colors_of(const Registration& registration, const Residual& residual,
                 const std::vector<Mismatch>& changes) {
  const Pyramid& fixed = registration.fixed();
  const Pyramid& moving = registration.moving();
  const Pyramid::Layer& layer = fixed.greys()[fixed.color_level()];
  const Pixel size{layer.width(), layer.height()};
  const auto greys = registration.cut(layer, moving.greys()[moving.color_level()], {}, size);
  const auto blues = registration.cut(fixed.blue(), moving.blue(), {}, size);
  const auto reds = registration.cut(fixed.red(), moving.red(), {}, size);
  const auto chroma = [&](int which, int x, int y) {
    return Point{blues[which][y][x] - kNeutral, reds[which][y][x] - kNeutral};
  };

  const Affine to_cell = Affine::scaling(Point{1, 1} * (1.0F / Residual::kCellSide)) *
                         residual.layer->to_pixels * layer.to_pixels.inverse();
  const auto is_near_change = [&](Point cell) {
    return std::ranges::any_of(changes, [&](const Mismatch& change) {
      const Point low = as_point({change.left - kMarkReach, change.top - kMarkReach});
      const Point high = as_point({change.right + kMarkReach, change.bottom + kMarkReach});
      return cell.x > low.x && cell.x < high.x && cell.y > low.y && cell.y < high.y;
    });
  };

  constexpr int kStep = 3;
  Colors colors;
  for (int y = kStep; y + kStep < size.y; y += kStep) {
    for (int x = kStep; x + kStep < size.x; x += kStep) {
      if (!registration.is_shared(layer, {x, y})) {
        continue;
      }
      // JPEG keeps colour at half the size, so it bleeds over edges.
      const auto gradient = [&](int which) {
        return (chroma(which, x + 2, y) - chroma(which, x - 2, y)).length() +
               (chroma(which, x, y + 2) - chroma(which, x, y - 2)).length();
      };
      const bool is_changed = is_near_change(to_cell(as_point({x, y})));
      (is_changed ? colors.within_changes : colors.elsewhere)
          .push_back({{chroma(0, x, y), chroma(1, x, y)},
                      {greys[0][y][x], greys[1][y][x]},
                      kLeastColorSlack + kColorOverNoise * residual.noise +
                          kColorOverGradient * std::max(gradient(0), gradient(1)) / 2});
    }
  }
  return colors;
}

/// Whether the changes are a patch of a new colour that hides what was there. A subject that moved
/// takes away as much colour as it brings, and one that was recoloured keeps its detail.
bool is_sticker(const Mismatch& all, std::span<const ColorPair> pairs) {
  Point net;
  float gross = 0;
  for (const ColorPair& pair : pairs) {
    const Point change = pair.chroma[1] - pair.chroma[0];
    if (change.length() > pair.slack) {
      net = net + change;
      gross += change.length();
    }
  }
  return gross > kStickerColor * static_cast<float>(pairs.size()) &&
         net.length() > kEvenColor * gross &&
         all.gradients.both < kKeptDetail * std::sqrt(all.gradients.wide * all.gradients.close);
}

}  // namespace
}  // namespace sig::copies

namespace sig {

Findings check_full_size(const Pyramid& example, const Pyramid& other, const Doubt& doubt) {
  using namespace copies;
  for (const Pyramid* pyramid : {&example, &other}) {
    if (std::min(pyramid->greys()[0].width(), pyramid->greys()[0].height()) < kLeastSide) {
      return {};
    }
  }

  // What a thumbnail takes for the edge of a frame may be a page's last line.
  const bool leaves_frames = (doubt.framed[0] || doubt.framed[1]) && !is_document(example);
  const Registration registration(example, other, doubt.to_other,
                                  leaves_frames ? doubt.framed : Doubt::Frames{});
  const Residual residual = residual_of(registration);
  Findings findings{.trace = residual.trace};

  if (!residual.cells.empty()) {
    const Mismatch& worst = *std::ranges::max_element(residual.cells, {}, &Mismatch::mass);
    const Point middle = as_point({worst.left, worst.top}) + Point{0.5F, 0.5F};
    findings.zone = zone_of(registration.to_file(0, *residual.layer)(middle * Residual::kCellSide));
  }

  std::vector<Mismatch> changes = changes_in(residual, kLeastChange);
  const auto sum = [&] { return std::accumulate(changes.begin(), changes.end(), Mismatch{}); };
  // A caption may make a photograph seem a document, so it is the other picture that counts.
  const int barer = !changes.empty() && (sum().side() > 0) == registration.is_first_fixed() ? 1 : 0;
  const Pyramid& bare = barer == 0 ? example : other;
  if (!changes.empty() && !has_tiny_picture(registration) && is_document(bare)) {
    return findings;
  }

  changes = changes_in(residual, kLeastPhotoChange);
  std::erase_if(changes, [](const Mismatch& change) { return change.is_only_contrast(); });
  const auto is_in_text = [&](const Mismatch& change) {
    const Affine to_bare = registration.to_file(barer, *residual.layer);
    return is_lettered(bare, to_bare(as_point({change.left, change.top}) * Residual::kCellSide),
                       to_bare(as_point({change.right, change.bottom}) * Residual::kCellSide));
  };
  if (doubt.is_plain && residual.retoning < kFiltered && changes.size() <= kMostChanges &&
      std::ranges::any_of(changes, is_in_text)) {
    return findings;
  }

  std::vector<Mismatch> covered = faint_lines_in(residual, kLeastChange);
  covered.insert(covered.end(), changes.begin(), changes.end());
  if (covered.size() > kMostChanges) {
    covered = {std::accumulate(covered.begin(), covered.end(), Mismatch{})};
  }
  const Colors colors = colors_of(registration, residual, covered);
  using enum Doubt::Question;
  if (doubt.question == kDetail && !changes.empty() &&
      are_watermarks(changes, residual, kLeastChange)) {
    findings.marked = barer == 0 ? 1 : -1;
  } else if (doubt.question != kColors && !changes.empty() &&
             !is_sticker(sum(), colors.within_changes)) {
    return findings;
  }

  findings.is_same = !compare_colors(colors.elsewhere, doubt.is_plain).is_partial;
  return findings;
}

}  // namespace sig
