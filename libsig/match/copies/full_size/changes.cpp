#include "libsig/match/copies/full_size/changes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sig::copies {
namespace {

// The limit on a change grows by this many times the noise.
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
// And for a word or two, whose shape is in halves.
constexpr float kEvenWord = 0.8F;
constexpr int kWordShape = 5;
// The words of a line are at most this many cells apart.
constexpr int kLineReach = 6;

int extent_of(const Mismatch& mismatch) {
  return mismatch.length() * Residual::kCellSide;
}

bool is_line(const Mismatch& change) {
  return change.length() >= kLineShape * change.thickness();
}

}  // namespace

std::vector<Mismatch> changes_in(const Residual& residual, float least, int reach) {
  const float limit =
      std::min(kSureChange,
               least + kChangeOverNoise * residual.noise + kChangeOverRetoning * residual.retoning +
                   kChangeOverBlurGap * std::max(0.0F, residual.blur_gap - kResizingGap));
  std::vector<Mismatch> cells;
  std::ranges::copy_if(residual.cells, std::back_inserter(cells),
                       [&](const Mismatch& cell) { return cell.mass > limit; });
  return join_touching(cells, reach);
}

std::vector<Mismatch> faint_lines_in(const Residual& residual, float least) {
  std::vector<Mismatch> lines = changes_in(residual, least, kLineReach);
  std::erase_if(lines, [](const Mismatch& change) { return !is_line(change); });
  for (Mismatch& line : lines) {
    const int length = line.right - line.left;
    line.left -= length;
    line.right += length;
  }
  return lines;
}

bool are_watermarks(const std::vector<Mismatch>& changes, const Residual& residual, float least) {
  const Mismatch all = std::accumulate(changes.begin(), changes.end(), Mismatch{});
  const Mismatch longest = std::ranges::max(changes_in(residual, least, kLineReach), {}, extent_of);
  const auto side = static_cast<float>(std::max(residual.layer->width(), residual.layer->height()));
  if (static_cast<float>(extent_of(longest)) < kShortestMark * side) {
    return false;
  }
  const float even = is_line(longest)                                           ? kEvenLine
                     : 2 * longest.length() >= kWordShape * longest.thickness() ? kEvenWord
                                                                                : kEvenMark;
  if (all.evenness() < even && std::abs(all.side()) < kOneSidedMark) {
    return false;
  }

  // A mark must not excuse what moved elsewhere.
  return std::ranges::all_of(changes, [&](const Mismatch& change) {
    const bool is_in_line = change.top < longest.bottom && change.bottom > longest.top;
    const bool is_alike =
        change.excess * std::copysign(1.0F, all.excess) > kEvenLine * change.deviation ||
        change.side() * std::copysign(1.0F, all.side()) > kOneSidedMark;
    return is_in_line || is_alike || change.mass < kSureChange;
  });
}

}  // namespace sig::copies
