#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "client/desktop/window/review/renditions.hpp"
#include "client/desktop/window/review/viewport.hpp"

namespace akin::window {

using Pair = std::array<Match, 2>;

/// Two files, large: beside each other, one over the other, or as their difference. They zoom and
/// pan in step.
class Stage {
 public:
  enum class Mode : std::uint8_t { kSideBySide, kFlick, kDifference };

  struct Listeners {
    /// A click on file 0 or 1.
    std::function<void(std::size_t)> on_click;
    /// The zoom or the mode has changed.
    std::function<void()> on_change;
  };

  explicit Stage(Listeners listeners);

  GtkWidget* widget() const { return root_; }

  /// `front` is the file that flicking shows. The `upcoming` pairs are fetched once this one is.
  /// Unless it `fits` them anew, it keeps the zoom and the place.
  void show(Pair files, std::size_t front, std::vector<Pair> upcoming, bool fits);
  /// Drops what was fetched, and what failed.
  void forget();

  Mode mode() const { return mode_; }
  void set_mode(Mode mode);

  const Viewport& viewport() const { return viewport_; }
  void fit();
  /// About the middle of the pane, unless a point of it is given in GTK's units.
  void magnify(double magnification, std::optional<Point> fixed = {});
  /// By a share of the pane.
  void pan(Point share);

 private:
  struct Pane {
    GtkWidget* area = nullptr;
    GtkWidget* badge = nullptr;
    GtkWidget* root = nullptr;
  };

  using Placements = Prefetcher<std::optional<Placement>>;

  // stage.cpp
  Pane make_pane(std::size_t pane);
  /// Fetches what is lacking, and draws.
  void update();
  void align();
  bool shows_aligned() const { return mode_ != Mode::kSideBySide || !viewport_.is_fitted(); }
  PaneView view_of(const Match& file, const cairo_matrix_t& to_pane) const;
  PaneView view_of(std::size_t file) const;
  void draw(std::size_t pane, cairo_t* canvas);
  std::string draw_file(cairo_t* canvas, std::size_t file);
  std::string draw_difference(cairo_t* canvas);

  // stage_input.cpp
  void listen(GtkWidget* area, std::size_t pane);

  Listeners listeners_;
  GtkWidget* root_;
  std::array<Pane, 2> panes_;
  Mode mode_ = Mode::kSideBySide;
  Viewport viewport_;
  /// Of a pane, in the screen's pixels.
  int width_ = 0;
  int height_ = 0;

  std::optional<Pair> files_;
  std::size_t front_ = 0;
  std::vector<Pair> upcoming_;
  /// Whether the daemon has been heard on where the second lies in the first, and could tell.
  std::optional<bool> is_placed_;

  /// In GTK's units: where the pointer is, and how far the drag has come.
  Point pointer_;
  Point dragged_;
  double pinch_start_ = 1;

  Renditions renditions_;
  Placements placements_;
};

}  // namespace akin::window
