#include "libsig/match/copies/blemishes.hpp"

#include <algorithm>
#include <numeric>

namespace sig::copies {
namespace {

// Resampling and compression leave specks up to this mass, and differences up to this many levels,
// each times the limit on a tile's misfit.
constexpr float kSpeckMass = 8;
constexpr float kFaintDeviation = 11;
// In a photograph, nothing fainter than this is a subject.
constexpr float kUnseenDeviation = 3;
// A side() past one means the same detail in both pictures, and only fainter in one.
constexpr float kOnlyContrast = 1.3F;
// A line of a caption, in tiles: its length exceeds twice its thickness by the second.
constexpr int kThickestStrip = 4;
constexpr int kStripExcess = 3;
// The mean difference, in grey levels, of lettering, of lettering that is no small print, and of a
// sticker.
constexpr float kBoldDeviation = 6;
constexpr float kPaperDeviation = 9;
constexpr float kStarkDeviation = 25;
// The evenness or side() by which a blemish is something added to one picture.
constexpr float kVeryEven = 0.94F;
constexpr float kEven = 0.75F;
constexpr float kSomewhatEven = 0.4F;
constexpr float kOneSided = 0.6F;
// The tiles that a sticker or a logo may cover.
constexpr float kLargestSticker = 45;

int length_of(const Blemish& blemish) {
  return std::max(blemish.right - blemish.left, blemish.bottom - blemish.top);
}

int thickness_of(const Blemish& blemish) {
  return std::min(blemish.right - blemish.left, blemish.bottom - blemish.top);
}

bool is_thin(const Blemish& blemish) {
  return thickness_of(blemish) <= kThickestStrip;
}

bool is_strip(const Blemish& blemish) {
  return is_thin(blemish) && length_of(blemish) >= thickness_of(blemish) * 2 + kStripExcess;
}

bool is_added(const Blemish& blemish) {
  const bool is_stark = blemish.deviation > kStarkDeviation * blemish.pixels;
  return blemish.evenness() > (is_stark || is_strip(blemish) ? kEven : kVeryEven) ||
         std::abs(blemish.side()) > (blemish.evenness() > kSomewhatEven ? kOneSided : 1);
}

}  // namespace

Blemish Blemish::operator+(const Blemish& other) const {
  return {std::min(left, other.left),     std::min(top, other.top), std::max(right, other.right),
          std::max(bottom, other.bottom), mass + other.mass,        pixels + other.pixels,
          slopes + other.slopes,          excess + other.excess,    deviation + other.deviation};
}

std::vector<Blemish> find_blemishes(const Tiles& tiles, const Misfits& misfits, float limit,
                                    bool on_paper) {
  std::bitset<std::tuple_size_v<Tiles>> taken;
  std::vector<int> open;
  const auto reach = [&](int x, int y) {
    const int at = y * kTilesASide + x;
    if (std::min(x, y) >= 0 && std::max(x, y) < kTilesASide && misfits[at] > limit && !taken[at]) {
      taken.set(at);
      open.push_back(at);
    }
  };

  const float faint = std::max(kFaintDeviation * limit, on_paper ? 0 : kUnseenDeviation);
  std::vector<Blemish> blemishes;
  for (int seed = 0; seed < static_cast<int>(tiles.size()); ++seed) {
    Blemish blemish;
    reach(seed % kTilesASide, seed / kTilesASide);
    while (!open.empty()) {
      const int at = open.back();
      open.pop_back();
      const int x = at % kTilesASide;
      const int y = at / kTilesASide;
      const Tile& tile = tiles[at];
      blemish = blemish + Blemish{x,
                                  y,
                                  x + 1,
                                  y + 1,
                                  misfits[at],
                                  tile.pixels,
                                  tile.slopes(),
                                  tile.excess,
                                  tile.deviation};
      for (int neighbour = 0; neighbour < 9; ++neighbour) {
        reach(x + neighbour % 3 - 1, y + neighbour / 3 - 1);
      }
    }
    if (blemish.mass > kSpeckMass * limit && blemish.deviation > faint * blemish.pixels &&
        std::abs(blemish.side()) < kOnlyContrast) {
      blemishes.push_back(blemish);
    }
  }
  return blemishes;
}

bool are_marks(std::span<const Blemish> blemishes, bool on_paper) {
  const Blemish all = std::accumulate(blemishes.begin(), blemishes.end(), Blemish{});
  if (on_paper) {
    // There, a few more words make another document.
    const float least = is_strip(all) ? kPaperDeviation : kStarkDeviation;
    return is_thin(all) && length_of(all) > kThickestStrip && is_added(all) &&
           all.deviation > least * all.pixels;
  }
  if (is_thin(all) &&
      all.evenness() > (length_of(all) >= 2 * thickness_of(all) ? kEven : kVeryEven)) {
    return true;
  }
  // Outlined letters and banners both lighten and darken, but no subject has their shape.
  if (std::ranges::all_of(blemishes, is_thin) && std::ranges::any_of(blemishes, is_strip)) {
    return all.deviation > kBoldDeviation * all.pixels;
  }
  if (blemishes.size() == 1) {
    return is_added(all) && all.pixels < kLargestSticker * kTileSide * kTileSide;
  }

  // A subject that moved far leaves two blemishes, each of which looks like a sticker.
  const float side = all.side() < 0 ? -1 : 1;
  return std::ranges::all_of(blemishes,
                             [&](const Blemish& one) { return side * one.side() > kOneSided; });
}

}  // namespace sig::copies
