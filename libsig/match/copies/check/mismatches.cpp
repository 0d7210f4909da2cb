#include "libsig/match/copies/check/mismatches.hpp"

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
// The evenness or side() by which a mismatch is something added to one picture.
constexpr float kVeryEven = 0.94F;
constexpr float kEven = 0.75F;
constexpr float kSomewhatEven = 0.4F;
constexpr float kOneSided = 0.6F;
// The tiles that a sticker or a logo may cover.
constexpr float kLargestSticker = 45;

bool is_thin(const Mismatch& mismatch) {
  return mismatch.thickness() <= kThickestStrip;
}

bool is_strip(const Mismatch& mismatch) {
  return is_thin(mismatch) && mismatch.length() >= mismatch.thickness() * 2 + kStripExcess;
}

bool is_added(const Mismatch& mismatch) {
  const bool is_stark = mismatch.deviation > kStarkDeviation * mismatch.pixels;
  return mismatch.evenness() > (is_stark || is_strip(mismatch) ? kEven : kVeryEven) ||
         std::abs(mismatch.side()) > (mismatch.evenness() > kSomewhatEven ? kOneSided : 1);
}

}  // namespace

Mismatch Mismatch::operator+(const Mismatch& other) const {
  return {std::min(left, other.left),     std::min(top, other.top), std::max(right, other.right),
          std::max(bottom, other.bottom), mass + other.mass,        pixels + other.pixels,
          gradients + other.gradients,    excess + other.excess,    deviation + other.deviation};
}

std::vector<Mismatch> join_touching(std::span<const Mismatch> tiles, int reach) {
  const Mismatch all = std::accumulate(tiles.begin(), tiles.end(), Mismatch{});
  const int stride = all.right + 2 * reach;
  std::vector<const Mismatch*> grid(stride * (all.bottom + 2 * reach));
  const auto slot = [&](int x, int y) -> auto& {
    return grid[(y + reach) * stride + x + reach];
  };
  for (const Mismatch& tile : tiles) {
    slot(tile.left, tile.top) = &tile;
  }

  std::vector<Mismatch> joined;
  std::vector<const Mismatch*> open;
  const auto take = [&](int x, int y) {
    if (const Mismatch* tile = std::exchange(slot(x, y), nullptr)) {
      open.push_back(tile);
    }
  };
  for (const Mismatch& seed : tiles) {
    take(seed.left, seed.top);
    if (!open.empty()) {
      joined.emplace_back();
    }
    while (!open.empty()) {
      const Mismatch& tile = *open.back();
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

std::vector<Mismatch> find_mismatches(const Tiles& tiles, const Misfits& misfits, float limit,
                                      bool on_paper) {
  std::vector<Mismatch> unfit;
  for (int at = 0; at < static_cast<int>(tiles.size()); ++at) {
    const int x = at % kTilesASide;
    const int y = at / kTilesASide;
    if (const Tile& tile = tiles[at]; misfits[at] > limit) {
      unfit.push_back({x, y, x + 1, y + 1, misfits[at], tile.pixels, tile.gradients(), tile.excess,
                       tile.deviation});
    }
  }

  const float faint = std::max(kFaintDeviation * limit, on_paper ? 0 : kUnseenDeviation);
  std::vector<Mismatch> mismatches = join_touching(unfit, 1);
  std::erase_if(mismatches, [&](const Mismatch& mismatch) {
    return !(mismatch.mass > kSpeckMass * limit && mismatch.deviation > faint * mismatch.pixels &&
             !mismatch.is_only_contrast());
  });
  return mismatches;
}

bool is_one_patch(std::span<const Mismatch> mismatches) {
  return mismatches.size() == 1 && mismatches[0].pixels < kLargestSticker * kTileSide * kTileSide;
}

bool are_marks(std::span<const Mismatch> mismatches, bool on_paper) {
  const Mismatch all = std::accumulate(mismatches.begin(), mismatches.end(), Mismatch{});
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
  if (std::ranges::all_of(mismatches, is_thin) && std::ranges::any_of(mismatches, is_strip)) {
    return all.deviation > kBoldDeviation * all.pixels;
  }
  if (mismatches.size() == 1) {
    return is_added(all) && is_one_patch(mismatches);
  }

  // A subject that moved far leaves two mismatches, each of which looks like a sticker.
  const float side = all.side() < 0 ? -1 : 1;
  return std::ranges::all_of(mismatches,
                             [&](const Mismatch& one) { return side * one.side() > kOneSided; });
}

}  // namespace sig::copies
