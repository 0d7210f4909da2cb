#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "libsig/image/geometry.hpp"
#include "libsig/match/copies/search/find_copies.hpp"

/// The signature of a scene of overlapping discs. `view` takes the picture's unit frame to the
/// scene's, and `grain` seeds a faint noise, as re-saving would add.
inline sig::CopySignature sign_scene(unsigned seed, const sig::Affine& view = {},
                                     unsigned grain = 0) {
  using sig::Point;
  constexpr int kSide = sig::kSide;
  const sig::Affine to_picture = sig::to_pixels(kSide, kSide) * view.inverse();
  const Point zoom = to_picture.inverse().zoom();

  std::mt19937 random(seed);
  std::uniform_real_distribution<float> unit(-0.5F, 0.5F);
  std::vector<float> levels(kSide * kSide, 128);
  for (int disc = 0; disc < 150; ++disc) {
    const Point centre = to_picture({unit(random) * 1.1F, unit(random) * 1.1F});
    const float radius = 0.055F + 0.07F * unit(random);
    const float level = 128 + 230 * unit(random);
    const Point reach{radius / zoom.x + 1, radius / zoom.y + 1};
    for (int y = std::max(0.0F, centre.y - reach.y); y < std::min<float>(kSide, centre.y + reach.y);
         ++y) {
      for (int x = std::max(0.0F, centre.x - reach.x);
           x < std::min<float>(kSide, centre.x + reach.x); ++x) {
        const float inside =
            radius - Point{(x - centre.x) * zoom.x, (y - centre.y) * zoom.y}.length();
        float& pixel = levels[y * kSide + x];
        pixel += (level - pixel) * std::clamp(inside * kSide / 1.5F + 0.5F, 0.0F, 1.0F);
      }
    }
  }

  std::minstd_rand noise(grain + 1);
  sig::Picture square{{kSide, kSide}, std::vector<std::uint8_t>(3 * levels.size())};
  for (std::size_t at = 0; at < levels.size(); ++at) {
    std::fill_n(&square.rgb[3 * at], 3, static_cast<std::uint8_t>(levels[at] + noise() % 5));
  }
  sig::Decoded decoded;
  decoded.full_size = {static_cast<std::uint32_t>(zoom.x * kSide * 1000),
                       static_cast<std::uint32_t>(zoom.y * kSide * 1000)};
  return sig::copy_signature(decoded, square);
}

/// Signatures laid out as an index has them.
class Collection {
 public:
  sig::Row add(const sig::CopySignature& signature) {
    for (std::size_t word = 0; word < keys_.size(); ++word) {
      keys_[word].push_back(signature.keys[word]);
    }
    sketches_.push_back(signature.sketch);
    thumbnails_.push_back(signature.thumbnail);
    return thumbnails_.size() - 1;
  }

  std::size_t rows() const { return thumbnails_.size(); }
  sig::RowSet all() const { return {rows(), true}; }

  sig::CopyColumns columns() const {
    sig::CopyColumns columns{{}, sketches_, thumbnails_};
    std::ranges::copy(keys_, columns.keys.begin());
    return columns;
  }

 private:
  std::array<std::vector<std::uint64_t>, sig::kCopyKeyWords> keys_;
  std::vector<sig::CopySketch> sketches_;
  std::vector<sig::CopyThumbnail> thumbnails_;
};
