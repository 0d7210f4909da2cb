#pragma once

#include <array>
#include <deque>
#include <string>
#include <unordered_map>

#include "client/desktop/window/gtk.hpp"
#include "client/desktop/window/worker.hpp"

namespace akin::window {

/// Fills GtkPictures with the daemon's thumbnails. The window itself opens no picture file.
class Thumbnails {
 public:
  /// Empty until show() has filled it.
  static GtkWidget* make_picture(int width, int height);
  /// A frame of this size for such a picture, which the picture cannot make grow.
  static GtkWidget* framed(GtkWidget* picture, int width, int height);

  /// For rows of lists. The daemon makes this size from a JPEG file without decoding it in full.
  static constexpr std::uint32_t kSmallSide = 96;

  /// The side is in logical pixels; `version` tells one state of the file from another. A request
  /// lapses when its picture has left the window, or has been given another.
  void show(GtkWidget* picture, Thumbnail request, std::int64_t version);
  void show(GtkWidget* picture, const Match& file, std::uint32_t side);

 private:
  struct Request {
    Owned<GtkWidget> picture;
    Thumbnail thumbnail;
    std::string key;
  };

  struct Fetcher {
    std::optional<Request> request;
    Worker worker;
  };

  void start_fetchers();
  void fetch(Fetcher& fetcher);
  void finish(Fetcher& fetcher, GdkTexture* texture);
  void remember(const std::string& key, GdkTexture* texture);

  std::deque<Request> waiting_;
  std::unordered_map<std::string, Owned<GdkTexture>> cache_;
  std::deque<std::string> oldest_first_;
  std::size_t cached_pixels_ = 0;
  /// Three keep the daemon's decoders busy, and leave little to wait for after a scroll.
  std::array<Fetcher, 3> fetchers_;
};

}  // namespace akin::window
