#pragma once

#include <cairo.h>

#include <memory>
#include <string>
#include <vector>

#include "client/desktop/window/review/prefetcher.hpp"

namespace akin::window {

/// A file as a pane shows it.
struct PaneView {
  const Match* file = nullptr;
  /// From the file's pixels to the screen's, counted from the pane's corner.
  cairo_matrix_t to_pane{};
  int pane_width = 0;
  int pane_height = 0;
};

/// Draws files at any zoom, from pixels that the daemon sends. Identical files share them.
class Renditions {
 public:
  explicit Renditions(std::function<void()> on_arrival);

  /// Has what these views lack fetched, in this order.
  void request(const std::vector<PaneView>& views);

  struct State {
    /// Whether it has all the detail that the zoom can show. If not, it has less or nothing.
    bool is_sharp = false;
    /// Why it never will.
    std::string problem;
  };

  /// `canvas` counts the screen's pixels.
  State draw(cairo_t* canvas, const PaneView& view);

  void clear() { parts_.clear(); }

 private:
  /// A region of a picture at one size.
  struct Part {
    std::string content;
    /// The longer side that was asked for.
    std::uint32_t side = 0;
    Region region;
    std::uint32_t scaled_width = 0;
    std::uint32_t scaled_height = 0;
    std::shared_ptr<cairo_surface_t> surface;
  };

  static Prefetcher<Part>::Fetch fetch_for(const PaneView& view);
  static void paint(cairo_t* canvas, const PaneView& view, const Part& part);
  /// What there is of the file in sight, each finer than the one before. The first is the one that
  /// suits the zoom best among those that fill the pane, if any does.
  std::vector<const Part*> layers_of(const PaneView& view, bool& is_sharp);

  Prefetcher<Part> parts_;
};

}  // namespace akin::window
