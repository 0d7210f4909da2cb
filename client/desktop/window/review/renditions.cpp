#include "client/desktop/window/review/renditions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "client/desktop/window/review/matrix.hpp"

namespace akin::window {
namespace {

/// 200 MB: some fifty pictures that fit a pane, or six of the largest regions.
constexpr std::size_t kMostHeldPixels = 50'000'000;
/// One for each pane.
constexpr std::size_t kRenditionThreads = 2;
/// Sizes are this far apart, so that resizing the window seldom needs new pixels, and what is left
/// to shrink is little enough for a bilinear filter.
constexpr double kSizeStep = 1.19;
/// Regions start and end on a grid, so that a small pan asks for the same one.
constexpr double kRegionGrid = 128;
/// Enlarged this much, a picture shows its pixels as squares.
constexpr double kBlockyZoom = 3.5;

std::uint32_t longer_side(const File& file) {
  return std::max({file.width, file.height, 1U});
}

std::uint32_t side_for(const PaneView& view) {
  const double longer = longer_side(*view.file);
  const double wanted = std::max(1.0, longer * zoom_of(view.to_pane));
  const double stepped = std::pow(kSizeStep, std::ceil(std::log(wanted) / std::log(kSizeStep)));
  return static_cast<std::uint32_t>(std::min(longer, std::ceil(stepped)));
}

/// In the file's pixels.
Box part_in_sight(const PaneView& view) {
  const Box pane{0, 0, 1.0 * view.pane_width, 1.0 * view.pane_height};
  return pane.mapped(inverse_of(view.to_pane)).within(box_of(*view.file));
}

/// What is in sight, and as much around it as a request may hold, since each decodes the whole
/// file.
Region region_for(const PaneView& view, std::uint32_t side) {
  const double scale = 1.0 * side / longer_side(*view.file);
  const Box seen = part_in_sight(view).mapped(scaling(scale, scale));
  const Box whole = box_of(*view.file).mapped(scaling(scale, scale));

  Box box;
  for (const double grids : {4, 2, 1, 0}) {
    const double margin = grids * kRegionGrid;
    const double grid = grids > 0 ? kRegionGrid : 1;
    box = Box{std::floor((seen.left - margin) / grid) * grid,
              std::floor((seen.top - margin) / grid) * grid,
              std::ceil((seen.right + margin) / grid) * grid,
              std::ceil((seen.bottom + margin) / grid) * grid}
              .within({0, 0, std::ceil(whole.right), std::ceil(whole.bottom)});
    if (box.width() * box.height() <= kMaxRegionPixels) {
      break;
    }
  }
  return {static_cast<std::uint32_t>(box.left), static_cast<std::uint32_t>(box.top),
          static_cast<std::uint32_t>(box.width()), static_cast<std::uint32_t>(box.height())};
}

/// On a screen so large that no request holds what it shows, a smaller size has to do.
Thumbnail request_for(const PaneView& view) {
  for (std::uint32_t side = side_for(view);; side = static_cast<std::uint32_t>(side / kSizeStep)) {
    const Region region = region_for(view, side);
    if (std::uint64_t{region.width} * region.height <= kMaxRegionPixels) {
      return {{view.file->path, {}}, side, region, view.file->content};
    }
  }
}

std::shared_ptr<cairo_surface_t> surface_of(const Pixels& pixels) {
  std::shared_ptr<cairo_surface_t> surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(pixels.width),
                                 static_cast<int>(pixels.height)),
      cairo_surface_destroy);
  const std::size_t count = std::size_t{pixels.width} * pixels.height;
  if (cairo_surface_status(surface.get()) != CAIRO_STATUS_SUCCESS ||
      pixels.rgb.size() != 3 * count) {
    throw Error(ErrorCode::kFailed, "there is no room for its pixels");
  }

  auto* to = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface.get()));
  const auto* from = reinterpret_cast<const std::uint8_t*>(pixels.rgb.data());
  for (std::size_t at = 0; at < count; ++at, from += 3) {
    to[at] = from[0] << 16 | from[1] << 8 | from[2];
  }
  cairo_surface_mark_dirty(surface.get());
  return surface;
}

}  // namespace

Renditions::Renditions(std::function<void()> on_arrival)
    : parts_(kRenditionThreads, kMostHeldPixels, std::move(on_arrival)) {}

Prefetcher<Renditions::Part>::Fetch Renditions::fetch_for(const PaneView& view) {
  const Thumbnail request = request_for(view);
  const Region region = request.region.value_or(Region());
  const auto fetch = [request, content = view.file->content](Client& client) {
    const Pixels pixels = client.call(request).pixels.value_or(Pixels());
    if (pixels.scaled_width == 0 || pixels.scaled_height == 0) {
      throw Error(ErrorCode::kUnreadable, "the file cannot be reached");
    }
    return Part{content,
                request.side,
                static_cast<const Region&>(pixels),
                pixels.scaled_width,
                pixels.scaled_height,
                surface_of(pixels)};
  };
  return {fmt::format("{} {} {} {} {} {}", view.file->content, request.side, region.left,
                      region.top, region.width, region.height),
          fetch, std::size_t{region.width} * region.height};
}

void Renditions::request(const std::vector<PaneView>& views) {
  std::vector<Prefetcher<Part>::Fetch> fetches;
  std::size_t pixels = 0;
  for (const PaneView& view : views) {
    bool is_sharp = false;
    layers_of(view, is_sharp);
    Prefetcher<Part>::Fetch fetch = fetch_for(view);
    // What is less urgent must not push out what is more so.
    pixels += fetch.cost;
    if (!is_sharp && pixels <= kMostHeldPixels * 2 / 3) {
      fetches.push_back(std::move(fetch));
    }
  }
  parts_.request(std::move(fetches));
}

std::vector<const Renditions::Part*> Renditions::layers_of(const PaneView& view, bool& is_sharp) {
  std::vector<const Prefetcher<Part>::Entry*> entries;
  for (const auto& entry : parts_.entries()) {
    if (entry.value && entry.value->content == view.file->content) {
      entries.push_back(&entry);
    }
  }
  std::ranges::stable_sort(entries, {}, [](const auto* entry) { return entry->value->side; });

  const Box seen = part_in_sight(view);
  const std::uint32_t side = request_for(view).side;
  std::vector<const Part*> layers;
  is_sharp = seen.width() <= 0 || seen.height() <= 0;
  for (auto entry = entries.begin(); entry != entries.end() && !is_sharp; ++entry) {
    const Part& part = *(*entry)->value;
    const Region& region = part.region;
    const Box needed = seen.mapped(scaling(1.0 * part.scaled_width / view.file->width,
                                           1.0 * part.scaled_height / view.file->height));
    // Sizes were rounded to a pixel.
    if (needed.left + 1 >= region.left && needed.right - 1 <= region.left + region.width &&
        needed.top + 1 >= region.top && needed.bottom - 1 <= region.top + region.height) {
      layers.clear();
      is_sharp = part.side >= side;
      parts_.find((*entry)->key);
    }
    layers.push_back(&part);
  }
  return layers;
}

void Renditions::paint(cairo_t* canvas, const PaneView& view, const Part& part) {
  const cairo_matrix_t to_pane =
      view.to_pane * scaling(1.0 * view.file->width / part.scaled_width,
                             1.0 * view.file->height / part.scaled_height);
  const double zoom = zoom_of(to_pane);
  const Region& region = part.region;

  cairo_save(canvas);
  cairo_set_antialias(canvas, CAIRO_ANTIALIAS_NONE);
  cairo_transform(canvas, &to_pane);
  cairo_set_source_surface(canvas, part.surface.get(), region.left, region.top);
  cairo_pattern_set_extend(cairo_get_source(canvas), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter(cairo_get_source(canvas),
                           zoom >= kBlockyZoom ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
  cairo_rectangle(canvas, region.left, region.top, region.width, region.height);
  cairo_fill(canvas);
  cairo_restore(canvas);
}

Renditions::State Renditions::draw(cairo_t* canvas, const PaneView& view) {
  State state;
  for (const Part* part : layers_of(view, state.is_sharp)) {
    paint(canvas, view, *part);
  }
  if (const auto* entry = state.is_sharp ? nullptr : parts_.find(fetch_for(view).key)) {
    state.problem = entry->problem;
  }
  return state;
}

}  // namespace akin::window
