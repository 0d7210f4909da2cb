#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libsig/decode/stored.hpp"

namespace sig {

inline constexpr int kDeepBits = 16;

/// How a codec's rows hold their pixels.
struct RowLayout {
  /// As Raster::channels.
  std::uint32_t colors = 3;
  /// Whether alpha follows the colours of each pixel.
  bool has_alpha = false;
  bool is_premultiplied = false;
  /// Whether CMYK is to become RGB, as if the inks were ideal.
  bool mixes_inks = false;
  /// If set, a sample has two bytes in the machine's order, and white has so many bits set.
  std::optional<int> white_bits{};
};

/// The pixels that a row brings: `count` of them, at every `step`th place from `first` on.
struct Columns {
  std::uint32_t first = 0;
  std::uint32_t step = 1;
  std::uint32_t count = 0;
};

/// A Shrinker for rows of any depth, with or without alpha. It lays them on white, and keeps the
/// alpha apart. That costs nothing until a pixel is not opaque.
class RowShrinker {
 public:
  RowShrinker(Size source, const RowLayout& layout, Size target,
              Shrinker::Order order = Shrinker::Order::kInOrder);

  void add_row(int row, const std::uint8_t* samples) {
    add_row(row, samples, {0, 1, source_.width});
  }
  void add_row(int row, const std::uint8_t* samples, Columns columns);

  /// Rows that never came are opaque.
  Raster finish() &&;

 private:
  void add_transparency(int row, const std::uint8_t* samples, Columns columns);
  const std::uint8_t* spread(const std::uint8_t* samples, std::size_t channels, Columns columns);

  Size source_;
  RowLayout layout_;
  Size target_;
  Shrinker::Order order_;

  Shrinker colors_;
  /// Of 255 less alpha, to which an opaque row adds nothing.
  std::optional<Shrinker> transparency_;
  int last_transparent_row_ = 0;
  bool hides_detail_ = false;
  /// The bits that are set in any deep sample.
  std::uint16_t bits_seen_ = 0;

  std::vector<std::uint8_t> narrowed_;
  std::vector<std::uint8_t> flattened_;
  std::vector<std::uint8_t> mixed_;
  std::vector<std::uint8_t> transparent_;
  std::vector<std::uint8_t> spread_;
};

/// Instruments write 10 or 12 bits into samples of 16, which viewers show as black. Such a file is
/// read a second time, with the white that it uses. `read` takes RowLayout::white_bits.
template <typename Read>
StoredOrError read_at_used_depth(const Read& read) {
  // One bit above 12, which resampling overshoots. With more, a picture can be made out as it is.
  constexpr int kMostDarkBits = 13;

  StoredOrError stored = read(kDeepBits);
  const int bits = stored ? stored->raster.used_bits : 0;
  if (bits == 0 || bits > kMostDarkBits) {
    return stored;
  }

  stored = Stored{};
  stored = read(bits);
  if (stored) {
    stored->gain_bits = kDeepBits - bits;
  }
  return stored;
}

}  // namespace sig
