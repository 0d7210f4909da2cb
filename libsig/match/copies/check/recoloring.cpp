#include "libsig/match/copies/check/recoloring.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/image/least_squares.hpp"

namespace sig::copies {
namespace {

// Clipping and curves move a strong colour by up to this share of it, beyond what the fit knows.
constexpr float kColorLeeway = 0.3F;
// Strays are parts that changed when they are this share of the places, and more than specks.
constexpr float kStrayShare = 0.004F;
// An everyday filter turns hues by less than this many radians, and tints by fewer levels.
constexpr float kMildTurn = 0.3F;
constexpr float kMildTint = 32;
// A filter has no tint below this many levels, and no hues below this share of the saturation.
constexpr float kNoTint = 4;
constexpr float kFaded = 0.2F;
// A stronger one must have changed this share of a photograph by so many levels.
constexpr float kOverallShare = 0.6F;
constexpr float kSeenChange = 3;
// The mean change, in levels beyond the slack, that is worth a word.
constexpr float kVisibleChange = 1.5F;
// The hue of sepia, the most of it that toning gives, and how far it strays for each level.
constexpr Point kSepia{-0.87F, 0.49F};
constexpr float kMostSepia = 42;
constexpr float kSepiaSpread = 0.4F;
// The fit reads about this many places.
constexpr std::size_t kFitted = 2000;

/// Scales and turns every chroma, and adds a tint. Both depend on the grey level.
struct ColorFilter {
  static constexpr std::size_t kUnknowns = 7;
  using Terms = std::array<Point, kUnknowns>;

  /// What each unknown adds. A tint's terms are small, so that damping prefers the others.
  static Terms terms_of(Point chroma, float grey) {
    constexpr float kUnit = 4;
    const float light = grey / 255;
    return {chroma,
            Point{-chroma.y, chroma.x},
            chroma * (light - 0.5F),
            Point{kUnit * light, 0},
            Point{0, kUnit * light},
            Point{kUnit * (1 - light), 0},
            Point{0, kUnit * (1 - light)}};
  }

  Point operator()(Point chroma, float grey) const {
    const Terms terms = terms_of(chroma, grey);
    for (std::size_t at = 0; at < kUnknowns; ++at) {
      chroma = chroma + terms[at] * amounts[at];
    }
    return chroma;
  }

  float tint() const { return std::max((*this)({}, 64).length(), (*this)({}, 255).length()); }
  bool keeps_hues() const {
    return std::abs(std::atan2(amounts[1], 1 + amounts[0])) < kMildTurn &&
           std::abs(amounts[2]) < 2 * (1 + amounts[0] + kFaded);
  }

  bool is_mild() const { return keeps_hues() && tint() < kMildTint; }
  /// A turn and a tint together can hold one colour still while they change another.
  bool is_simple() const {
    return keeps_hues() || tint() < kNoTint || std::hypot(1 + amounts[0], amounts[1]) < kFaded;
  }

  std::array<float, kUnknowns> amounts{};
};

/// How many times its allowance the filter misses a place by, from picture `from` to the other.
float miss_of(const ColorFilter& filter, const ColorPair& pair, int from) {
  const Point expected = filter(pair.chroma[from], pair.grey[from]);
  const Point found = pair.chroma[1 - from];
  return (found - expected).length() /
         (pair.slack + kColorLeeway * std::max(found.length(), expected.length()));
}

ColorFilter fit_filter(std::span<const ColorPair> pairs, int from) {
  constexpr std::size_t kCount = ColorFilter::kUnknowns;
  constexpr float kDamping = 0.2F;
  const std::size_t step = pairs.size() / kFitted + 1;
  const std::size_t fitted = pairs.size() / step + 1;
  ColorFilter filter;
  for (const float strictness : {0.0F, 1.0F}) {
    NormalEquations<kCount> equations;
    for (std::size_t at = 0; at < pairs.size(); at += step) {
      const ColorPair& pair = pairs[at];
      const float miss = strictness * miss_of(filter, pair, from);
      const auto terms = ColorFilter::terms_of(pair.chroma[from], pair.grey[from]);
      for (std::size_t i = 0; i < kCount; ++i) {
        const Point weighted = terms[i] * (1 / (1 + miss * miss));
        equations.target[i] += weighted.dot(pair.chroma[1 - from] - pair.chroma[from]);
        for (std::size_t j = 0; j < kCount; ++j) {
          equations.normal[i][j] += weighted.dot(terms[j]);
        }
      }
    }
    filter.amounts = equations.solve(kDamping * static_cast<float>(fitted));
  }
  return filter;
}

std::vector<Pixel> strays_of(const ColorFilter& filter, std::span<const ColorPair> pairs,
                             int from) {
  std::vector<Pixel> places;
  for (const ColorPair& pair : pairs) {
    if (miss_of(filter, pair, from) > 1) {
      places.push_back(pair.place);
    }
  }
  return places;
}

float share_of(std::span<const ColorPair> pairs, const auto& holds) {
  return static_cast<float>(std::ranges::count_if(pairs, holds)) / static_cast<float>(pairs.size());
}

bool is_toned(std::span<const ColorPair> pairs, int which) {
  return share_of(pairs, [&](const ColorPair& pair) {
           const Point chroma = pair.chroma[which];
           const float sepia = std::clamp(chroma.dot(kSepia), 0.0F, kMostSepia);
           return (chroma - kSepia * sepia).length() > 4 + kSepiaSpread * sepia;
         }) < kStrayShare;
}

}  // namespace

Recoloring compare_colors(std::span<const ColorPair> pairs, bool plain) {
  const auto excess = [](const ColorPair& pair) {
    return std::max(0.0F, (pair.chroma[1] - pair.chroma[0]).length() - pair.slack);
  };
  float change = 0;
  for (const ColorPair& pair : pairs) {
    change += excess(pair);
  }
  if (change == 0) {
    return {};
  }

  change /= static_cast<float>(pairs.size());
  Recoloring recoloring{.is_visible = change > kVisibleChange, .change = change};
  const std::array toned{is_toned(pairs, 0), is_toned(pairs, 1)};
  if (toned[0] || toned[1]) {
    recoloring.richness = recoloring.is_visible ? int{toned[0]} - int{toned[1]} : 0;
    return recoloring;
  }

  // Faint colours, heavily compressed, fit any filter: so none at all is tried first.
  recoloring.strays = strays_of({}, pairs, 0);
  for (int from = 0; from < 2 && !recoloring.strays.empty(); ++from) {
    const ColorFilter filter = fit_filter(pairs, from);
    const auto changes = [&](const ColorPair& pair) {
      return (filter(pair.chroma[from], pair.grey[from]) - pair.chroma[from]).length() >
             kSeenChange;
    };
    if (filter.is_mild() ||
        (!plain && filter.is_simple() && share_of(pairs, changes) > kOverallShare)) {
      std::vector<Pixel> strays = strays_of(filter, pairs, from);
      if (strays.size() < recoloring.strays.size()) {
        recoloring.strays = std::move(strays);
      }
    }
  }
  recoloring.is_partial = static_cast<float>(recoloring.strays.size()) >=
                          kStrayShare * static_cast<float>(pairs.size());
  return recoloring;
}

}  // namespace sig::copies
