#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace sig {

struct Point {
  float x = 0;
  float y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float factor) const { return {x * factor, y * factor}; }
  void operator+=(Point other) { *this = *this + other; }
  float dot(Point other) const { return x * other.x + y * other.y; }
  float cross(Point other) const { return x * other.y - y * other.x; }
  float length() const { return std::sqrt(dot(*this)); }
};

struct Pixel {
  int x = 0;
  int y = 0;
};

inline Point as_point(Pixel pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

/// Takes (x, y) to (xx x + xy y + dx, yx x + yy y + dy).
struct Affine {
  float xx = 1;
  float xy = 0;
  float dx = 0;
  float yx = 0;
  float yy = 1;
  float dy = 0;

  static Affine scaling(Point factors, Point shift = {}) {
    return {factors.x, 0, shift.x, 0, factors.y, shift.y};
  }

  Point operator()(Point p) const { return {xx * p.x + xy * p.y + dx, yx * p.x + yy * p.y + dy}; }

  /// First `inner`, then this.
  Affine operator*(const Affine& inner) const {
    const Point shift = (*this)({inner.dx, inner.dy});
    return {xx * inner.xx + xy * inner.yx, xx * inner.xy + xy * inner.yy, shift.x,
            yx * inner.xx + yy * inner.yx, yx * inner.xy + yy * inner.yy, shift.y};
  }

  float determinant() const { return xx * yy - xy * yx; }

  /// By how much it stretches a step across, and a step down.
  Point zoom() const { return {Point{xx, yx}.length(), Point{xy, yy}.length()}; }

  Affine inverse() const {
    const float scale = 1 / determinant();
    const Affine linear{yy * scale, -xy * scale, 0, -yx * scale, xx * scale, 0};
    return linear * scaling({1, 1}, {-dx, -dy});
  }
};

/// From the unit frame, where a picture spans -0.5 to 0.5 each way, to its pixels.
inline Affine to_pixels(int width, int height) {
  const Point size{static_cast<float>(width), static_cast<float>(height)};
  return Affine::scaling(size, (size - Point{1, 1}) * 0.5F);
}

/// How far a map moves the corner of the unit frame that it moves most.
inline float displacement(const Affine& map) {
  const auto moved = [&](Point corner) { return (map(corner) - corner).length(); };
  return std::max(
      {moved({-0.5F, -0.5F}), moved({0.5F, -0.5F}), moved({-0.5F, 0.5F}), moved({0.5F, 0.5F})});
}

/// One of the eight ways to mirror and turn a picture: the flips named, and then the transposition.
using Orientation = std::uint8_t;
inline constexpr Orientation kFlipX = 1;
inline constexpr Orientation kFlipY = 2;
inline constexpr Orientation kTranspose = 4;
inline constexpr Orientation kOrientations = 8;

/// First `inner`, then `outer`.
constexpr Orientation compose(Orientation outer, Orientation inner) {
  if ((inner & kTranspose) != 0) {
    outer = (outer & kTranspose) | (outer & kFlipX) << 1 | (outer & kFlipY) >> 1;
  }
  return (outer ^ inner) % kOrientations;
}

constexpr Orientation inverse(Orientation orientation) {
  return compose(orientation, compose(orientation, orientation));
}

inline Affine as_affine(Orientation orientation) {
  const float x = (orientation & kFlipX) != 0 ? -1 : 1;
  const float y = (orientation & kFlipY) != 0 ? -1 : 1;
  return (orientation & kTranspose) != 0 ? Affine{0, y, 0, x, 0, 0} : Affine{x, 0, 0, 0, y, 0};
}

inline Orientation nearest_orientation(const Affine& map) {
  const bool crosswise = std::abs(map.yx) > std::abs(map.xx);
  return (crosswise ? kTranspose : 0) | ((crosswise ? map.yx : map.xx) < 0 ? kFlipX : 0) |
         ((crosswise ? map.xy : map.yy) < 0 ? kFlipY : 0);
}

}  // namespace sig
