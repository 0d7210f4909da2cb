#include "client/desktop/window/review/viewport.hpp"

namespace akin::window {
namespace {

/// Enough to count pixels.
constexpr double kMostMagnification = 16;
/// A hand-held camera turns by less between two frames: about two degrees.
constexpr double kNearlyWhole = 0.035;

}  // namespace

void Viewport::set_files(const File& first, const File& second,
                         const std::optional<Placement>& placement) {
  const Box box = box_of(first);
  const double growth = box.width() / first_.width();
  centre_ = {centre_.x * growth, centre_.y * box.height() / first_.height()};
  const double magnified = magnification();
  first_ = box;

  const Box other = box_of(second);
  const double scale = std::min(box.width() / other.width(), box.height() / other.height());
  second_to_scene_ = placement ? cairo_matrix_t{placement->xx, placement->yx, placement->xy,
                                                placement->yy, placement->dx, placement->dy}
                               : scaling(scale, scale,
                                         {(box.width() - scale * other.width()) / 2,
                                          (box.height() - scale * other.height()) / 2});
  scene_ = box.with(other.mapped(second_to_scene_));
  if (zoom_) {
    zoom_ = magnified * actual_zoom();
    keep_in_scene();
  }
}

void Viewport::set_pane(int width, int height) {
  pane_ = {0, 0, 1.0 * std::max(width, 1), 1.0 * std::max(height, 1)};
  keep_in_scene();
}

double Viewport::fitting_zoom(const Box& box) const {
  return std::min(pane_.width() / box.width(), pane_.height() / box.height());
}

double Viewport::actual_zoom() const {
  const double finer = 1 / zoom_of(second_to_scene_);
  return finer > 1 + kNearlyWhole ? finer : 1;
}

double Viewport::magnification() const {
  return zoom_.value_or(fitting_zoom(scene_)) / actual_zoom();
}

bool Viewport::reorients_second() const {
  const cairo_matrix_t& map = second_to_scene_;
  return map.xx <= std::abs(map.yx) || map.yy <= std::abs(map.xy);
}

void Viewport::magnify(double magnification, Point fixed) {
  const Point in_scene = inverse_of(aligned(0)) * fixed;
  // A small picture is smaller at 100% than when it is fitted.
  const double zoom = std::min(magnification, kMostMagnification) * actual_zoom();
  if (magnification < 1 && zoom <= fitting_zoom(scene_)) {
    fit();
    return;
  }

  zoom_ = zoom;
  centre_ = {in_scene.x - (fixed.x - pane_centre().x) / zoom,
             in_scene.y - (fixed.y - pane_centre().y) / zoom};
  keep_in_scene();
}

void Viewport::pan(Point by) {
  if (zoom_) {
    centre_ = {centre_.x + by.x / *zoom_, centre_.y + by.y / *zoom_};
    keep_in_scene();
  }
}

void Viewport::keep_in_scene() {
  if (zoom_) {
    const double across = std::min(pane_.width() / *zoom_, scene_.width()) / 2;
    const double down = std::min(pane_.height() / *zoom_, scene_.height()) / 2;
    centre_ = {std::max(scene_.left + across, std::min(centre_.x, scene_.right - across)),
               std::max(scene_.top + down, std::min(centre_.y, scene_.bottom - down))};
  }
}

cairo_matrix_t Viewport::to_pane(double zoom, Point centre) const {
  return scaling(zoom, zoom,
                 {std::round(pane_centre().x - zoom * centre.x),
                  std::round(pane_centre().y - zoom * centre.y)});
}

cairo_matrix_t Viewport::aligned(std::size_t file) const {
  const cairo_matrix_t scene =
      zoom_ ? to_pane(*zoom_, centre_) : to_pane(fitting_zoom(scene_), scene_.centre());
  return file == 0 ? scene : scene * second_to_scene_;
}

cairo_matrix_t Viewport::crisp(std::size_t file) const {
  const cairo_matrix_t exact = aligned(file);
  const double zoom = zoom_of(exact);
  cairo_matrix_t whole{
      std::round(exact.xx), std::round(exact.yx), std::round(exact.xy), std::round(exact.yy), 0, 0};
  if (std::max({std::abs(whole.xx - exact.xx), std::abs(whole.yx - exact.yx),
                std::abs(whole.xy - exact.xy), std::abs(whole.yy - exact.yy)}) >
          kNearlyWhole * zoom ||
      is_fitted()) {
    return exact;
  }

  const Point middle = whole * (inverse_of(exact) * pane_centre());
  whole.x0 = std::round(pane_centre().x - middle.x);
  whole.y0 = std::round(pane_centre().y - middle.y);
  return whole;
}

cairo_matrix_t Viewport::fitted(const File& file) const {
  return to_pane(fitting_zoom(box_of(file)), box_of(file).centre());
}

}  // namespace akin::window
