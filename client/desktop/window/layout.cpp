#include "client/desktop/window/layout.hpp"

#include <algorithm>

namespace akin::window {

Layout::Layout(std::span<const std::size_t> section_sizes, int width, const Metrics& metrics)
    : gap_(metrics.gap) {
  const int columns = std::max(1, (width - gap_) / (metrics.least_tile_width + gap_));
  tile_width_ = std::max(metrics.least_tile_width, (width - gap_) / columns - gap_);

  std::size_t card = 0;
  for (std::size_t section = 0; section < section_sizes.size(); ++section) {
    lines_.push_back({.top = height_, .section = section, .first_card = card, .cards = 0});
    height_ += metrics.heading_height;

    for (const std::size_t end = card + section_sizes[section]; card < end;) {
      const std::size_t cards = std::min<std::size_t>(columns, end - card);
      lines_.push_back({.top = height_, .section = section, .first_card = card, .cards = cards});
      height_ += metrics.tile_height + gap_;
      card += cards;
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

std::size_t Layout::line_of(std::size_t card) const {
  return std::ranges::upper_bound(lines_, card, {}, &Line::first_card) - lines_.begin() - 1;
}

std::size_t Layout::card_below(std::size_t card, int rows) const {
  std::size_t line = line_of(card);
  const std::size_t column = card - lines_[line].first_card;

  for (; rows > 0 && line + 1 < lines_.size(); --rows) {
    line = line_of(lines_[line].first_card + lines_[line].cards);
  }
  for (; rows < 0 && lines_[line].first_card > 0; ++rows) {
    line = line_of(lines_[line].first_card - 1);
  }
  return lines_[line].first_card + std::min(column, lines_[line].cards - 1);
}

}  // namespace akin::window
