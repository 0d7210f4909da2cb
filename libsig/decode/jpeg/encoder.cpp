#include <csetjmp>
#include <cstdio>
#include <stdexcept>

// Needs <cstdio> first.
#include <jpeglib.h>

#include "libsig/decode/decode.hpp"

namespace sig {
namespace {

/// Shows no artefacts at the size of a thumbnail.
constexpr int kThumbnailQuality = 85;

/// Room for the headers and for noise, which is all that can exceed the raw size.
std::size_t most_jpeg_bytes(const Picture& picture) {
  constexpr std::size_t kHeaderBytes = 2048;
  constexpr std::size_t kBlockPadding = 16;
  return kHeaderBytes +
         4 * (picture.size.width + kBlockPadding) * (picture.size.height + kBlockPadding);
}

/// Holds nothing with a destructor, since errors leave libjpeg by longjmp.
bool compress(const Picture& picture, jpeg_compress_struct& info, jpeg_destination_mgr& output) {
  std::jmp_buf escape;
  info.client_data = &escape;
  info.err->error_exit = [](j_common_ptr failed) {
    std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1);
  };
  if (setjmp(escape) != 0) {
    return false;
  }

  jpeg_create_compress(&info);
  info.dest = &output;
  info.image_width = picture.size.width;
  info.image_height = picture.size.height;
  info.input_components = 3;
  info.in_color_space = JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, kThumbnailQuality, TRUE);

  jpeg_start_compress(&info, TRUE);
  while (info.next_scanline < info.image_height) {
    auto* row =
        const_cast<JSAMPROW>(&picture.rgb[std::size_t{3} * info.image_width * info.next_scanline]);
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  return true;
}

}  // namespace

std::vector<std::byte> encode_jpeg(const Picture& picture) {
  std::vector<std::byte> file(most_jpeg_bytes(picture));
  jpeg_destination_mgr output{};
  output.next_output_byte = reinterpret_cast<JOCTET*>(file.data());
  output.free_in_buffer = file.size();
  output.init_destination = [](j_compress_ptr) {};
  output.term_destination = [](j_compress_ptr) {};
  output.empty_output_buffer = [](j_compress_ptr full) -> boolean {
    full->err->error_exit(reinterpret_cast<j_common_ptr>(full));
    return FALSE;
  };

  jpeg_error_mgr errors{};
  jpeg_compress_struct info{};
  info.err = jpeg_std_error(&errors);
  const bool is_done = compress(picture, info, output);
  jpeg_destroy_compress(&info);
  if (!is_done) {
    throw std::runtime_error("cannot encode a thumbnail");
  }

  file.resize(file.size() - output.free_in_buffer);
  file.shrink_to_fit();
  return file;
}

}  // namespace sig
