#include "libsig/match/copies/full_size/pyramid.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "libsig/image/color.hpp"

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

/// Adds `change` to `layer` as far as `alpha` lets it through.
void change_ground(BytePlane& layer, const BytePlane& alpha, float change) {
  std::array<int, 256> by_alpha{};
  for (int level = 0; level <= UINT8_MAX; ++level) {
    by_alpha[level] = static_cast<int>(std::lround(change * (1 - level / 255.0)));
  }
  std::ranges::transform(layer.samples(), alpha.samples(), layer[0], [&](int sample, int level) {
    return std::clamp(sample + by_alpha[level], 0, UINT8_MAX);
  });
}

}  // namespace

Size Pyramid::size_for(Size file, bool plain) {
  for (std::uint32_t fraction = 1;; ++fraction) {
    const Size size{std::max(file.width / fraction, 1U), std::max(file.height / fraction, 1U)};
    if (pixels_at(size, 0) <= (plain ? kMostPlainPixels : kMostOtherPixels)) {
      return size;
    }
  }
}

std::size_t Pyramid::packed_bytes(Size size, bool is_transparent) {
  // The ground's level and the alpha come first.
  const std::size_t transparency = is_transparent ? 1 + pixels_at(size, 0) : 0;
  return transparency + pixels_at(size, 0) + 2 * pixels_at(size, color_level_of(size));
}

std::string Pyramid::pack(const Picture& picture) {
  std::string packed(packed_bytes(picture.size, !picture.alpha.empty()), '\0');
  auto* to = reinterpret_cast<std::uint8_t*>(packed.data());
  if (!picture.alpha.empty()) {
    *to = picture.ground;
    to = std::ranges::copy(picture.alpha, to + 1).out;
  }
  for (std::uint32_t y = 0; y < picture.size.height; ++y) {
    const FloatPlane row = luma(picture, static_cast<int>(y), 1);
    to = std::transform(row[0], row[0] + row.width(), to, [](float level) { return level + 0.5F; });
  }

  const int level = color_level_of(picture.size);
  const int width = static_cast<int>(picture.size.width >> level);
  const int height = static_cast<int>(picture.size.height >> level);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++to) {
      const auto [blue, red] =
          mean_chroma(picture, {x << level, y << level}, {(x + 1) << level, (y + 1) << level}, 1);
      to[0] = blue;
      to[width * height] = red;
    }
  }
  return packed;
}

Pyramid::Pyramid(Size size, std::string_view packed) : color_level_(color_level_of(size)) {
  const auto take = [&](Layer layer) {
    std::memcpy(layer[0], packed.data(), layer.extent());
    packed.remove_prefix(layer.extent());
    return layer;
  };

  const auto width = static_cast<int>(size.width);
  const auto height = static_cast<int>(size.height);
  if (packed.size() > packed_bytes(size)) {
    ground_ = {static_cast<float>(static_cast<std::uint8_t>(packed.front())), kNeutral, kNeutral};
    packed.remove_prefix(1);
    alpha_ = take({BytePlane(width, height), {}});
  }
  greys_.push_back(take({BytePlane(width, height), to_pixels(width, height)}));
  halve_greys();
  blue_ = take(greys_[color_level_]);
  red_ = take(greys_[color_level_]);
}

void Pyramid::halve_greys() {
  const Affine halving = Affine::scaling({0.5F, 0.5F}, {-0.25F, -0.25F});
  greys_.resize(1);
  while (std::min(greys_.back().width(), greys_.back().height()) >= 2 * kLeastLayerSide) {
    greys_.push_back({greys_.back().halved(), halving * greys_.back().to_pixels});
  }
}

Pyramid Pyramid::flattened(const Ground& ground) const {
  Pyramid flat = *this;
  BytePlane alpha = std::exchange(flat.alpha_, {});
  change_ground(flat.greys_.front(), alpha, ground[0] - ground_[0]);
  flat.halve_greys();

  for (int level = 0; level < color_level_; ++level) {
    alpha = alpha.halved();
  }
  change_ground(flat.blue_, alpha, ground[1] - ground_[1]);
  change_ground(flat.red_, alpha, ground[2] - ground_[2]);
  return flat;
}

bool Pyramid::has_pixels_of(const Pyramid& other) const {
  return greys_[0] == other.greys_[0] && blue_ == other.blue_ && red_ == other.red_ &&
         alpha_ == other.alpha_;
}

}  // namespace sig
