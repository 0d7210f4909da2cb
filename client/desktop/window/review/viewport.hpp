#pragma once

#include <array>
#include <optional>

#include "client/desktop/window/review/matrix.hpp"

namespace akin::window {

/// Which part of two pictures a pane shows, and how large. The scene is counted in the pixels of
/// the first, and a pane in those of the screen.
class Viewport {
 public:
  /// Without a placement, they are laid edge to edge. Keeps the zoom, and the place in the scene.
  void set_files(const File& first, const File& second, const std::optional<Placement>& placement);
  void set_pane(int width, int height);

  bool is_fitted() const { return !zoom_; }
  /// 1 where a pixel of the finer file is one of the screen.
  double magnification() const;
  /// Whether the second has to be mirrored or turned to lie on the first.
  bool reorients_second() const;

  void fit() { zoom_.reset(); }
  /// Keeps the scene still under a point of the pane. Less than fills the pane comes to fit().
  void magnify(double magnification, Point fixed);
  void pan(Point by);
  Point pane_centre() const { return pane_.centre(); }

  /// From the pixels of file 0 or 1 to the pane, such that both lie on each other.
  cairo_matrix_t aligned(std::size_t file) const;
  /// The same in the middle of the pane, but pixel for pixel where that is nearly so: resampling
  /// would make one frame of a burst look softer than the other.
  cairo_matrix_t crisp(std::size_t file) const;
  /// Any file by itself, whole and as it is.
  cairo_matrix_t fitted(const File& file) const;

 private:
  /// The screen's pixels for one of the scene, when all of `box` shows.
  double fitting_zoom(const Box& box) const;
  double actual_zoom() const;
  cairo_matrix_t to_pane(double zoom, Point centre) const;
  void keep_in_scene();

  Box pane_{0, 0, 1, 1};
  Box first_{0, 0, 1, 1};
  Box scene_{0, 0, 1, 1};
  cairo_matrix_t second_to_scene_ = scaling(1, 1);
  /// Nothing while the scene is fitted.
  std::optional<double> zoom_;
  Point centre_;
};

}  // namespace akin::window
