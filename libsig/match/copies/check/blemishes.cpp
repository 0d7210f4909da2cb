#include "libsig/match/copies/check/blemishes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sig::copies {
namespace {

// Resampling and compression leave specks up to this mass, and differences up to this many levels,
// each times the limit on a tile's misfit.
constexpr float kSpeckMass = 8;
constexpr float kFaintDeviation = 11;
// In a photograph, nothing fainter than this is a subject.
constexpr float kUnseenDeviation = 3;
// A line of a caption, in tiles: its length exceeds twice its thickness by the second.
constexpr int kThickestStrip = 4;
constexpr int kStripExcess = 3;
// The mean difference, in grey levels, of lettering, of lettering that is no small print, and
// of a sticker.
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

bool is_thin(const Blemish& blemish) {
  return blemish.thickness() <= kThickestStrip;
}

bool is_strip(const Blemish& blemish) {
  return is_thin(blemish) && blemish.length() >= blemish.thickness() * 2 + kStripExcess;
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

std::vector<Blemish> join_touching(std::span<const Blemish> tiles, int reach) {
  const Blemish all = std::accumulate(tiles.begin(), tiles.end(), Blemish{});
  const int stride = all.right + 2 * reach;
  std::vector<const Blemish*> grid(stride * (all.bottom + 2 * reach));
  const auto slot = [&](int x, int y) -> auto& {
    return grid[(y + reach) * stride + x + reach];
  };
  for (const Blemish& tile : tiles) {
    slot(tile.left, tile.top) = &tile;
  }

  std::vector<Blemish> joined;
  std::vector<const Blemish*> open;
  const auto take = [&](int x, int y) {
    if (const Blemish* tile = std::exchange(slot(x, y), nullptr)) {
      open.push_back(tile);
    }
  };
  for (const Blemish& seed : tiles) {
    take(seed.left, seed.top);
    if (!open.empty()) {
      joined.emplace_back();
    }
    while (!open.empty()) {
      const Blemish& tile = *open.back();
      open.pop_back();
      joined.back() = joined.back() + tile;
      for (int y = tile.top - reach; y <= tile.top + reach; ++y) {
        for (int x = tile.left - reach; x <= tile.left + reach; ++x) {
          take(x, y);
        }
      }
    }
  }
  return joined;
}

std::vector<Blemish> find_blemishes(const Tiles& tiles, const Misfits& misfits, float limit,
                                    bool on_paper) {
  std::vector<Blemish> unfit;
  for (int at = 0; at < static_cast<int>(tiles.size()); ++at) {
    const int x = at % kTilesASide;
    const int y = at / kTilesASide;
    if (const Tile& tile = tiles[at]; misfits[at] > limit) {
      unfit.push_back({x, y, x + 1, y + 1, misfits[at], tile.pixels, tile.slopes(), tile.excess,
                       tile.deviation});
    }
  }

  const float faint = std::max(kFaintDeviation * limit, on_paper ? 0 : kUnseenDeviation);
  std::vector<Blemish> blemishes = join_touching(unfit, 1);
  std::erase_if(blemishes, [&](const Blemish& blemish) {
    return !(blemish.mass > kSpeckMass * limit && blemish.deviation > faint * blemish.pixels &&
             !blemish.is_only_contrast());
  });
  return blemishes;
}

bool is_one_patch(std::span<const Blemish> blemishes) {
  return blemishes.size() == 1 && blemishes[0].pixels < kLargestSticker * kTileSide * kTileSide;
}

bool are_marks(std::span<const Blemish> blemishes, bool on_paper) {
  const Blemish all = std::accumulate(blemishes.begin(), blemishes.end(), Blemish{});
  if (on_paper) {
    // There, a few more words make another document.
    const float least = is_strip(all) ? kPaperDeviation : kStarkDeviation;
    return is_thin(all) && all.length() > kThickestStrip && is_added(all) &&
           all.deviation > least * all.pixels;
  }
  if (is_thin(all) && all.evenness() > (all.length() >= 2 * all.thickness() ? kEven : kVeryEven)) {
    return true;
  }
  // Outlined letters and banners both lighten and darken, but no subject has their shape.
  if (std::ranges::all_of(blemishes, is_thin) && std::ranges::any_of(blemishes, is_strip)) {
    return all.deviation > kBoldDeviation * all.pixels;
  }
  if (blemishes.size() == 1) {
    return is_added(all) && is_one_patch(blemishes);
  }

  // A subject that moved far leaves two blemishes, each of which looks like a sticker.
  const float side = all.side() < 0 ? -1 : 1;
  return std::ranges::all_of(blemishes,
                             [&](const Blemish& one) { return side * one.side() > kOneSided; });
}

}  // namespace sig::copies
