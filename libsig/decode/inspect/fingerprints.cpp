#include "libsig/decode/inspect/fingerprints.hpp"

#include <algorithm>
#include <numeric>

namespace sig {
namespace {

constexpr int kHashBits = 27;
static_assert(Fingerprints::kSets < 1 << (32 - kHashBits));

/// Sets are numbered from 1 here, so that an empty slot is in none.
std::uint32_t slot_for(std::size_t set, std::uint64_t hash) {
  return (set + 1) << kHashBits | hash % (1 << kHashBits);
}

bool is_in(std::size_t set, std::uint32_t slot) {
  return slot >> kHashBits == set + 1;
}

}  // namespace

Fingerprints::Fingerprints(std::span<const std::set<std::uint64_t>, kSets> hashes) {
  std::array<std::size_t, kSets> counts{};
  std::ranges::transform(hashes, counts.begin(), std::ranges::size);
  while (std::reduce(counts.begin(), counts.end()) > slots_.size()) {
    *std::ranges::max_element(counts) = 1;
  }

  std::size_t used = 0;
  for (std::size_t set = 0; set < kSets; ++set) {
    if (counts[set] == 1) {
      slots_[used++] = slot_for(set, std::reduce(hashes[set].begin(), hashes[set].end()));
      continue;
    }
    for (const std::uint64_t hash : hashes[set]) {
      slots_[used++] = slot_for(set, hash);
    }
  }
}

std::uint32_t Fingerprints::sum(std::size_t set) const {
  std::uint32_t total = 0;
  for (const std::uint32_t slot : slots_) {
    total = is_in(set, slot) ? slot_for(set, total + slot) : total;
  }
  return total;
}

bool Fingerprints::includes(const Fingerprints& other, std::size_t set) const {
  return sum(set) == other.sum(set) || std::ranges::all_of(other.slots_, [&](std::uint32_t slot) {
           return !is_in(set, slot) || std::ranges::find(slots_, slot) != slots_.end();
         });
}

}  // namespace sig
