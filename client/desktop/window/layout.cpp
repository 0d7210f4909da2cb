#include "client/desktop/window/layout.hpp"

#include <algorithm>

namespace akin::window {

Layout::Layout(std::span<const std::size_t> section_sizes, int width, const Metrics& metrics)
    : gap_(metrics.gap) {
  const int columns = std::max(1, (width - gap_) / (metrics.least_tile_width + gap_));
  tile_width_ = std::max(metrics.least_tile_width, (width - gap_) / columns - gap_);

  std::size_t item = 0;
  for (std::size_t section = 0; section < section_sizes.size(); ++section) {
    lines_.push_back({.top = height_, .section = section, .first_item = item, .items = 0});
    height_ += metrics.heading_height;

    for (const std::size_t end = item + section_sizes[section]; item < end;) {
      const std::size_t items = std::min<std::size_t>(columns, end - item);
      lines_.push_back({.top = height_, .section = section, .first_item = item, .items = items});
      height_ += metrics.tile_height + gap_;
      item += items;
    }
  }
}

int Layout::left_of(std::size_t column) const {
  return gap_ + static_cast<int>(column) * (tile_width_ + gap_);
}

std::pair<std::size_t, std::size_t> Layout::lines_between(int top, int bottom) const {
  const std::size_t below_top =
      std::ranges::upper_bound(lines_, top, {}, &Line::top) - lines_.begin();
  const std::size_t end = std::ranges::lower_bound(lines_, bottom, {}, &Line::top) - lines_.begin();
  return {std::max<std::size_t>(below_top, 1) - 1, end};
}

std::size_t Layout::line_of(std::size_t item) const {
  return std::ranges::upper_bound(lines_, item, {}, &Line::first_item) - lines_.begin() - 1;
}

std::size_t Layout::item_below(std::size_t item, int rows) const {
  std::size_t line = line_of(item);
  const std::size_t column = item - lines_[line].first_item;

  for (; rows > 0 && line + 1 < lines_.size(); --rows) {
    line = line_of(lines_[line].first_item + lines_[line].items);
  }
  for (; rows < 0 && lines_[line].first_item > 0; ++rows) {
    line = line_of(lines_[line].first_item - 1);
  }
  return lines_[line].first_item + std::min(column, lines_[line].items - 1);
}

}  // namespace akin::window
