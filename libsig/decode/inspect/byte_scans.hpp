#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

struct XXH3_state_s;

// What is done to every byte of a picture's coded data.

namespace sig::inspection {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

/// The same hash, of bytes that come piece by piece.
class Digest {
 public:
  Digest();
  void add(std::string_view bytes);
  std::uint64_t value() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

/// Shorter runs of zeros are not looked for. Disks and transfers lose 512 bytes or more.
inline constexpr std::uint64_t kLeastZeroRun = 64;

/// Measures runs of zeros in bytes that come piece by piece.
struct ZeroRuns {
  /// 0 if there is none of kLeastZeroRun.
  std::uint64_t longest = 0;
  /// However short.
  std::uint64_t trailing = 0;

  void add(std::string_view bytes);
};

/// Where the first JPEG marker starts that ends a scan, or a last byte that may be half of one.
/// Otherwise the size of `bytes`, which may not be empty.
std::size_t find_end_of_scan(std::string_view bytes);

}  // namespace sig::inspection
