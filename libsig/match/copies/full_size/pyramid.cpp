#include "libsig/match/copies/full_size/pyramid.hpp"

#include <algorithm>

#include "libsig/match/copies/planes/colors.hpp"

namespace sig {
namespace {

// A 4K screenshot keeps all its pixels, and an A4 page 150 dots an inch or more.
constexpr std::uint64_t kMostPlainPixels = 8'500'000;
// A Full HD frame keeps all its pixels.
constexpr std::uint64_t kMostOtherPixels = 2'100'000;
// Enough to show the colour of a chart's lines.
constexpr std::uint64_t kMostColorPixels = 160'000;
// No smaller layer is of use.
constexpr int kLeastLayerSide = 16;

std::uint64_t pixels_at(Size size, int level) {
  return std::uint64_t{size.width >> level} * (size.height >> level);
}

bool can_halve(Size size, int level) {
  return std::min(size.width, size.height) >> level >= 2 * kLeastLayerSide;
}

int color_level_of(Size size) {
  int level = 0;
  while (pixels_at(size, level) > kMostColorPixels && can_halve(size, level)) {
    ++level;
  }
  return level;
}

Pyramid::Layer halved(const Pyramid::Layer& layer) {
  const int width = layer.width / 2;
  Pyramid::Layer half{width, layer.height / 2,
                      std::vector<std::uint8_t>(width * (layer.height / 2)),
                      copies::Affine::scaling({0.5F, 0.5F}, {-0.25F, -0.25F}) * layer.to_pixels};
  for (int y = 0; y < half.height; ++y) {
    const std::uint8_t* upper = &layer.values[2 * y * layer.width];
    const std::uint8_t* lower = upper + layer.width;
    std::uint8_t* to = &half.values[y * width];
    for (int x = 0; x < width; ++x) {
      to[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
    }
  }
  return half;
}

}  // namespace

copies::Plane Pyramid::Layer::cut(int left, int top, int across, int down) const {
  copies::Plane part(across, down);
  const int begin = std::clamp(-left, 0, part.stride());
  const int end = std::clamp(width - left, begin, part.stride());
  for (int y = 0; y < down; ++y) {
    const std::uint8_t* from = &values[std::clamp(top + y, 0, height - 1) * width];
    float* to = part.row(y);
    std::fill(to, to + begin, from[0]);
    std::copy_n(from + std::clamp(left, 0, width), end - begin, to + begin);
    std::fill(to + end, to + part.stride(), from[width - 1]);
  }
  return part;
}

Size Pyramid::size_for(Size file, bool plain) {
  for (std::uint32_t fraction = 1;; ++fraction) {
    const Size size{std::max(file.width / fraction, 1U), std::max(file.height / fraction, 1U)};
    if (pixels_at(size, 0) <= (plain ? kMostPlainPixels : kMostOtherPixels)) {
      return size;
    }
  }
}

std::size_t Pyramid::packed_bytes(Size size) {
  return pixels_at(size, 0) + 2 * pixels_at(size, color_level_of(size));
}

std::string Pyramid::pack(const Picture& picture) {
  const std::size_t pixels = pixels_at(picture.size, 0);
  std::string packed(packed_bytes(picture.size), '\0');
  char* to = packed.data();
  const std::uint8_t* rgb = picture.rgb.data();
  for (std::size_t at = 0; at < pixels; ++at) {
    // Rec. 601, in 256ths.
    to[at] = static_cast<char>(
        (77 * rgb[3 * at] + 150 * rgb[3 * at + 1] + 29 * rgb[3 * at + 2] + 128) >> 8);
  }

  const int level = color_level_of(picture.size);
  const int width = static_cast<int>(picture.size.width >> level);
  const int height = static_cast<int>(picture.size.height >> level);
  char* chroma = to + pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++chroma) {
      const auto [blue, red] = copies::mean_chroma(picture, {x << level, y << level},
                                                   {(x + 1) << level, (y + 1) << level}, 1);
      chroma[0] = static_cast<char>(blue);
      chroma[width * height] = static_cast<char>(red);
    }
  }
  return packed;
}

Pyramid::Pyramid(Size size, std::string_view packed) : color_level_(color_level_of(size)) {
  const auto take = [&](Layer layer) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(packed.data());
    layer.values.assign(bytes, bytes + layer.width * layer.height);
    packed.remove_prefix(layer.values.size());
    return layer;
  };

  const auto width = static_cast<int>(size.width);
  const auto height = static_cast<int>(size.height);
  greys_.push_back(take({width, height, {}, copies::to_pixels(width, height)}));
  for (int level = 0; can_halve(size, level); ++level) {
    greys_.push_back(halved(greys_.back()));
  }
  blue_ = take(greys_[color_level_]);
  red_ = take(greys_[color_level_]);
}

bool Pyramid::has_pixels_of(const Pyramid& other) const {
  return greys_[0].width == other.greys_[0].width && greys_[0].values == other.greys_[0].values &&
         blue_.values == other.blue_.values && red_.values == other.red_.values;
}

}  // namespace sig
