#pragma once

#include <optional>

#include "libsig/decode/heif/frame.hpp"

namespace sig {

/// While one of these lives, libheif has this thread's frames decoded by `codec`. Its own decoders
/// cannot be told to leave out their filters, and its conversion to RGB is slow. libheif
/// remembers the decoder of each picture, so a second try without this needs a new context.
class FramePlugin {
 public:
  /// What libheif knows of a picture, and does not tell its decoders.
  struct Request {
    /// As stored. No frame is much larger.
    Size size;
    /// The container's, which overrule a frame's own.
    std::optional<VideoColors> colors;
    bool has_alpha = false;
    bool is_filtered = true;
  };

  FramePlugin(const FrameCodec& codec, const Request& request);
  ~FramePlugin();
  FramePlugin(const FramePlugin&) = delete;
  FramePlugin& operator=(const FramePlugin&) = delete;

 private:
  static heif_error decode(void* data, heif_image** image);
  static heif_error install();

  const FrameCodec& codec_;
  Request request_;
};

}  // namespace sig
