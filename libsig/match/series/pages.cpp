#include "libsig/match/series/pages.hpp"

#include <algorithm>
#include <array>

#include "libsig/image/color.hpp"

namespace sig::series {
namespace {

// Small enough for the light to be even in each, and large enough for a line of print.
constexpr int kTilesASide = 20;
constexpr int kLeastTile = 8;
// Paper in a dim room, and under a warm lamp.
constexpr int kLeastPaperLevel = 110;
constexpr float kMostPaperChroma = 20;
// On paper, half of the pixels are within this share of the level of the palest.
constexpr float kPaperEvenness = 0.92F;
// Ink is darker than this share of the paper's level, and covers this much of a tile with print.
constexpr float kInkLevel = 0.68F;
constexpr float kLeastInk = 0.03F;
// A stroke is thinner than this share of the picture, and two pixels for its soft edges.
constexpr float kThickestStroke = 0.003F;
// The shares of the tiles that a page has of paper, and of print.
constexpr float kLeastPaper = 0.45F;
constexpr float kLeastPrint = 0.08F;

enum class Tile : std::uint8_t { kOther, kBlank, kPrint };

Tile classify(const Picture& picture, const FloatPlane& grey, Pixel begin, Pixel end) {
  std::array<int, 256> counts{};
  for (int y = begin.y; y < end.y; ++y) {
    for (int x = begin.x; x < end.x; ++x) {
      ++counts[static_cast<std::uint8_t>(grey[y][x])];
    }
  }
  const int area = (end.x - begin.x) * (end.y - begin.y);
  const auto level_below = [&](int palest) {
    int level = kWhite;
    for (int seen = counts[level]; seen < palest; seen += counts[level]) {
      --level;
    }
    return static_cast<float>(level);
  };
  const float paper = level_below(area / 2);
  const auto [blue, red] = mean_chroma(picture, begin, end, 2);
  if (paper < kLeastPaperLevel || paper < kPaperEvenness * level_below(area / 10) ||
      Point{blue - kNeutral, red - kNeutral}.length() > kMostPaperChroma) {
    return Tile::kOther;
  }

  int ink = 0;
  int strokes = 0;
  const auto is_ink = [&](int x, int y) { return grey[y][x] < kInkLevel * paper; };
  for (int y = begin.y + 1; y < end.y; ++y) {
    for (int x = begin.x + 1; x < end.x; ++x) {
      ink += is_ink(x, y) ? 1 : 0;
      strokes += is_ink(x, y) && !(is_ink(x - 1, y) && is_ink(x, y - 1)) ? 1 : 0;
    }
  }
  if (ink < kLeastInk * area) {
    return Tile::kBlank;
  }
  const float thickest = 2 + kThickestStroke * std::max(grey.width(), grey.height());
  return ink < thickest * strokes ? Tile::kPrint : Tile::kOther;
}

}  // namespace

bool is_page(const Picture& picture, const FloatPlane& grey) {
  if (std::min(grey.width(), grey.height()) < kTilesASide * kLeastTile) {
    return false;
  }
  const auto corner = [&](int x, int y) {
    return Pixel{x * grey.width() / kTilesASide, y * grey.height() / kTilesASide};
  };
  constexpr int kTiles = kTilesASide * kTilesASide;
  int paper = 0;
  int print = 0;
  for (int at = 0; at < kTiles && paper + kTiles - at >= kLeastPaper * kTiles; ++at) {
    const Pixel place{at % kTilesASide, at / kTilesASide};
    const Tile tile =
        classify(picture, grey, corner(place.x, place.y), corner(place.x + 1, place.y + 1));
    paper += tile != Tile::kOther ? 1 : 0;
    print += tile == Tile::kPrint ? 1 : 0;
  }
  return paper >= kLeastPaper * kTiles && print >= kLeastPrint * kTiles;
}

}  // namespace sig::series
