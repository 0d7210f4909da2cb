#include "client/desktop/window/gallery.hpp"

#include <algorithm>

namespace akin::window {
namespace {

constexpr int kLeastTileWidth = 176;
constexpr int kTileGap = 8;
constexpr std::uint32_t kTileThumbnailSide = 256;

GtkWidget* make_heading(const Section& section) {
  GtkWidget* heading = box(GTK_ORIENTATION_HORIZONTAL, 10,
                           {line_label(section.heading, PANGO_ELLIPSIZE_MIDDLE, {"name"}),
                            line_label(section.remark, PANGO_ELLIPSIZE_NONE, {"dim-label"})});
  return styled(heading, {"section"});
}

}  // namespace

Gallery::Gallery(Thumbnails& thumbnails, Listeners listeners)
    : thumbnails_(thumbnails),
      listeners_(std::move(listeners)),
      scroller_(styled(gtk_scrolled_window_new(), {"view"})),
      canvas_(GTK_WIDGET(
          g_object_new(GTK_TYPE_FIXED, "accessible-role", GTK_ACCESSIBLE_ROLE_GRID, nullptr))),
      scroll_(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller_))) {
  auto* scroller = GTK_SCROLLED_WINDOW(scroller_);
  GtkWidget* viewport = gtk_viewport_new(nullptr, nullptr);
  gtk_viewport_set_scroll_to_focus(GTK_VIEWPORT(viewport), FALSE);
  gtk_viewport_set_child(GTK_VIEWPORT(viewport), styled(canvas_, {"gallery"}));
  gtk_scrolled_window_set_child(scroller, viewport);
  gtk_scrolled_window_set_policy(scroller, GTK_POLICY_EXTERNAL, GTK_POLICY_AUTOMATIC);
  gtk_widget_set_size_request(scroller_, kLeastTileWidth + 2 * kTileGap, -1);
  gtk_widget_set_vexpand(scroller_, TRUE);
  gtk_widget_set_focusable(scroller_, FALSE);
  gtk_widget_set_focusable(canvas_, TRUE);

  // Sizes change in the middle of GTK's layout, when no widget may be added.
  const auto on_resize = [this] {
    on_main_thread([this] {
      gtk_widget_get_width(scroller_) == laid_out_width_ ? show_visible_lines() : lay_out();
    });
  };
  connect(gtk_scrolled_window_get_hadjustment(scroller), "changed", on_resize);
  connect(scroll_, "changed", on_resize);
  connect(scroll_, "value-changed", on_resize);
  listen();
}

void Gallery::set_sections(std::vector<Section> sections, bool from_the_top) {
  std::set<Path> selected;
  Path at_cursor;
  // The first item is selected for want of a choice, and that must not follow a file downwards.
  if (!from_the_top && cursor_ && selection_ != std::set<std::size_t>{0}) {
    const std::vector<Path> paths = selected_paths();
    selected.insert(paths.begin(), paths.end());
    at_cursor = items_[*cursor_].file.path;
  }

  items_.clear();
  section_sizes_.clear();
  for (Section& section : sections) {
    section_sizes_.push_back(section.items.size());
    std::ranges::move(std::exchange(section.items, {}), std::back_inserter(items_));
  }
  sections_ = std::move(sections);

  selection_.clear();
  anchor_ = 0;
  for (std::size_t item = 0; item < items_.size(); ++item) {
    if (selected.contains(items_[item].file.path)) {
      selection_.insert(item);
    }
    anchor_ = items_[item].file.path == at_cursor ? item : anchor_;
  }
  cursor_ = items_.empty() ? std::nullopt : std::optional(anchor_);
  if (cursor_ && selection_.empty()) {
    selection_.insert(*cursor_);
  }

  if (from_the_top) {
    gtk_adjustment_set_value(scroll_, 0);
  }
  lay_out();
  listeners_.on_selection();
}

std::vector<Path> Gallery::selected_paths() const {
  std::vector<Path> paths;
  paths.reserve(selection_.size());
  for (const std::size_t item : selection_) {
    paths.push_back(items_[item].file.path);
  }
  return paths;
}

void Gallery::refresh() {
  for (auto& [index, line] : shown_) {
    std::size_t item = layout_.lines()[index].first_item;
    for (Tile& tile : line.tiles) {
      tile.update(selection_.contains(item), cursor_ == item);
      if (cursor_ == item++) {
        gtk_accessible_update_relation(
            GTK_ACCESSIBLE(canvas_), GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT, tile.widget(), -1);
      }
    }
  }
}

/// Heights follow the theme's font.
void Gallery::measure() {
  const auto height_of = [this](GtkWidget* sample) {
    int height = 0;
    gtk_fixed_put(GTK_FIXED(canvas_), sample, 0, 0);
    gtk_widget_measure(sample, GTK_ORIENTATION_VERTICAL, -1, &height, nullptr, nullptr, nullptr);
    gtk_fixed_remove(GTK_FIXED(canvas_), sample);
    return height;
  };
  metrics_ = {.least_tile_width = kLeastTileWidth,
              .tile_height = height_of(Tile({}).widget()),
              .heading_height = height_of(make_heading({})),
              .gap = kTileGap};
}

void Gallery::lay_out() {
  for (const auto& [index, line] : std::exchange(shown_, {})) {
    hide_line(line);
  }
  measure();
  laid_out_width_ = gtk_widget_get_width(scroller_);
  layout_ = Layout(section_sizes_, laid_out_width_, metrics_);
  gtk_widget_set_size_request(canvas_, -1, layout_.height());
  show_visible_lines();
}

void Gallery::show_visible_lines() {
  // A row more on each side is ready before it scrolls in.
  const auto top = static_cast<int>(gtk_adjustment_get_value(scroll_));
  const auto [first, end] = layout_.lines_between(
      top - metrics_.tile_height, top + gtk_widget_get_height(scroller_) + metrics_.tile_height);

  for (auto line = shown_.begin(); line != shown_.end();) {
    if (line->first >= first && line->first < end) {
      ++line;
    } else {
      hide_line(line->second);
      line = shown_.erase(line);
    }
  }

  const std::size_t kept = shown_.size();
  for (std::size_t index = first; index < end; ++index) {
    if (!shown_.contains(index)) {
      shown_[index] = show_line(layout_.lines()[index]);
    }
  }
  if (shown_.size() > kept) {
    refresh();
  }
}

Gallery::ShownLine Gallery::show_line(const Layout::Line& line) {
  ShownLine shown;
  if (line.items == 0) {
    shown.heading = make_heading(sections_[line.section]);
    gtk_widget_set_size_request(shown.heading, std::max(laid_out_width_ - 2 * kTileGap, 0), -1);
    gtk_fixed_put(GTK_FIXED(canvas_), shown.heading, kTileGap, line.top);
  }

  for (std::size_t column = 0; column < line.items; ++column) {
    const Item& item = items_[line.first_item + column];
    const Tile& tile = shown.tiles.emplace_back(item);
    gtk_widget_set_size_request(tile.widget(), layout_.tile_width(), metrics_.tile_height);
    gtk_fixed_put(GTK_FIXED(canvas_), tile.widget(), layout_.left_of(column), line.top);
    thumbnails_.show(tile.picture(), item.file, kTileThumbnailSide);
  }
  return shown;
}

void Gallery::hide_line(const ShownLine& line) {
  // The relation does not keep its tile alive.
  gtk_accessible_reset_relation(GTK_ACCESSIBLE(canvas_), GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT);
  if (line.heading != nullptr) {
    gtk_fixed_remove(GTK_FIXED(canvas_), line.heading);
  }
  for (const Tile& tile : line.tiles) {
    gtk_fixed_remove(GTK_FIXED(canvas_), tile.widget());
  }
}

void Gallery::scroll_to(std::size_t item) {
  const std::size_t index = layout_.line_of(item);
  const Layout::Line& line = layout_.lines()[index];
  const Layout::Line& above = layout_.lines()[index - 1];
  gtk_adjustment_clamp_page(scroll_, above.items == 0 ? above.top : line.top - kTileGap,
                            line.top + metrics_.tile_height + kTileGap);
}

}  // namespace akin::window
