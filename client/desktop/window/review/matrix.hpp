#pragma once

#include <cairo.h>

#include <algorithm>
#include <cmath>

#include "akin/protocol.hpp"

/// Points and boxes under cairo's matrices, as values.
namespace akin::window {

struct Point {
  double x = 0;
  double y = 0;
};

inline cairo_matrix_t scaling(double across, double down, Point shift = {}) {
  return {across, 0, 0, down, shift.x, shift.y};
}

/// First `inner`, then `outer`.
inline cairo_matrix_t operator*(const cairo_matrix_t& outer, const cairo_matrix_t& inner) {
  cairo_matrix_t both;
  cairo_matrix_multiply(&both, &inner, &outer);
  return both;
}

inline Point operator*(const cairo_matrix_t& matrix, Point point) {
  cairo_matrix_transform_point(&matrix, &point.x, &point.y);
  return point;
}

inline cairo_matrix_t inverse_of(cairo_matrix_t matrix) {
  cairo_matrix_invert(&matrix);
  return matrix;
}

/// How long it makes a step, along the axis that it stretches more.
inline double zoom_of(const cairo_matrix_t& matrix) {
  return std::max(std::hypot(matrix.xx, matrix.yx), std::hypot(matrix.xy, matrix.yy));
}

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  double width() const { return std::max(right - left, 0.0); }
  double height() const { return std::max(bottom - top, 0.0); }
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }

  Box within(const Box& other) const {
    const auto across = [&](double x) { return std::clamp(x, other.left, other.right); };
    const auto down = [&](double y) { return std::clamp(y, other.top, other.bottom); };
    return {across(left), down(top), across(right), down(bottom)};
  }

  Box with(const Box& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  /// The smallest that holds its image.
  Box mapped(const cairo_matrix_t& matrix) const {
    const auto corner = [&](double x, double y) {
      const Point there = matrix * Point{x, y};
      return Box{there.x, there.y, there.x, there.y};
    };
    return corner(left, top)
        .with(corner(right, top))
        .with(corner(left, bottom))
        .with(corner(right, bottom));
  }
};

inline Box box_of(const File& file) {
  return {0, 0, 1.0 * std::max(file.width, 1U), 1.0 * std::max(file.height, 1U)};
}

}  // namespace akin::window
