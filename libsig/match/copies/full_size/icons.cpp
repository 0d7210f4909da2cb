#include "libsig/match/copies/full_size/icons.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "libsig/match/copies/check/quantile.hpp"

namespace sig::copies {
namespace {

// Up to this many pixels a side, anything is an icon. A larger one has a plain background, is no
// JPEG file, and all its edges, at its full contrast, are at most so many times as long as it is.
constexpr int kIconSide = 64;
constexpr float kMostEdges = 12;
// Resampling may put equal pictures apart by a few levels, a multiple of their encodings' noise,
// and a share of the nearest edge,
constexpr float kResamplingSlack = 3;
constexpr float kSlackOverCoding = 6;
constexpr float kSlackOverEdge = 0.4F;
// but nowhere by more than this many times what is usual at their edges.
constexpr float kWorstOverUsual = 16;

bool agree(const Registration& registration, const Pyramid::Layer& layer,
           const Pyramid::Layer& partner, float slack, bool is_resampled) {
  constexpr int kNearby = 2;
  const auto [first, second] =
      registration.cut(layer, partner, {-kNearby, -kNearby},
                       {layer.width() + 2 * kNearby, layer.height() + 2 * kNearby});

  std::vector<float> shares{0};
  float needed = 0;
  for (int y = kNearby; y + kNearby < first.height(); ++y) {
    for (int x = kNearby; x + kNearby < first.width(); ++x) {
      const auto [low, high] =
          std::minmax({first[y][x], first[y][x - kNearby], first[y][x + kNearby],
                       first[y - kNearby][x], first[y + kNearby][x]});
      const float gap = std::abs(first[y][x] - second[y][x]);
      const float allowance = slack + kSlackOverEdge * (high - low);
      needed = std::max(needed, (gap - (is_resampled ? 1 : 0)) / allowance);
      if (high - low > kResamplingSlack) {
        shares.push_back(gap / allowance);
      }
    }
  }
  const float usual = is_resampled ? quantile(std::move(shares), 0.75F) : 0;
  return needed <= std::min(1.0F, kWorstOverUsual * usual);
}

}  // namespace

bool is_icon(const Pyramid& pyramid, bool has_background) {
  const Pyramid::Layer& layer = pyramid.greys().front();
  const int side = std::max(layer.width(), layer.height());
  if (side <= kIconSide || !has_background || pyramid.is_inexact()) {
    return side <= kIconSide;
  }

  std::int64_t travel = 0;
  for (int y = 1; y < layer.height(); ++y) {
    const std::uint8_t* row = layer[y];
    const std::uint8_t* above = layer[y - 1];
    int along = 0;
    for (int x = 1, width = layer.width(); x < width; ++x) {
      along += std::abs(row[x] - row[x - 1]) + std::abs(row[x] - above[x]);
    }
    if (static_cast<float>(travel += along) > kMostEdges * UINT8_MAX * side) {
      return false;
    }
  }
  const auto [darkest, lightest] = std::ranges::minmax(layer.samples());
  return static_cast<float>(travel) <= kMostEdges * (lightest - darkest) * side;
}

bool agree_as_they_stand(const Registration& registration) {
  const Pyramid& fixed = registration.fixed();
  const Pyramid& moving = registration.moving();
  const Pyramid::Layer& grey = fixed.greys()[0];
  const float coding = std::max(fixed.coding_noise(), moving.coding_noise());
  const float slack = kResamplingSlack + kSlackOverCoding * coding;
  // Lossy formats resample the colours.
  const bool is_resampled = grey.extent() != moving.greys()[0].extent() || coding > 1;
  return agree(registration, grey, registration.partner_of(grey), slack, is_resampled) &&
         agree(registration, fixed.blue(), moving.blue(), slack, is_resampled) &&
         agree(registration, fixed.red(), moving.red(), slack, is_resampled);
}

}  // namespace sig::copies
