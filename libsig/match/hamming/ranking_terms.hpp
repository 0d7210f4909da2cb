#pragma once

#include "libsig/match/hamming/ranking.hpp"

namespace sig {

/// The Hamming distance from `bits` to one short code of a row, times `weight`.
struct RankingTerm {
  bool is_hash() const { return code == std::tuple_size_v<decltype(ShortCodes::properties)>; }
  int width() const { return is_hash() ? 64 : 32; }

  /// Its place in Ranking::kCodeNames.
  std::size_t code = 0;
  std::uint64_t bits = 0;
  std::uint32_t weight = 1;
};

/// What rank() adds up for one level.
std::vector<RankingTerm> terms_of(Ranking::Mix mix, std::span<const ShortCodes> like,
                                  std::span<const ShortCodes> unlike);

}  // namespace sig
