#include "libsig/match/copies/full_size/lettering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace sig::copies {
namespace {

// A square holds a few letters.
constexpr int kSquaresAlong = 40;
constexpr int kLeastSquare = 12;
// In grey levels: the span of a square that is not blank, and of one with ink. Its background takes
// a seventh of that, near one end; ringing may lie beyond it.
constexpr int kBlankSpan = 32;
constexpr int kInkSpan = 64;
constexpr int kBackgroundsASpan = 7;
// Of so many parts of a square, a clean edge takes less than one.
constexpr int kEdgeParts = 8;
// Ink leaves this share of a square to the background, which is on both sides of a stroke: an
// average line across the square climbs or falls by this many times its span.
constexpr float kLeastBackground = 0.5F;
constexpr float kLeastCrossings = 1.3F;
// A document has a lettered square for at most so many of other kinds that are not blank.
constexpr float kMostOthers = 1.5F;
// Text is sought this many squares to each side of a box. Its background keeps to a few levels over
// a share of that, as no photograph does.
constexpr int kTextReach = 3;
constexpr int kMostOthersInText = 3;
constexpr int kBackgroundLevels = 10;
constexpr float kTextBackground = 0.65F;
// As a share of the picture's height.
constexpr float kTallestLine = 0.07F;

enum class Square : std::uint8_t { kBlank, kLettered, kOther };

/// The levels of a square, side by side so that the loops over them are long.
class SquareLevels {
 public:
  SquareLevels(const Pyramid::Layer& layer, Pixel corner, int side) : levels_(side * side) {
    for (int y = 0; y < side; ++y) {
      std::copy_n(layer[corner.y + y] + corner.x, side, &levels_[y * side]);
    }
  }

  std::array<int, 2> range() const {
    std::uint8_t darkest = UINT8_MAX;
    std::uint8_t lightest = 0;
    for (const std::uint8_t level : levels_) {
      darkest = std::min(darkest, level);
      lightest = std::max(lightest, level);
    }
    return {darkest, lightest};
  }

  /// How many are from `first` up to `end`, which are under 256 apart.
  int count_between(int first, int end) const {
    const auto width = static_cast<std::uint8_t>(end - first);
    std::uint16_t count = 0;
    for (const std::uint8_t level : levels_) {
      count += static_cast<std::uint8_t>(level - first) < width ? 1 : 0;
    }
    return count;
  }

  int distance_to(const SquareLevels& other) const {
    int sum = 0;
    for (std::size_t at = 0; at < levels_.size(); ++at) {
      sum += std::abs(levels_[at] - other.levels_[at]);
    }
    return sum;
  }

 private:
  std::vector<std::uint8_t> levels_;
};

Square kind_of(const Pyramid::Layer& layer, Pixel corner, int side) {
  const SquareLevels levels(layer, corner, side);
  const auto [darkest, lightest] = levels.range();
  const int end = lightest + 1;
  const int span = end - darkest;
  if (span < kBlankSpan) {
    return Square::kBlank;
  }
  if (span < kInkSpan) {
    // The edge of a panel or a bubble has two levels and little between.
    const int between = levels.count_between(darkest + span / 4, end - span / 4);
    return kEdgeParts * between < side * side ? Square::kBlank : Square::kOther;
  }

  const int travel = levels.distance_to({layer, {corner.x + 1, corner.y}, side}) +
                     levels.distance_to({layer, {corner.x, corner.y + 1}, side});
  if (static_cast<float>(travel) <= kLeastCrossings * side * span) {
    return Square::kOther;
  }
  const int width = span / kBackgroundsASpan;
  for (int inset = 0; inset <= width; inset += 3) {
    for (const int first : {end - inset - width, darkest + inset}) {
      if (static_cast<float>(levels.count_between(first, first + width)) >
          kLeastBackground * side * side) {
        return Square::kLettered;
      }
    }
  }
  return Square::kOther;
}

int square_side(const Pyramid::Layer& layer) {
  return std::max(kLeastSquare, static_cast<int>(std::sqrt(layer.extent())) / kSquaresAlong);
}

struct SquareCounts {
  int lettered = 0;
  int others = 0;
};

/// Of each `step`th square from `begin` up to `end`, staggered as on a chessboard.
SquareCounts count_squares(const Pyramid::Layer& layer, Pixel begin, Pixel end, int step) {
  const int side = square_side(layer);
  SquareCounts counts;
  for (int top = std::max(begin.y, 0); top + side < std::min(end.y, layer.height()); top += side) {
    for (int left = std::max(begin.x, 0) + top / side % step * side;
         left + side < std::min(end.x, layer.width()); left += step * side) {
      const Square kind = kind_of(layer, {left, top}, side);
      counts.lettered += static_cast<int>(kind == Square::kLettered);
      counts.others += static_cast<int>(kind == Square::kOther);
    }
  }
  return counts;
}

bool has_one_background(const Pyramid::Layer& layer, Pixel begin, Pixel end) {
  std::array<int, 256> counts{};
  for (int y = begin.y; y < end.y; ++y) {
    for (int x = begin.x; x < end.x; ++x) {
      ++counts[layer[y][x]];
    }
  }
  int most = 0;
  for (auto* first = counts.begin(); first + kBackgroundLevels <= counts.end(); ++first) {
    most = std::max(most, std::accumulate(first, first + kBackgroundLevels, 0));
  }
  return static_cast<float>(most) > kTextBackground * (end.x - begin.x) * (end.y - begin.y);
}

}  // namespace

bool is_document(const Pyramid& pyramid) {
  const Pyramid::Layer& layer = pyramid.greys().front();
  const auto [lettered, others] = count_squares(layer, {}, {layer.width(), layer.height()}, 2);
  return kMostOthers * static_cast<float>(lettered) >= static_cast<float>(others);
}

bool is_lettered(const Pyramid& pyramid, Point corner, Point opposite) {
  const Pyramid::Layer& layer = pyramid.greys().front();
  const Point a = layer.to_pixels(corner);
  const Point b = layer.to_pixels(opposite);
  const int side = square_side(layer);
  const Pixel begin{std::max(static_cast<int>(std::min(a.x, b.x)) - kTextReach * side, 0),
                    std::max(static_cast<int>(std::min(a.y, b.y)) - side / 4, 0)};
  const Pixel end{std::min(static_cast<int>(std::max(a.x, b.x)) + kTextReach * side, layer.width()),
                  std::min(static_cast<int>(std::max(a.y, b.y)) + side / 2, layer.height())};
  const auto [lettered, others] = count_squares(layer, begin, end, 1);
  // The outline of a thing on white passes for a little text, and a caption may cross it.
  const bool is_tall = std::abs(a.y - b.y) > kTallestLine * static_cast<float>(layer.height());
  return lettered > (is_tall ? 2 * others : 0) && kMostOthersInText * lettered >= others &&
         has_one_background(layer, begin, end);
}

}  // namespace sig::copies
