#include "libsig/match/copies/closer_look.hpp"

#include <algorithm>
#include <numeric>

#include "libsig/match/copies/colors.hpp"
#include "libsig/match/copies/lettering.hpp"
#include "libsig/match/copies/residue.hpp"

namespace sig::copies {
namespace {

// A cell has changed when it differs by the first, in grey levels, plus the second times the noise.
// Photographs get more: filters act on each colour, and denoisers on each texture, in their own
// way.
constexpr float kLeastChange = 8;
constexpr float kLeastPhotoChange = 22;
constexpr float kChangeOverNoise = 3;
// Where the tones were changed, highlights clip and colours part, so this share of that is added.
constexpr float kChangeOverRetoning = 0.5F;
// Likewise where one was sharpened, by more than resizing does.
constexpr float kChangeOverBlurGap = 200;
constexpr float kResizingGap = 0.07F;
// So much is never noise, but two pictures that differ all over.
constexpr float kSureChange = 60;
// A watermark is longer than this share of the picture. A digit or a bird is not.
constexpr float kShortestMark = 0.04F;
// The evenness or side() by which a change is something added to one picture.
constexpr float kEvenMark = 0.93F;
constexpr float kOneSidedMark = 0.35F;
// Less will do for a line of letters, which is this many times as long as it is thick.
constexpr float kEvenLine = 0.35F;
constexpr int kLineShape = 3;
// A sticker changes the chroma in and around it by this many levels on average, and leaves the
// slopes less correlated than this.
constexpr float kStickerColor = 3;
constexpr float kKeptDetail = 0.5F;
// The share of that change which is all one way.
constexpr float kEvenColor = 0.85F;
// Cells this far apart belong to one mark, as the words of a line do.
constexpr int kMarkReach = 2;
constexpr int kLineReach = 6;
// More changes than this are taken as one, to bound the work.
constexpr std::size_t kMostChanges = 64;
// The slack of a chroma: a least one, and shares of the noise and of the chroma's local slope.
constexpr float kLeastColorSlack = 7;
constexpr float kColorOverNoise = 1;
constexpr float kColorOverSlope = 0.7F;

int extent_of(const Blemish& blemish) {
  return blemish.length() * Residue::kCellSide;
}

std::vector<Blemish> changes_in(const Residue& residue, float least, int reach = kMarkReach) {
  const float limit =
      std::min(kSureChange,
               least + kChangeOverNoise * residue.noise + kChangeOverRetoning * residue.retoning +
                   kChangeOverBlurGap * std::max(0.0F, residue.blur_gap - kResizingGap));
  std::vector<Blemish> cells;
  std::ranges::copy_if(residue.cells, std::back_inserter(cells),
                       [&](const Blemish& cell) { return cell.mass > limit; });
  return join_touching(cells, reach);
}

bool is_line(const Blemish& change) {
  return change.length() >= kLineShape * change.thickness();
}

/// Where a caption may lie whose letters are as light as what is behind them.
std::vector<Blemish> faint_lines_in(const Residue& residue) {
  std::vector<Blemish> lines = changes_in(residue, kLeastChange, kLineReach);
  std::erase_if(lines, [](const Blemish& change) { return !is_line(change); });
  for (Blemish& line : lines) {
    const int length = line.right - line.left;
    line.left -= length;
    line.right += length;
  }
  return lines;
}

/// Whether the changes were laid on one picture, and are not something that moved.
bool are_watermarks(const std::vector<Blemish>& changes, const Closeup::Layer& layer) {
  const Blemish all = std::accumulate(changes.begin(), changes.end(), Blemish{});
  const Blemish& longest = *std::ranges::max_element(changes, {}, extent_of);
  const auto side = static_cast<float>(std::max(layer.width, layer.height));
  if (static_cast<float>(extent_of(longest)) < kShortestMark * side) {
    return false;
  }
  if (all.evenness() < (is_line(longest) ? kEvenLine : kEvenMark) &&
      std::abs(all.side()) < kOneSidedMark) {
    return false;
  }

  // A mark must not excuse what moved elsewhere.
  return std::ranges::all_of(changes, [&](const Blemish& change) {
    const bool is_in_line = change.top < longest.bottom && change.bottom > longest.top;
    const bool is_alike =
        change.excess * std::copysign(1.0F, all.excess) > kEvenLine * change.deviation ||
        change.side() * std::copysign(1.0F, all.side()) > kOneSidedMark;
    return is_in_line || is_alike || change.mass < kSureChange;
  });
}

/// The colours of the places that both pictures show.
struct Colors {
  std::vector<ColorPair> within_changes;
  std::vector<ColorPair> elsewhere;
};

Colors colors_of(const Overlay& overlay, const Residue& residue,
                 const std::vector<Blemish>& changes) {
  const Closeup& still = overlay.still();
  const Closeup& moved = overlay.moved();
  const Closeup::Layer& layer = still.greys()[still.color_level()];
  const Pixel size{layer.width, layer.height};
  const auto greys = overlay.cut(layer, moved.greys()[moved.color_level()], {}, size);
  const auto blues = overlay.cut(still.blue(), moved.blue(), {}, size);
  const auto reds = overlay.cut(still.red(), moved.red(), {}, size);
  const auto chroma = [&](int which, int x, int y) {
    return Point{blues[which].row(y)[x] - kNeutral, reds[which].row(y)[x] - kNeutral};
  };

  const Affine to_cell = Affine::scaling(Point{1, 1} * (1.0F / Residue::kCellSide)) *
                         residue.layer->to_pixels * layer.to_pixels.inverse();
  const auto is_near_change = [&](Point cell) {
    return std::ranges::any_of(changes, [&](const Blemish& change) {
      const Point low = as_point({change.left - kMarkReach, change.top - kMarkReach});
      const Point high = as_point({change.right + kMarkReach, change.bottom + kMarkReach});
      return cell.x > low.x && cell.x < high.x && cell.y > low.y && cell.y < high.y;
    });
  };

  constexpr int kStep = 3;
  Colors colors;
  for (int y = kStep; y + kStep < size.y; y += kStep) {
    for (int x = kStep; x + kStep < size.x; x += kStep) {
      if (!overlay.is_shared(layer, {x, y})) {
        continue;
      }
      // JPEG keeps colour at half the size, so it bleeds over edges.
      const auto slope = [&](int which) {
        return (chroma(which, x + 2, y) - chroma(which, x - 2, y)).length() +
               (chroma(which, x, y + 2) - chroma(which, x, y - 2)).length();
      };
      const bool is_changed = is_near_change(to_cell(as_point({x, y})));
      (is_changed ? colors.within_changes : colors.elsewhere)
          .push_back({{chroma(0, x, y), chroma(1, x, y)},
                      {greys[0].row(y)[x], greys[1].row(y)[x]},
                      kLeastColorSlack + kColorOverNoise * residue.noise +
                          kColorOverSlope * std::max(slope(0), slope(1)) / 2});
    }
  }
  return colors;
}

/// Whether the changes are a patch of a new colour that hides what was there. A subject that moved
/// takes away as much colour as it brings, and one that was recoloured keeps its detail.
bool is_sticker(const Blemish& all, std::span<const ColorPair> pairs) {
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
         all.slopes.both < kKeptDetail * std::sqrt(all.slopes.wide * all.slopes.close);
}

}  // namespace
}  // namespace sig::copies

namespace sig {

Findings look_closer(const Closeup& example, const Closeup& other, const Doubt& doubt) {
  using namespace copies;
  const Overlay overlay(example, other, doubt);
  const Residue residue = residue_of(overlay);
  Findings findings{.trace = residue.trace};

  std::vector<Blemish> changes = changes_in(residue, kLeastChange);
  const auto sum = [&] { return std::accumulate(changes.begin(), changes.end(), Blemish{}); };
  // A caption may make a photograph seem a document, so it is the other picture that counts.
  const bool has_still_more = !changes.empty() && sum().side() > 0;
  if (!changes.empty() && is_document(has_still_more ? overlay.moved() : overlay.still())) {
    return findings;
  }

  changes = changes_in(residue, kLeastPhotoChange);
  std::erase_if(changes, [](const Blemish& change) { return change.is_only_contrast(); });
  std::vector<Blemish> covered = faint_lines_in(residue);
  covered.insert(covered.end(), changes.begin(), changes.end());
  if (covered.size() > kMostChanges) {
    covered = {std::accumulate(covered.begin(), covered.end(), Blemish{})};
  }
  const Colors colors = colors_of(overlay, residue, covered);
  using enum Doubt::Question;
  if (doubt.question == kDetail && !changes.empty() && are_watermarks(changes, *residue.layer)) {
    findings.marked = has_still_more == overlay.is_first_still() ? -1 : 1;
  } else if (doubt.question != kColors && !changes.empty() &&
             !is_sticker(sum(), colors.within_changes)) {
    return findings;
  }

  findings.is_same = !compare_colors(colors.elsewhere, doubt.is_plain).is_partial;
  return findings;
}

}  // namespace sig
