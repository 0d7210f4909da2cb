#pragma once

#include <cstddef>

namespace sig {

inline constexpr std::size_t kCacheLine = 64;

/// Starts to bring all of `object` into the cache.
inline void prefetch(const auto& object) {
  for (std::size_t at = 0; at < sizeof object; at += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + at);
  }
}

}  // namespace sig
