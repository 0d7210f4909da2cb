#include "client/desktop/window/layout.hpp"

#include "tests/unit/catch.hpp"

using akin::window::Layout;

namespace {

/// Three columns:   0        1 2 3        6 7
///                           4 5
Layout three_sections(int width = 400) {
  const std::vector<std::size_t> sizes = {1, 5, 2};
  return {
      sizes, width, {.least_tile_width = 100, .tile_height = 90, .heading_height = 30, .gap = 10}};
}

}  // namespace

TEST_CASE("tiles fill the width, and each section starts a row") {
  const Layout layout = three_sections();
  CHECK(layout.left_of(2) + layout.tile_width() == 390);
  CHECK(layout.height() == 3 * 30 + 4 * 100);
  CHECK(layout.lines()[layout.line_of(5)].top == 2 * 30 + 2 * 100);
  CHECK(layout.lines_between(135, 261) == std::pair<std::size_t, std::size_t>(2, 5));
  CHECK(three_sections(0).lines().size() == 3 + 8);
}

TEST_CASE("the arrow keys keep to a column, step over headings and stop at the ends") {
  const Layout layout = three_sections();
  CHECK(layout.item_below(0, 1) == 1);
  CHECK(layout.item_below(3, 1) == 5);
  CHECK(layout.item_below(5, 1) == 7);
  CHECK(layout.item_below(2, 99) == 7);
  CHECK(layout.item_below(6, -1) == 4);
  CHECK(layout.item_below(7, -99) == 0);
}
