#include "libsig/features/shape.hpp"

#include <algorithm>
#include <cmath>

#include "libsig/image/geometry.hpp"

namespace sig {
namespace {

/// Keeps ratios finite when all points lie on one line.
constexpr float kTiny = 1e-6F;

/// The outer edges of the three inner rings, in root mean square distances.
constexpr std::array kRingEdges{0.5F, 0.9F, 1.3F};

/// Symmetry and straightness are judged on cells of a grid this fine.
constexpr int kShapeGrid = 8;

/// The product of two directions as complex numbers, which adds their angles.
Point rotated(Point a, Point b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

struct WeightedPoint {
  /// From -1 to 1.
  Point place;
  /// Of unit length.
  Point across;
  /// All points' weights add up to 1.
  float weight = 0;
};

std::vector<WeightedPoint> weigh(const Contours& contours) {
  const float step = 2.0F / contours.side;
  std::vector<WeightedPoint> points(contours.points.size());
  float total = 0;
  std::ranges::transform(contours.points, points.begin(), [&](const ContourPoint& point) {
    const float squared = point.across_x * point.across_x + point.across_y * point.across_y;
    const float inverse = 1 / std::sqrt(squared);
    total += squared;
    return WeightedPoint{{(point.x + 0.5F) * step - 1, (point.y + 0.5F) * step - 1},
                         {point.across_x * inverse, point.across_y * inverse},
                         squared};
  });
  for (WeightedPoint& point : points) {
    point.weight *= 1 / total;
  }
  return points;
}

void measure_spread(std::span<const WeightedPoint> points, Size full_size, Shape& shape) {
  Point center;
  for (const WeightedPoint& point : points) {
    center += point.place * point.weight;
  }
  float xx = kTiny;
  float yy = kTiny;
  float xy = 0;
  float xxy = 0;
  for (const WeightedPoint& point : points) {
    const float x = point.place.x - center.x;
    const float y = point.place.y - center.y;
    xx += point.weight * x * x;
    yy += point.weight * y * y;
    xy += point.weight * x * y;
    xxy += point.weight * x * x * y;
  }
  shape.center_x = center.x;
  shape.center_y = center.y;
  shape.spread_x = std::sqrt(xx);
  shape.spread_y = std::sqrt(yy);
  shape.slant = xy / (shape.spread_x * shape.spread_y);
  shape.taper = xxy / (xx * shape.spread_y);

  const float aspect = std::max<float>(full_size.width, 1) / std::max<float>(full_size.height, 1);
  const float wide = xx * aspect;
  const float tall = yy / aspect;
  shape.elongation = Point{wide - tall, 2 * xy}.length() / (wide + tall);
}

void measure_around_center(std::span<const WeightedPoint> points, Shape& shape) {
  const float per_spread = 1 / Point{shape.spread_x, shape.spread_y}.length();
  std::array<Point, 3> lobes{};
  for (const WeightedPoint& point : points) {
    const Point offset = point.place - Point{shape.center_x, shape.center_y};
    const float distance = offset.length() + kTiny;
    const Point outward = offset * (1 / distance);
    const float radius = distance * per_spread;

    int ring = 0;
    for (const float edge : kRingEdges) {
      ring += radius > edge ? 1 : 0;
    }
    shape.rings[ring] += point.weight;
    const float facing = outward.dot(point.across);
    shape.circling += point.weight * facing * facing;

    Point turned = outward;
    for (Point& lobe : lobes) {
      turned = rotated(turned, outward);
      lobe += turned * (point.weight * radius * radius);
    }
  }
  std::ranges::transform(lobes, shape.lobes.begin(), &Point::length);
}

void measure_directions(std::span<const WeightedPoint> points, Shape& shape) {
  Point doubled_sum;
  Point quadrupled_sum;
  Point previous;
  for (const WeightedPoint& point : points) {
    // Doubling the angle makes the two sides of a line agree.
    const Point doubled = rotated(point.across, point.across);
    doubled_sum += doubled * point.weight;
    quadrupled_sum += rotated(doubled, doubled) * point.weight;
    shape.smoothness += point.weight * std::abs(doubled.dot(previous));
    previous = doubled;

    const int slanted = std::abs(doubled.y) > std::abs(doubled.x) ? 1 : 0;
    const std::array signs{doubled.x < 0, doubled.y < 0};
    shape.directions[slanted + 2 * signs[slanted]] += point.weight;
  }
  shape.parallel = doubled_sum.length();
  shape.square = quadrupled_sum.length();
}

void measure_layout(std::span<const WeightedPoint> points, Shape& shape) {
  std::array<std::array<float, kShapeGrid>, kShapeGrid> weights{};
  std::array<std::array<Point, kShapeGrid>, kShapeGrid> directions{};
  const auto cell = [](float place, int cells) {
    return static_cast<int>((place + 1) / 2 * cells);
  };
  for (const WeightedPoint& point : points) {
    shape.regions[3 * cell(point.place.y, 3) + cell(point.place.x, 3)] += point.weight;
    const int x = cell(point.place.x, kShapeGrid);
    const int y = cell(point.place.y, kShapeGrid);
    weights[y][x] += point.weight;
    directions[y][x] += rotated(point.across, point.across) * point.weight;
  }
  for (int y = 0; y < kShapeGrid; ++y) {
    for (int x = 0; x < kShapeGrid; ++x) {
      shape.straightness += directions[y][x].length();
      shape.mirror_symmetry += std::min(weights[y][x], weights[y][kShapeGrid - 1 - x]);
      shape.flip_symmetry += std::min(weights[y][x], weights[kShapeGrid - 1 - y][x]);
    }
  }
}

}  // namespace

Shape measure_shape(const Contours& contours, Size full_size) {
  Shape shape;
  if (contours.points.empty()) {
    return shape;
  }
  shape.total_length = contours.points.size();
  shape.longest = std::ranges::max(contours.lengths);
  shape.mean_length = shape.total_length / contours.lengths.size();

  const std::vector<WeightedPoint> points = weigh(contours);
  measure_spread(points, full_size, shape);
  measure_around_center(points, shape);
  measure_directions(points, shape);
  measure_layout(points, shape);
  return shape;
}

}  // namespace sig
