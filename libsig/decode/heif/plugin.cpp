#include "libsig/decode/heif/plugin.hpp"

#include <libheif/heif_plugin.h>

#include <new>
#include <utility>
#include <vector>

#include "libsig/decode/heif/frame_images.hpp"

namespace sig {
namespace {

/// Above that of every decoder that comes with libheif.
constexpr int kPriority = 1000;

/// Codecs pad a frame to whole blocks, which are at most this long.
constexpr std::uint32_t kLargestBlock = 128;

constexpr heif_error kDone{heif_error_Ok, heif_suberror_Unspecified, "Success"};
constexpr heif_error kNoFrame{heif_error_Decoder_plugin_error, heif_suberror_Unspecified,
                              "its pixels do not decode"};
constexpr heif_error kNoMemory{heif_error_Memory_allocation_error, heif_suberror_Unspecified,
                               "out of memory"};

using Data = std::vector<std::uint8_t>;

thread_local const FramePlugin* active_plugin = nullptr;

/// Exceptions must not pass through libheif.
template <typename Work>
heif_error guarded(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return kNoMemory;
  }
}

}  // namespace

FramePlugin::FramePlugin(const FrameCodec& codec, const Request& request)
    : codec_(codec), request_(request) {
  // If libheif turns it down, its own decoders do the work.
  [[maybe_unused]] static const heif_error installed = install();
  active_plugin = this;
}

FramePlugin::~FramePlugin() {
  active_plugin = nullptr;
}

heif_error FramePlugin::decode(void* data, heif_image** image) {
  return guarded([&] {
    const Data coded = std::exchange(*static_cast<Data*>(data), {});
    if (active_plugin == nullptr || coded.empty()) {
      return kNoFrame;
    }
    const Request& request = active_plugin->request_;
    const std::optional<Frame> frame = active_plugin->codec_.decode(
        {coded, (request.size.width + kLargestBlock) * (request.size.height + kLargestBlock),
         request.is_filtered});
    if (!frame) {
      return kNoFrame;
    }

    // Where there is transparency, any frame may be that, and must keep its values.
    const VideoColors colors = request.colors.value_or(frame->colors);
    *image = (request.has_alpha ? coded_image(*frame) : rgb_image(*frame, colors)).release();
    return kDone;
  });
}

heif_error FramePlugin::install() {
  static heif_decoder_plugin plugin{};
  plugin.plugin_api_version = 1;
  plugin.get_plugin_name = [] { return "akin"; };
  plugin.does_support_format = [](heif_compression_format format) {
    return active_plugin != nullptr && active_plugin->codec_.format == format ? kPriority : 0;
  };

  // A decoder is the data that it has been given.
  plugin.new_decoder = [](void** data) {
    *data = new (std::nothrow) Data;
    return *data != nullptr ? kDone : kNoMemory;
  };
  plugin.free_decoder = [](void* data) { delete static_cast<Data*>(data); };
  plugin.push_data = [](void* data, const void* more, std::size_t count) {
    return guarded([&] {
      const auto* bytes = static_cast<const std::uint8_t*>(more);
      Data& known = *static_cast<Data*>(data);
      known.insert(known.end(), bytes, bytes + count);
      return kDone;
    });
  };
  plugin.decode_image = decode;

#if LIBHEIF_NUMERIC_VERSION >= 0x01150000
  // From 1.21 on, libheif calls only these, which can decode sequences too.
  plugin.plugin_api_version = 5;
  plugin.id_name = "akin";
  plugin.does_support_format2 =
      [](const heif_decoder_plugin_compressed_format_description* wanted) {
        return plugin.does_support_format(wanted->format);
      };
  plugin.new_decoder2 = [](void** data, const heif_decoder_plugin_options*) {
    return plugin.new_decoder(data);
  };
  plugin.push_data2 = [](void* data, const void* more, std::size_t count, std::uintptr_t) {
    return plugin.push_data(data, more, count);
  };
  plugin.flush_data = [](void*) { return kDone; };
  plugin.decode_next_image = [](void* data, heif_image** image, const heif_security_limits*) {
    return decode(data, image);
  };
  plugin.decode_next_image2 = [](void* data, heif_image** image, std::uintptr_t*,
                                 const heif_security_limits*) { return decode(data, image); };
#endif
  return heif_register_decoder_plugin(&plugin);
}

}  // namespace sig
