#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>

namespace sig {

/// A few sets of values in a fixed space, of which one can ask whether another has no value more.
///
/// A slot has a set's number and 27 bits of one value's hash. Where the slots do not suffice, the
/// largest sets each shrink to the sum of their hashes, which still tells equal sets. So lack of
/// room only ever denies an inclusion. A false one takes a collision: at most one in six million.
class Fingerprints {
 public:
  static constexpr std::size_t kSets = 23;

  Fingerprints() = default;
  explicit Fingerprints(std::span<const std::set<std::uint64_t>, kSets> hashes);

  /// Of a whole set, however it is stored. Zero only if that is empty.
  std::uint32_t sum(std::size_t set) const;

  bool includes(const Fingerprints& other, std::size_t set) const;

  bool operator==(const Fingerprints&) const = default;

 private:
  /// As many as there are sets, so that each has room for its sum.
  std::array<std::uint32_t, kSets> slots_{};
};

}  // namespace sig
