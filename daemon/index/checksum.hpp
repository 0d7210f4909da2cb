#pragma once

#include <xxhash.h>

#include <cstdint>
#include <stdexcept>

#include "daemon/bytes.hpp"

namespace akind {

/// The index file holds something that its writer cannot have written.
class DamagedIndex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Pass one checksum as the `seed` of the next to cover several pieces.
inline std::uint64_t checksum(std::string_view bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace akind
