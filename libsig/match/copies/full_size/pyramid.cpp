#include "libsig/match/copies/full_size/pyramid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "libsig/image/color.hpp"
#include "libsig/image/wide_clones.hpp"

namespace sig {
namespace {

// A 4K screenshot keeps all its pixels, and an A4 page 150 dots an inch or more.
constexpr std::uint64_t kMostPlainPixels = 8'500'000;
// A Full HD frame keeps all its pixels.
constexpr std::uint64_t kMostOtherPixels = 2'100'000;
// Enough to show the colour of a chart's lines. Few files have it for every pixel, so all but
// small ones are halved at least once.
constexpr std::uint64_t kMostColorPixels = 160'000;
// No smaller layer is of use.
constexpr int kLeastLayerSide = 16;
// JPEG's step for coarse detail at quality 50, which other lossy formats are taken to have.
constexpr float kCoarseStep = 14;
constexpr float kUnknownQuality = 50;
// On its way from one file to another, a pixel is rounded to whole levels about this often.
constexpr float kRoundings = 4;
// The coding noise is sent in so many parts of a level.
constexpr float kNoiseUnits = 16;

std::uint64_t pixels_at(Size size, int level) {
  return std::uint64_t{size.width >> level} * (size.height >> level);
}

bool can_halve(Size size, int level) {
  return std::min(size.width, size.height) >> level >= 2 * kLeastLayerSide;
}

int color_level_of(Size size) {
  int level = 0;
  while (pixels_at(size, level) > kMostColorPixels / (level == 0 ? 4 : 1) &&
         can_halve(size, level)) {
    ++level;
  }
  return level;
}

/// For each column, sums of what red and blue have more than green. Those of 8 by 8 pixels fit.
using ColorSums = std::array<std::vector<std::int16_t>, 2>;
static_assert(kMostPlainPixels <= 8 * 8 * kMostColorPixels);

/// Writes the greys of a row, and adds its colours. All is in 16 bits, for the sake of vectors.
SIG_WIDE_CLONES void split_row(const std::uint8_t* __restrict rgb, std::size_t width,
                               std::uint8_t* __restrict grey, std::int16_t* __restrict reds,
                               std::int16_t* __restrict blues) {
  constexpr int kStepsALevel = 128;
  const auto steps_of = [](std::int16_t levels, float share) {
    const auto steps = static_cast<std::int16_t>(levels * kStepsALevel);
    return static_cast<std::int16_t>(steps * static_cast<std::int16_t>(share * 65536) >> 16);
  };
  for (std::size_t x = 0; x < width; ++x) {
    const auto red = static_cast<std::int16_t>(rgb[3 * x] - rgb[3 * x + 1]);
    const auto blue = static_cast<std::int16_t>(rgb[3 * x + 2] - rgb[3 * x + 1]);
    // One step makes up for the two roundings down.
    const auto lighter = static_cast<std::int16_t>(
        steps_of(red, kRedLuma) + steps_of(blue, kBlueLuma) + kStepsALevel / 2 + 1);
    grey[x] = rgb[3 * x + 1] + (lighter >> std::countr_zero(unsigned{kStepsALevel}));
    reds[x] = static_cast<std::int16_t>(reds[x] + red);
    blues[x] = static_cast<std::int16_t>(blues[x] + blue);
  }
}

/// Writes a row of Cb and of Cr after `level` halvings, from the sums of the rows that it covers.
SIG_WIDE_CLONES void write_colors(ColorSums sums, int level, std::uint8_t* __restrict blue,
                                  std::uint8_t* __restrict red) {
  for (std::vector<std::int16_t>& row : sums) {
    for (int halvings = 0; halvings < level; ++halvings) {
      std::vector<std::int16_t> half(row.size() / 2);
      for (std::size_t x = 0; x < half.size(); ++x) {
        half[x] = static_cast<std::int16_t>(row[2 * x] + row[2 * x + 1]);
      }
      row = std::move(half);
    }
  }

  const float share = 1 / static_cast<float>(1 << 2 * level);
  const auto chroma = [&](float sum) {
    return static_cast<std::uint8_t>(std::min(sum * share + kNeutral + 0.5F, 255.0F));
  };
  const std::span<const std::int16_t> reds = sums[0];
  const std::span<const std::int16_t> blues = sums[1];
  for (std::size_t x = 0; x < reds.size(); ++x) {
    blue[x] = chroma(0.5F * blues[x] - 0.169F * reds[x]);
    red[x] = chroma(0.5F * reds[x] - 0.081F * blues[x]);
  }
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

/// Rounding to a step adds a twelfth of its square to the variance, and shrinking averages that.
float coding_noise_of(const Decoded& decoded, Size size) {
  const float quality = decoded.quality == 0 ? kUnknownQuality : decoded.quality;
  const float step = kCoarseStep * (quality < 50 ? 50 / quality : 2 - quality / 50);
  const float shrink = static_cast<float>(size.width) / static_cast<float>(decoded.full_size.width);
  return std::sqrt((step * step * shrink * shrink + kRoundings) / 12);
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
  // The ground's level and the alpha come first, and two bytes on the encoding last.
  const std::size_t transparency = is_transparent ? 1 + pixels_at(size, 0) : 0;
  return transparency + pixels_at(size, 0) + 2 * pixels_at(size, color_level_of(size)) + 2;
}

std::string Pyramid::pack(const Decoded& decoded, Size size) {
  const bool fits = decoded.picture.size == size;
  const Picture resampled = fits ? Picture{} : resample(decoded.picture, size);
  const Picture& picture = fits ? decoded.picture : resampled;

  std::string packed(packed_bytes(size, !picture.alpha.empty()), '\0');
  auto* to = reinterpret_cast<std::uint8_t*>(packed.data());
  if (!picture.alpha.empty()) {
    *to = picture.ground;
    to = std::ranges::copy(picture.alpha, to + 1).out;
  }
  const int level = color_level_of(size);
  std::uint8_t* blue = to + pixels_at(size, 0);
  const std::size_t width = size.width;
  const ColorSums zeros{std::vector<std::int16_t>(width), std::vector<std::int16_t>(width)};
  ColorSums sums = zeros;
  for (std::size_t y = 0; y < size.height; ++y) {
    split_row(&picture.rgb[3 * width * y], width, to + width * y, sums[0].data(), sums[1].data());
    if ((y + 1) % (1U << level) == 0) {
      write_colors(std::exchange(sums, zeros), level, blue, blue + pixels_at(size, level));
      blue += width >> level;
    }
  }
  packed[packed.size() - 2] = static_cast<char>(decoded.format);
  packed.back() = static_cast<char>(
      std::lround(std::min(kNoiseUnits * coding_noise_of(decoded, size), 255.0F)));
  return packed;
}

Pyramid::Pyramid(Size size, std::string_view packed)
    : color_level_(color_level_of(size)),
      coding_noise_(static_cast<float>(static_cast<std::uint8_t>(packed.back())) / kNoiseUnits),
      format_(static_cast<Format>(packed[packed.size() - 2])) {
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
