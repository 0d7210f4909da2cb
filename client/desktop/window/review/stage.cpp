#include "client/desktop/window/review/stage.hpp"

#include <fmt/format.h>

#include "client/desktop/window/notices.hpp"
#include "client/desktop/window/review/difference.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kPaneGap = 6;
constexpr int kLeastPaneSide = 120;
constexpr std::size_t kHeldPlacements = 64;

using OwnedSurface = std::unique_ptr<cairo_surface_t, Release<cairo_surface_destroy>>;
using OwnedCanvas = std::unique_ptr<cairo_t, Release<cairo_destroy>>;

std::string placement_key(const Pair& files) {
  return files[0].content + " " + files[1].content;
}

bool are_identical(const Pair& files) {
  return files[0].content == files[1].content;
}

std::string difference_phrase(const DifferenceCount& count, bool is_fitted) {
  const char* const where = is_fitted ? "at this size" : "in this part";
  if (count.differing == 0) {
    return fmt::format("No visible difference {}", where);
  }
  const double percent =
      100.0 * static_cast<double>(count.differing) / static_cast<double>(count.shared);
  return percent < 1 ? fmt::format("Pink marks the differences: under 1% {}", where)
                     : fmt::format("Pink marks the differences: {:.0f}% {}", percent, where);
}

}  // namespace

Stage::Stage(Listeners listeners)
    : listeners_(std::move(listeners)),
      root_(styled(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, kPaneGap), {"stage"})),
      panes_{make_pane(0), make_pane(1)},
      renditions_([this] { update(); }),
      placements_(1, kHeldPlacements, [this] { update(); }) {
  gtk_box_set_homogeneous(GTK_BOX(root_), TRUE);
  gtk_widget_set_vexpand(root_, TRUE);
  gtk_widget_set_focusable(root_, TRUE);
  for (const Pane& pane : panes_) {
    gtk_box_append(GTK_BOX(root_), pane.root);
  }

  connect(panes_[0].area, "resize", [this](int width, int height) {
    const int scale = gtk_widget_get_scale_factor(root_);
    width_ = width * scale;
    height_ = height * scale;
    viewport_.set_pane(width_, height_);
    on_main_thread([this] { update(); });
  });
}

Stage::Pane Stage::make_pane(std::size_t pane) {
  GtkWidget* area = gtk_drawing_area_new();
  gtk_widget_set_size_request(area, kLeastPaneSide, kLeastPaneSide);
  using Draw = std::function<void(cairo_t*)>;
  gtk_drawing_area_set_draw_func(
      GTK_DRAWING_AREA(area),
      [](GtkDrawingArea*, cairo_t* canvas, int, int, gpointer held) {
        (*static_cast<Draw*>(held))(canvas);
      },
      new Draw(std::bind_front(&Stage::draw, this, pane)),
      [](gpointer held) { delete static_cast<Draw*>(held); });
  listen(area, pane);

  GtkWidget* badge = line_label("", PANGO_ELLIPSIZE_MIDDLE, {"osd", "badge"});
  gtk_widget_set_halign(badge, GTK_ALIGN_CENTER);
  gtk_widget_set_valign(badge, GTK_ALIGN_END);
  gtk_widget_set_can_target(badge, FALSE);
  gtk_widget_hide(badge);

  GtkWidget* root = styled(gtk_overlay_new(), {"pane"});
  gtk_overlay_set_child(GTK_OVERLAY(root), area);
  gtk_overlay_add_overlay(GTK_OVERLAY(root), badge);
  return {area, badge, root};
}

void Stage::show(Pair files, std::size_t front, std::vector<Pair> upcoming, bool fits) {
  if (fits) {
    viewport_.fit();
  }
  files_ = std::move(files);
  front_ = front;
  upcoming_ = std::move(upcoming);
  update();
}

void Stage::forget() {
  files_.reset();
  renditions_.clear();
  placements_.clear();
}

void Stage::set_mode(Mode mode) {
  mode_ = mode;
  gtk_widget_set_visible(panes_[1].root, mode == Mode::kSideBySide);
  update();
}

void Stage::fit() {
  viewport_.fit();
  update();
}

void Stage::magnify(double magnification, std::optional<Point> fixed) {
  const double scale = gtk_widget_get_scale_factor(root_);
  viewport_.magnify(magnification,
                    fixed ? scaling(scale, scale) * *fixed : viewport_.pane_centre());
  update();
}

void Stage::pan(Point share) {
  viewport_.pan({share.x * width_, share.y * height_});
  update();
}

/// Only once they are to lie on each other, since it costs more than showing them does.
void Stage::align() {
  std::vector<Placements::Fetch> fetches;
  const auto fetch_for = [&](const Pair& files) {
    if (shows_aligned() && !are_identical(files)) {
      const Compare request{{files[0].path, {}}, {files[1].path, {}}, /*align=*/true};
      fetches.push_back({placement_key(files),
                         [request](Client& client) { return client.call(request).placement; }});
    }
  };
  fetch_for(*files_);
  if (mode_ != Mode::kSideBySide && !upcoming_.empty()) {
    fetch_for(upcoming_.front());
  }
  placements_.request(std::move(fetches));

  const Placements::Entry* entry = placements_.find(placement_key(*files_));
  const std::optional<Placement> placement =
      entry == nullptr ? std::nullopt : entry->value.value_or(std::nullopt);
  is_placed_ = are_identical(*files_) ? true
               : entry == nullptr     ? std::optional<bool>()
                                      : placement.has_value();
  viewport_.set_files((*files_)[0], (*files_)[1], placement);
}

void Stage::update() {
  if (!files_ || width_ == 0) {
    return;
  }
  align();

  // Whole pictures come first: they are what shows while a zoomed part is on its way.
  std::vector<PaneView> views;
  const auto add_whole = [&](const Pair& files) {
    for (const Match& file : files) {
      views.push_back(view_of(file, viewport_.fitted(file)));
    }
  };
  add_whole(*files_);
  if (shows_aligned() && is_placed_) {
    views.push_back(view_of(front_));
    views.push_back(view_of(1 - front_));
  }
  std::ranges::for_each(upcoming_, add_whole);
  renditions_.request(views);

  for (const Pane& pane : panes_) {
    gtk_widget_queue_draw(pane.area);
    gtk_widget_set_cursor_from_name(pane.area, viewport_.is_fitted() ? nullptr : "grab");
  }
  listeners_.on_change();
}

PaneView Stage::view_of(const Match& file, const cairo_matrix_t& to_pane) const {
  return {&file, to_pane, width_, height_};
}

PaneView Stage::view_of(std::size_t file) const {
  const Match& shown = files_.value()[file];
  return view_of(shown, !shows_aligned()             ? viewport_.fitted(shown)
                        : mode_ == Mode::kDifference ? viewport_.aligned(file)
                                                     : viewport_.crisp(file));
}

void Stage::draw(std::size_t pane, cairo_t* canvas) {
  if (!files_ || width_ == 0) {
    return;
  }
  const double unit = 1.0 / gtk_widget_get_scale_factor(root_);
  cairo_scale(canvas, unit, unit);
  const std::string remark = mode_ == Mode::kDifference
                                 ? draw_difference(canvas)
                                 : draw_file(canvas, mode_ == Mode::kFlick ? front_ : pane);

  // No widget may change while they are drawn.
  on_main_thread([badge = panes_[pane].badge, remark] {
    gtk_label_set_text(GTK_LABEL(badge), printable(remark).c_str());
    gtk_widget_set_visible(badge, !remark.empty());
  });
}

std::string Stage::draw_file(cairo_t* canvas, std::size_t file) {
  const auto [is_sharp, problem] = renditions_.draw(canvas, view_of(file));
  if (!problem.empty()) {
    return sentence(problem);
  }

  std::vector<std::string> remarks;
  if (mode_ == Mode::kFlick) {
    remarks.push_back((file == 0 ? "Left: " : "Right: ") +
                      files_.value()[file].path.filename().native());
  }
  if (shows_aligned() && file == 1 && is_placed_ == false) {
    remarks.emplace_back("not aligned");
  } else if (shows_aligned() && file == 1 && viewport_.reorients_second()) {
    remarks.emplace_back("mirrored or turned to match");
  }
  if (shows_aligned() && !is_sharp) {
    remarks.emplace_back("loading detail…");
  }
  return list_phrase(remarks);
}

std::string Stage::draw_difference(cairo_t* canvas) {
  std::array<OwnedSurface, 2> views;
  std::array<std::span<std::uint32_t>, 2> pixels;
  bool is_ready = is_placed_.has_value();
  for (const std::size_t file : {0, 1}) {
    views[file].reset(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width_, height_));
    const auto [is_sharp, problem] =
        renditions_.draw(OwnedCanvas(cairo_create(views[file].get())).get(), view_of(file));
    if (!problem.empty()) {
      return sentence(problem);
    }
    cairo_surface_flush(views[file].get());
    auto* data = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(views[file].get()));
    pixels[file] = {data, std::size_t{1} * width_ * height_};
    is_ready = is_ready && is_sharp && data != nullptr;
  }
  if (pixels[0].data() == nullptr) {
    return "";
  }

  // Until both are there, the first shows as if nothing differed.
  const DifferenceCount count = paint_difference(pixels[0], pixels[is_ready ? 1 : 0], width_);
  cairo_surface_mark_dirty(views[0].get());
  cairo_set_source_surface(canvas, views[0].get(), 0, 0);
  cairo_paint(canvas);

  if (!is_ready) {
    return "Comparing…";
  }
  return are_identical(files_.value())
             ? "The files are identical"
             : difference_phrase(count, viewport_.is_fitted()) +
                   (count.unshared > count.shared / 100 ? ". Blue is in one file only" : "") +
                   (is_placed_ == false ? ". They could not be aligned" : "");
}

}  // namespace akin::window
