#include "client/desktop/window/thumbnails.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace akin::window {
namespace {

/// About 150 MB, which holds a thousand tiles.
constexpr std::size_t kMostCachedPixels = 50'000'000;
constexpr std::uint32_t kLargestSide = 2048;
constexpr int kMissingIconSide = 48;

/// Under this name each picture holds the key of what it is meant to show.
constexpr const char* kWantedKey = "akin-thumbnail";

bool still_wants(GtkWidget* picture, const std::string& key) {
  const auto* wanted = static_cast<const char*>(g_object_get_data(G_OBJECT(picture), kWantedKey));
  return gtk_widget_get_root(picture) != nullptr && wanted != nullptr && key == wanted;
}

std::size_t pixels_of(GdkTexture* texture) {
  return std::size_t{1} * gdk_texture_get_width(texture) * gdk_texture_get_height(texture);
}

std::string name_of(const Example& source) {
  if (!source.bytes) {
    return source.path;
  }
  const std::string_view bytes(reinterpret_cast<const char*>(source.bytes->data()),
                               source.bytes->size());
  return std::to_string(std::hash<std::string_view>()(bytes));
}

/// A file that is no picture, as on a card, gets the icon that its name suggests.
void show_missing(GtkWidget* picture, const Path& path) {
  const OwnedText type(g_content_type_guess(path.filename().c_str(), nullptr, 0, nullptr));
  const Owned<GIcon> kind(g_str_has_prefix(type.get(), "image/") != 0
                              ? g_themed_icon_new("image-missing")
                              : g_content_type_get_icon(type.get()));
  const Owned<GtkIconPaintable> icon(gtk_icon_theme_lookup_by_gicon(
      gtk_icon_theme_get_for_display(gtk_widget_get_display(picture)), kind.get(), kMissingIconSide,
      1, GTK_TEXT_DIR_NONE, {}));
  gtk_picture_set_paintable(GTK_PICTURE(picture), GDK_PAINTABLE(icon.get()));
}

}  // namespace

GtkWidget* Thumbnails::make_picture(int width, int height) {
  GtkWidget* picture = gtk_picture_new();
  gtk_picture_set_content_fit(GTK_PICTURE(picture), GTK_CONTENT_FIT_SCALE_DOWN);
  gtk_widget_set_size_request(picture, width, height);
  return picture;
}

GtkWidget* Thumbnails::framed(GtkWidget* picture, int width, int height) {
  GtkWidget* well = styled(gtk_overlay_new(), {"well"});
  gtk_widget_set_size_request(well, width, height);
  gtk_widget_set_valign(well, GTK_ALIGN_CENTER);
  gtk_widget_set_overflow(well, GTK_OVERFLOW_HIDDEN);
  gtk_overlay_add_overlay(GTK_OVERLAY(well), picture);
  return well;
}

void Thumbnails::show(GtkWidget* picture, const Match& file, std::uint32_t side) {
  show(picture, {.example = {file.path, {}}, .side = side, .content = file.content}, file.modified);
}

void Thumbnails::show(GtkWidget* picture, Thumbnail request, std::int64_t version) {
  request.side = std::min(request.side * gtk_widget_get_scale_factor(picture), kLargestSide);
  std::string key =
      fmt::format("{} {} {} {}", request.side, version, request.content, name_of(request.example));
  if (still_wants(picture, key)) {
    return;
  }
  g_object_set_data_full(G_OBJECT(picture), kWantedKey, g_strdup(key.c_str()), g_free);

  const auto cached = cache_.find(key);
  GdkTexture* texture = cached == cache_.end() ? nullptr : cached->second.get();
  gtk_picture_set_paintable(GTK_PICTURE(picture), GDK_PAINTABLE(texture));
  if (texture == nullptr) {
    waiting_.push_back({share(picture), std::move(request), std::move(key)});
    start_fetchers();
  }
}

void Thumbnails::start_fetchers() {
  for (Fetcher& fetcher : fetchers_) {
    for (; !fetcher.request && !waiting_.empty(); waiting_.pop_front()) {
      if (still_wants(waiting_.front().picture.get(), waiting_.front().key)) {
        fetcher.request = std::move(waiting_.front());
        fetch(fetcher);
      }
    }
  }
}

void Thumbnails::fetch(Fetcher& fetcher) {
  fetcher.worker.run(
      [this, &fetcher, request = fetcher.request->thumbnail](Worker& worker) {
        const Bytes jpeg = worker.client().call(request).jpeg;
        const OwnedBytes bytes(g_bytes_new(jpeg.data(), jpeg.size()));
        const std::shared_ptr texture =
            Owned<GdkTexture>(gdk_texture_new_from_bytes(bytes.get(), nullptr));
        worker.post([this, &fetcher, texture] { finish(fetcher, texture.get()); });
      },
      [this, &fetcher](const std::string& /*reason*/) { finish(fetcher, nullptr); });
}

void Thumbnails::finish(Fetcher& fetcher, GdkTexture* texture) {
  const Request request = *std::exchange(fetcher.request, std::nullopt);
  if (texture != nullptr) {
    remember(request.key, texture);
  }

  GtkWidget* picture = request.picture.get();
  if (still_wants(picture, request.key)) {
    texture == nullptr ? show_missing(picture, request.thumbnail.example.path)
                       : gtk_picture_set_paintable(GTK_PICTURE(picture), GDK_PAINTABLE(texture));
  }
  start_fetchers();
}

void Thumbnails::remember(const std::string& key, GdkTexture* texture) {
  if (cache_.try_emplace(key, share(texture)).second) {
    oldest_first_.push_back(key);
    cached_pixels_ += pixels_of(texture);
  }
  for (; cached_pixels_ > kMostCachedPixels; oldest_first_.pop_front()) {
    cached_pixels_ -= pixels_of(cache_.extract(oldest_first_.front()).mapped().get());
  }
}

}  // namespace akin::window
