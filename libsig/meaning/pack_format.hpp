#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "libsig/meaning/pack.hpp"
#include "libsig/meaning/weights.hpp"

// The bytes of a pack: a header, and four sections with no gaps. See docs/network.md.

namespace sig {

using Bytes = std::span<const std::byte>;

enum SectionName : std::uint8_t { kPictureTower, kTextTower, kVocabulary, kTokenTable, kSections };

struct Section {
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

/// Every array in a pack starts on a cache line.
inline constexpr std::size_t kPackAlignment = 64;

struct PackHeader {
  static constexpr std::array<char, 8> kMagic{'a', 'k', 'i', 'n', 'p', 'a', 'c', 'k'};
  static constexpr std::uint64_t kVersion = 1;

  std::uint64_t offset_of(SectionName name) const;
  std::uint64_t expected_checksum() const;

  std::array<char, 8> magic = kMagic;
  std::uint64_t version = kVersion;
  std::uint64_t unused_1 = 0;
  Shape shape;
  std::uint64_t unused_2 = 0;
  std::array<Section, kSections> sections;
  std::uint64_t unused_3 = 0;
  std::uint64_t checksum = 0;
};
static_assert(sizeof(PackHeader) == 2 * kPackAlignment && std::is_trivially_copyable_v<PackHeader>);

/// Starts each row of the token table, and is followed by `Shape::width` signed bytes. A text reads
/// a few rows of 200 MB, so each has a checksum of its own.
struct TokenRow {
  /// Of the rest of the row, seeded with the token's number.
  std::uint32_t checksum = 0;
  float scale = 0;
};

/// `row` is the whole row, with its TokenRow.
std::uint32_t token_row_checksum(Bytes row, std::uint32_t token);

std::uint64_t pack_checksum(Bytes bytes, std::uint64_t seed = 0);

/// A section's checksum is chained over pieces of this size, so that it can be made in a stream.
inline constexpr std::size_t kChecksumPiece = 1 << 20;

/// Throws BadPack unless the header is sound and the file is as long as it says.
PackHeader read_pack_header(int file);

/// Throws BadPack, saying that the pack is damaged, unless `is_sound`.
void require_sound(bool is_sound);

/// Fills `bytes` from `offset` on. False if the file ends first; throws std::system_error with
/// `action` if it cannot be read.
bool read_at(int file, std::uint64_t offset, std::span<std::byte> bytes, const char* action);

}  // namespace sig
