#include "libsig/decode/inspect/byte_scans.hpp"

#include <xxhash.h>
// Has the same calls choose their vector code at run time.
#ifdef AKIN_HAS_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

#include <algorithm>
#include <cstring>
#include <new>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libsig/decode/inspect/byte_scans.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sig::inspection::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Within a scan, 0xFF is followed by a stuffed zero or by the code of a restart marker.
std::size_t find_end_of_scan(const std::uint8_t* bytes, std::size_t count) {
  const hn::ScalableTag<std::uint8_t> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto codes_at = [&](std::size_t index) HWY_ATTR {
    return hn::IfThenElseZero(hn::Eq(hn::LoadU(tag, bytes + index), hn::Set(tag, 0xFF)),
                              hn::LoadU(tag, bytes + index + 1));
  };

  std::size_t index = 0;
  while (index + 1 < count) {
    while (
        index + 2 * lanes < count &&
        hn::AllTrue(tag, hn::Eq(hn::Or(codes_at(index), codes_at(index + lanes)), hn::Zero(tag)))) {
      index += 2 * lanes;
    }
    for (const std::size_t end = std::min(index + 2 * lanes, count - 1); index < end; ++index) {
      if (bytes[index] == 0xFF && bytes[index + 1] != 0 && (bytes[index + 1] & 0xF8) != 0xD0) {
        return index;
      }
    }
  }
  return bytes[count - 1] == 0xFF ? count - 1 : count;
}

}  // namespace sig::inspection::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sig::inspection {

HWY_EXPORT(find_end_of_scan);

std::size_t find_end_of_scan(std::string_view bytes) {
  return HWY_DYNAMIC_DISPATCH(find_end_of_scan)(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                bytes.size());
}

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Digest::Digest() : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) {
    throw std::bad_alloc();
  }
  XXH3_64bits_reset(state_.get());
}

void Digest::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t Digest::value() const {
  return XXH3_64bits_digest(state_.get());
}

void ZeroRuns::add(std::string_view bytes) {
  const auto is_zero_word = [&](std::size_t index) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[index], sizeof word);
    return word == 0;
  };
  const auto end_of_run = [&](std::size_t index) {
    while (index + sizeof(std::uint64_t) <= bytes.size() && is_zero_word(index)) {
      index += sizeof(std::uint64_t);
    }
    return std::min(bytes.find_first_not_of('\0', index), bytes.size());
  };
  const auto note = [&](std::uint64_t run) {
    longest = std::max(longest, run >= kLeastZeroRun ? run : 0);
  };

  const std::size_t leading = end_of_run(0);
  trailing += leading;
  note(trailing);
  if (leading == bytes.size()) {
    return;
  }

  // A run that counts covers one of the words that are sampled.
  constexpr std::size_t kStep = kLeastZeroRun - sizeof(std::uint64_t);
  for (std::size_t index = leading; index + sizeof(std::uint64_t) <= bytes.size(); index += kStep) {
    if (is_zero_word(index)) {
      const std::size_t first = bytes.find_last_not_of('\0', index) + 1;
      index = end_of_run(index);
      note(index - first);
    }
  }
  trailing = bytes.size() - 1 - bytes.find_last_not_of('\0');
}

}  // namespace sig::inspection
#endif
