#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

#include "libsig/match/hamming/row_set.hpp"

namespace sig {

/// A way to order rows by Hamming distances, as `--by` writes it.
struct Ranking {
  static constexpr std::array<std::string_view, 4> kCodeNames{"color", "texture", "shape", "hash"};

  /// The codes whose distances are added, by their place in kCodeNames.
  using Mix = std::bitset<kCodeNames.size()>;

  /// Orders the rows that the stage before kept, and keeps the first of them.
  struct Stage {
    /// Each breaks the ties of the one before.
    std::vector<Mix> levels;
    std::size_t keep = SIZE_MAX;
  };

  /// Reads "color+texture", "color,shape" or "color:200,shape", or says what is wrong with it.
  static tl::expected<Ranking, std::string> parse(std::string_view text);

  std::vector<Stage> stages;
};

/// The short codes of one picture.
struct ShortCodes {
  /// Colour, texture and shape.
  std::array<std::uint32_t, 3> properties{};
  std::uint64_t hash = 0;
};

/// The short codes of every row of a collection.
struct ShortCodeColumns {
  std::array<std::span<const std::uint32_t>, 3> properties;
  std::span<const std::uint64_t> hashes;
  /// Orders rows that tie in every distance, before their position does. If it is made from a
  /// picture's content, answers do not depend on the order in which pictures were added.
  std::span<const std::uint32_t> tie_breakers;
};

struct Ranked {
  Row row = 0;
  /// The share of bits that agree in the last stage's first level.
  float score = 0;
};

/// The first `count` rows of `among`, exactly. The distance to several examples is the sum of the
/// distances to each of `like` and to the opposite of each of `unlike`. `like` must not be empty.
std::vector<Ranked> rank(const Ranking& ranking, const ShortCodeColumns& columns,
                         std::span<const ShortCodes> like, std::span<const ShortCodes> unlike,
                         std::size_t count, const RowSet& among);

}  // namespace sig
