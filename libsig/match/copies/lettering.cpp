#include "libsig/match/copies/lettering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace sig::copies {
namespace {

// A square holds a few letters.
constexpr int kSquaresAlong = 40;
constexpr int kLeastSquare = 12;
// In grey levels: the span of a square that is not blank, and of one with ink. Its ground
// lies at one end of that, within so small a part.
constexpr int kBlankSpan = 32;
constexpr int kInkSpan = 64;
constexpr int kGroundsASpan = 8;
// Ink leaves this share of a square to the ground, which is on both sides of a stroke: an average
// line across the square climbs or falls by this many times its span.
constexpr float kLeastGround = 0.5F;
constexpr float kLeastCrossings = 1.3F;
// A document has a lettered square for at most so many of other kinds that are not blank.
constexpr int kMostOthers = 3;

enum class Square : std::uint8_t { kBlank, kLettered, kOther };

Square kind_of(const Closeup::Layer& layer, Pixel corner, int side) {
  std::array<int, 256> counts{};
  int travel = 0;
  for (int y = corner.y; y < corner.y + side; ++y) {
    const std::uint8_t* row = &layer.values[y * layer.width + corner.x];
    for (int x = 0; x < side; ++x) {
      ++counts[row[x]];
      travel += std::abs(row[x + 1] - row[x]) + std::abs(row[x + layer.width] - row[x]);
    }
  }

  const auto is_used = [](int count) { return count > 0; };
  const auto darkest = std::ranges::find_if(counts, is_used);
  const auto lightest = std::find_if(counts.rbegin(), counts.rend(), is_used).base();
  const auto span = static_cast<int>(lightest - darkest);
  if (span < kInkSpan) {
    return span < kBlankSpan ? Square::kBlank : Square::kOther;
  }
  const int ground = std::max(std::accumulate(darkest, darkest + span / kGroundsASpan, 0),
                              std::accumulate(lightest - span / kGroundsASpan, lightest, 0));
  const bool is_lettered = static_cast<float>(ground) > kLeastGround * side * side &&
                           static_cast<float>(travel) > kLeastCrossings * side * span;
  return is_lettered ? Square::kLettered : Square::kOther;
}

}  // namespace

bool is_document(const Closeup& closeup) {
  const Closeup::Layer& layer = closeup.greys().front();
  const int side = std::max(
      kLeastSquare, static_cast<int>(std::sqrt(layer.width * layer.height)) / kSquaresAlong);
  int lettered = 0;
  int others = 0;
  for (int top = 0; top + side < layer.height; top += side) {
    for (int left = 0; left + side < layer.width; left += side) {
      const Square kind = kind_of(layer, {left, top}, side);
      lettered += static_cast<int>(kind == Square::kLettered);
      others += static_cast<int>(kind == Square::kOther);
    }
  }
  return kMostOthers * lettered >= others;
}

}  // namespace sig::copies
