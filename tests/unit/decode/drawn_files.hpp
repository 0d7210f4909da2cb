#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "libsig/decode/decode.hpp"

// Pictures that the tests draw, as files in memory.

struct jpeg_compress_struct;

namespace drawn {

using Bytes = std::vector<std::uint8_t>;

/// Coloured waves, the same at any size, with `grain` levels of noise on top.
sig::Picture scene(sig::Size size, unsigned grain = 0);

/// `adjust` changes libjpeg's settings. `samples` has one, three (RGB) or four (CMYK) a pixel.
Bytes jpeg(sig::Size size, std::span<const std::uint8_t> samples,
           const std::function<void(jpeg_compress_struct&)>& adjust = {});

struct PngOptions {
  /// Grey, grey and alpha, RGB, or RGB and alpha.
  int channels = 3;
  int depth = 8;
  bool is_interlaced = false;
  std::size_t idat_bytes = 8192;
  /// PNG_FILTER_ flags to choose among; 0 for libpng's own choice.
  int filters = 0;
};

Bytes png(sig::Size size, std::span<const std::uint8_t> samples, const PngOptions& options = {});

/// A descriptor of a file that holds `bytes`, for the caller to close.
int open_bytes(std::span<const std::uint8_t> bytes);

tl::expected<sig::Decoded, sig::DecodeError> decode(std::span<const std::uint8_t> file);

/// The mean difference of two pictures' samples, out of 255. Their sizes must be equal.
double difference(const sig::Picture& first, const sig::Picture& second);

/// How far what `file` decodes to is from `original` shrunk directly. It must decode.
double error_of(std::span<const std::uint8_t> file, const sig::Picture& original);

}  // namespace drawn
