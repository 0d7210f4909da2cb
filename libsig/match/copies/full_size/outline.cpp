#include "libsig/match/copies/full_size/outline.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libsig/image/warp.hpp"

namespace sig::copies {
namespace {

// Registered pictures are blurred, so that an edge is this many pixels wide.
constexpr int kEdgeWidth = 3;
// A change begins where the difference steps by this share of its greatest value,
constexpr float kBeginning = 0.15F;
// from less than this share of that step.
constexpr float kOutsideGap = 0.35F;
// A picture has an edge there if its own step is this share of that one, and this many times any
// just outside.
constexpr float kOwnShare = 0.4F;
constexpr float kOverTexture = 2.5F;
// Large things in large pictures have soft edges. They are shrunk towards this thickness in pixels,
// as far as twice the size of the colours.
constexpr float kThickest = 48;

struct Color {
  float grey = 0;
  Point chroma;

  Color operator-(const Color& other) const { return {grey - other.grey, chroma - other.chroma}; }
  float length() const { return std::sqrt(grey * grey + chroma.dot(chroma)); }
};

/// A pixel of the example and of the other picture, with their tones matched.
struct Place {
  std::array<Color, 2> colors;
  bool is_shared = false;

  Color difference() const { return colors[0] - colors[1]; }
};

/// A part of a layer, row by row.
std::vector<Place> places_in(const Pyramid::Layer& layer, Pixel corner, Pixel size,
                             const Registration& registration, const Regressors& tones) {
  const Pyramid& fixed = registration.fixed();
  const Affine to_color = fixed.blue().to_pixels * layer.to_frame;
  const auto whole = [](Point at) { return Pixel{static_cast<int>(at.x), static_cast<int>(at.y)}; };
  const Point rim = as_point({Registration::kRim, Registration::kRim});
  const Pixel from = whole(to_color(as_point(corner)) - rim);
  const Pixel span = whole(to_color(as_point(corner) + as_point(size)) + rim - as_point(from));
  const Affine to_cut = Affine::scaling({1, 1}, as_point(from) * -1) * to_color *
                        Affine::scaling({1, 1}, as_point(corner));
  const auto enlarged = [&](const Pyramid::Layer& own, const Pyramid::Layer& partner) {
    std::array<FloatPlane, 2> planes =
        registration.cut(own, partner, from, span, std::min(1.0F, to_color.xx));
    for (FloatPlane& plane : planes) {
      plane = warp(plane, to_cut, size.x, size.y, {INFINITY, INFINITY});
    }
    return planes;
  };
  const auto greys = registration.cut(layer, registration.partner_of(layer), corner, size);
  const auto blues = enlarged(fixed.blue(), registration.moving().blue());
  const auto reds = enlarged(fixed.red(), registration.moving().red());

  std::vector<Place> places;
  places.reserve(static_cast<std::size_t>(size.x) * size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const float toning = tone_gap(tones, (greys[0][y][x] + greys[1][y][x]) / 2);
      const Color own{greys[0][y][x], {blues[0][y][x], reds[0][y][x]}};
      const Color its{greys[1][y][x] + toning, {blues[1][y][x], reds[1][y][x]}};
      places.push_back({registration.is_first_fixed() ? std::array{own, its} : std::array{its, own},
                        registration.is_shared(layer, {corner.x + x, corner.y + y})});
    }
  }
  return places;
}

/// A row or a column of places, read from one end.
struct Ray {
  const Place* start = nullptr;
  int stride = 0;
  int length = 0;

  const Place& operator[](int at) const { return start[at * stride]; }

  /// Of one picture, and of the difference, across an edge that begins at a place.
  float step(int which, int at) const {
    return ((*this)[at + kEdgeWidth].colors[which] - (*this)[at].colors[which]).length();
  }
  float gap(int at) const {
    const Place& inner = (*this)[at + kEdgeWidth];
    const Place& outer = (*this)[at];
    return inner.is_shared && outer.is_shared ? (inner.difference() - outer.difference()).length()
                                              : 0;
  }

  /// Adds the place where the difference first steps by more than `limit`.
  void add_crossing(float limit, Outline& outline) const {
    const int last = length - kEdgeWidth - 1;
    int at = 2 * kEdgeWidth;
    while (at < last && (gap(at) <= limit || gap(at + 1) > gap(at))) {
      ++at;
    }
    if (at == last || (*this)[at - 2].difference().length() > kOutsideGap * gap(at)) {
      return;
    }

    ++outline.length;
    for (const int which : {0, 1}) {
      const float texture =
          std::max(step(which, at - kEdgeWidth), step(which, at - 2 * kEdgeWidth));
      outline.edges[which] +=
          static_cast<int>(step(which, at) > std::max(kOwnShare * gap(at), kOverTexture * texture));
    }
  }
};

}  // namespace

Outline outline_of(const Mismatch& change, const Registration& registration,
                   const Residual& residual) {
  const Pyramid& fixed = registration.fixed();
  const Pyramid::Layer* layer = residual.layer;
  int cell = Residual::kCellSide;
  while (cell > 1 && cell * change.thickness() > kThickest &&
         layer + 1 < &fixed.greys()[fixed.color_level()]) {
    cell /= 2;
    ++layer;
  }

  constexpr int kSurround = 16;
  const Pixel corner{change.left * cell - kSurround, change.top * cell - kSurround};
  const Pixel size{(change.right - change.left) * cell + 2 * kSurround,
                   (change.bottom - change.top) * cell + 2 * kSurround};
  const std::vector<Place> places = places_in(*layer, corner, size, registration, residual.overall);

  float limit = residual.limit(0);
  for (const Place& place : places) {
    limit = std::max(limit, place.is_shared ? kBeginning * place.difference().length() : 0);
  }

  Outline outline;
  const auto cast = [&](int x, int y, int stride, int length) {
    Ray{&places[y * size.x + x], stride, length - kSurround / 2}.add_crossing(limit, outline);
  };
  for (int y = kSurround; y < size.y - kSurround; ++y) {
    cast(0, y, 1, size.x);
    cast(size.x - 1, y, -1, size.x);
  }
  for (int x = kSurround; x < size.x - kSurround; ++x) {
    cast(x, 0, size.x, size.y);
    cast(x, size.y - 1, -size.x, size.y);
  }
  return outline;
}

}  // namespace sig::copies
