#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace akin::window {

/// Where the headings and tiles of a gallery go. Items are numbered through all sections.
class Layout {
 public:
  struct Metrics {
    int least_tile_width = 1;
    int tile_height = 1;
    int heading_height = 1;
    /// Between tiles, and around them all.
    int gap = 0;
  };

  /// A section's heading where `items` is 0, or else a row of its tiles.
  struct Line {
    int top = 0;
    std::size_t section = 0;
    std::size_t first_item = 0;
    std::size_t items = 0;
  };

  Layout() = default;
  /// Every section has an item.
  Layout(std::span<const std::size_t> section_sizes, int width, const Metrics& metrics);

  int height() const { return height_; }
  int tile_width() const { return tile_width_; }
  int left_of(std::size_t column) const;
  const std::vector<Line>& lines() const { return lines_; }

  /// The lines that reach between two heights: the first, and one past the last.
  std::pair<std::size_t, std::size_t> lines_between(int top, int bottom) const;

  std::size_t line_of(std::size_t item) const;

  /// The item so many rows below, or above, in the same column or as near as that row allows.
  std::size_t item_below(std::size_t item, int rows) const;

 private:
  std::vector<Line> lines_;
  int gap_ = 0;
  int tile_width_ = 0;
  int height_ = 0;
};

}  // namespace akin::window
