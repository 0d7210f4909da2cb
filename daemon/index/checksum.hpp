#pragma once

#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <type_traits>

namespace akind {

/// The index file holds something that its writer cannot have written.
class DamagedIndex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename Value>
requires std::is_trivially_copyable_v<Value> std::span<const std::byte> bytes_of(
    const Value& value) {
  return std::as_bytes(std::span(&value, 1));
}

/// Pass one checksum as the `seed` of the next to cover several pieces.
inline std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

inline std::uint64_t checksum(std::string_view text, std::uint64_t seed = 0) {
  return checksum(std::as_bytes(std::span(text)), seed);
}

}  // namespace akind
