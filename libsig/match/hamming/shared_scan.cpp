#include "libsig/match/hamming/shared_scan.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "libsig/match/hamming/shortlist.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/match/hamming/shared_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// AVX2 has no popcount, and most of a lone scan goes into cutting codes into nibbles and adding up
// within each. Here a tile of rows is cut up once, into a plane for each nibble. A query then takes
// one byte shuffle and one addition a plane for a whole vector of rows, as in the "fast scan" of
// André, Kermarrec and Le Scouarnec (2015).

HWY_BEFORE_NAMESPACE();
namespace sig::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The planes of a hash then fill a quarter of the first-level cache.
constexpr std::size_t kTileRows = 512;
constexpr std::size_t kTileWords = kTileRows / RowSet::kWordBits;

// So many sums stay in registers, and share each load of a table.
constexpr std::size_t kVectors = 8;

// Past this many rows a query is left to a scan of its own, which bounds the memory.
constexpr std::size_t kMostOffered = 100'000;

using NibbleTable = std::array<std::uint8_t, 16>;

/// One example's part in the scan.
struct NibbleQuery {
  template <typename Code>
  void add(Code code) {
    for (std::size_t nibble = 0; nibble < 2 * sizeof code; ++nibble) {
      NibbleTable& table = tables.emplace_back();
      for (unsigned value = 0; value < table.size(); ++value) {
        table[value] = std::popcount(value ^ (code >> 4 * nibble & 15));
      }
    }
  }

  bool is_given_up() const { return shortlist.offered() > kMostOffered; }

  Shortlist shortlist;
  /// For each plane, the distance of each value.
  std::vector<NibbleTable> tables{};
};

/// Fills the planes of a column's nibbles for the tile from `first` on, and gives their end.
template <typename Code>
HWY_INLINE std::uint8_t* cut_up(std::span<const Code> column, std::size_t first,
                                std::uint8_t* HWY_RESTRICT planes) {
  static_assert(std::endian::native == std::endian::little);
  const auto* HWY_RESTRICT bytes = reinterpret_cast<const std::uint8_t*>(column.data() + first);
  const std::size_t rows = std::min(kTileRows, column.size() - first);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t byte = 0; byte < sizeof(Code); ++byte) {
      const std::uint8_t value = bytes[row * sizeof(Code) + byte];
      planes[2 * byte * kTileRows + row] = value & 15;
      planes[(2 * byte + 1) * kTileRows + row] = value >> 4;
    }
  }
  return planes + 2 * sizeof(Code) * kTileRows;
}

HWY_INLINE void offer_if_among(Row row, std::uint8_t distance, const RowSet& among,
                               Shortlist& shortlist) {
  if (row < among.rows() && among.contains(row)) {
    shortlist.offer(row, distance);
  }
}

HWY_INLINE void scan_tile(const std::uint8_t* planes, Row first, const RowSet& among,
                          NibbleQuery& query) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t row = 0; row < kTileRows; ++row) {
    std::uint8_t distance = 0;
    for (std::size_t plane = 0; plane < query.tables.size(); ++plane) {
      distance += query.tables[plane][planes[plane * kTileRows + row]];
    }
    offer_if_among(first + row, distance, among, query.shortlist);
  }
#else
  const hn::CappedTag<std::uint8_t, kTileRows / kVectors> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  for (std::size_t row = 0; row < kTileRows; row += kVectors * kLanes) {
    hn::Vec<decltype(tag)> sums[kVectors];
    for (auto& sum : sums) {
      sum = hn::Zero(tag);
    }
    const std::uint8_t* plane = planes + row;
    for (const NibbleTable& table : query.tables) {
      const auto distances = hn::LoadDup128(tag, table.data());
      for (std::size_t at = 0; at < kVectors; ++at) {
        sums[at] += hn::TableLookupBytes(distances, hn::Load(tag, plane + at * kLanes));
      }
      plane += kTileRows;
    }

    auto least = sums[0];
    for (std::size_t at = 1; at < kVectors; ++at) {
      least = hn::Min(least, sums[at]);
    }
    const auto bound = hn::Set(tag, query.shortlist.bound());
    if (HWY_LIKELY(hn::AllFalse(tag, least < bound))) {
      continue;
    }

    HWY_ALIGN std::uint8_t found[kVectors * kLanes];
    std::array<std::uint64_t, kVectors> near{};
    unsigned vectors = 0;
    for (std::size_t at = 0; at < kVectors; ++at) {
      hn::Store(sums[at], tag, found + at * kLanes);
      hn::StoreMaskBits(tag, sums[at] < bound, reinterpret_cast<std::uint8_t*>(&near[at]));
      vectors |= unsigned{near[at] != 0} << at;
    }
    for (; vectors != 0; vectors &= vectors - 1) {
      const std::size_t at = std::countr_zero(vectors);
      for (std::uint64_t left = near[at]; left != 0; left &= left - 1) {
        const std::size_t place = at * kLanes + std::countr_zero(left);
        offer_if_among(first + row + place, found[place], among, query.shortlist);
      }
    }
  }
#endif
}

}  // namespace

void scan_together(Ranking::Mix mix, const ShortCodeColumns& columns,
                   std::span<const ShortCodes> examples, std::size_t count, const RowSet& among,
                   std::span<std::optional<std::vector<Row>>> found) {
  // Calls `visit` with each column of the mix, and the example's code for it.
  const auto for_each_code = [&](const ShortCodes& example, auto visit) HWY_ATTR {
    for (std::size_t code = 0; code < columns.properties.size(); ++code) {
      if (mix[code]) {
        visit(columns.properties[code], example.properties[code]);
      }
    }
    if (mix[columns.properties.size()]) {
      visit(columns.hashes, example.hash);
    }
  };

  constexpr std::size_t kMostBits = 3 * 32 + 64;
  std::vector queries(examples.size(), NibbleQuery{{count, kMostBits, Ties::kAll}});
  for (std::size_t at = 0; at < examples.size(); ++at) {
    for_each_code(examples[at], [&](auto /*column*/, auto code) { queries[at].add(code); });
  }

  HWY_ALIGN std::uint8_t planes[kMostBits / 4 * kTileRows] = {};
  for (std::size_t word = among.next_word(0); word < among.words().size();
       word = among.next_word(word + kTileWords)) {
    const Row first = word * RowSet::kWordBits;
    std::uint8_t* next = planes;
    for_each_code({},
                  [&](auto column, auto /*code*/) HWY_ATTR { next = cut_up(column, first, next); });
    for (NibbleQuery& query : queries) {
      if (!query.is_given_up()) {
        scan_tile(planes, first, among, query);
      }
    }
  }

  for (std::size_t at = 0; at < examples.size(); ++at) {
    if (!queries[at].is_given_up()) {
      const std::vector<Neighbor> nearest = queries[at].shortlist.sorted();
      std::ranges::transform(nearest, found[at].emplace(nearest.size()).begin(), &Neighbor::row);
    }
  }
}

}  // namespace sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig {

HWY_EXPORT(scan_together);

std::vector<std::optional<std::vector<Row>>> contenders(const Ranking& ranking,
                                                        const ShortCodeColumns& columns,
                                                        std::span<const ShortCodes> examples,
                                                        std::size_t count, const RowSet& among) {
  // With more, offering rows takes longer than finding them, and sharing gains little.
  constexpr std::size_t kMostKept = 5000;
  const Ranking::Stage& stage = ranking.stages.front();
  const std::size_t keep = ranking.stages.size() == 1 ? std::min(stage.keep, count) : stage.keep;

  std::vector<std::optional<std::vector<Row>>> found(examples.size());
  if (keep <= kMostKept) {
    HWY_DYNAMIC_DISPATCH(scan_together)
    (stage.levels.front(), columns, examples, keep + 1, among, found);
  }
  return found;
}

}  // namespace sig
#endif
