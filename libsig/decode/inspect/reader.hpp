#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "libsig/decode/source.hpp"

namespace sig::inspection {

using namespace std::string_view_literals;

/// The most that is held of one block of metadata, packed or unpacked. XMP with a depth map in it
/// reaches a few megabytes.
inline constexpr std::size_t kMaxBlockBytes = 32 << 20;

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end > begin ? end - begin : 0; }
};

/// Does not wrap around.
inline Range range_at(std::uint64_t offset, std::uint64_t count) {
  return {offset, offset + std::min(count, UINT64_MAX - offset)};
}

inline std::span<const std::uint8_t> unsigned_bytes(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

inline bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Takes fields off the front of some bytes. Past their end, fields are empty or zero.
struct Fields {
  std::string_view rest;
  std::endian order = std::endian::big;

  std::string_view take(std::uint64_t count);
  std::uint64_t number(std::size_t length);
  /// Takes its terminating zero too.
  std::string_view text();
  /// Takes `prefix`, if that comes next.
  bool skip(std::string_view prefix);
};

/// Reads a Source through a buffer, and within a budget of a few times its size, so that offsets
/// that overlap or go round in circles cannot take long. Past the budget, the file seems to end.
class Reader {
 public:
  explicit Reader(Source& source);

  Source& source() { return source_; }
  std::uint64_t size() const { return source_.size(); }

  /// Whether anything was withheld, for the budget or for kMaxBlockBytes.
  bool has_met_limit() const { return has_met_limit_; }

  /// The first bytes of `range`: as many as are at hand, and at least `least` unless the range or
  /// the file ends before. Valid until the next call.
  std::string_view piece(Range range, std::size_t least = 1);

  /// Calls `sink` with all of `range` that the file has, piece by piece.
  template <typename Sink>
  void stream(Range range, const Sink& sink) {
    for (std::string_view part = piece(range); !part.empty(); part = piece(range)) {
      range.begin += part.size();
      spend(part.size());
      sink(part);
    }
  }

  std::string bytes(Range range);
  std::string bytes(std::uint64_t offset, std::uint64_t count) {
    return bytes(range_at(offset, count));
  }

  std::uint64_t number(std::uint64_t offset, std::size_t length,
                       std::endian order = std::endian::big);

 private:
  void fill(std::uint64_t offset, std::uint64_t count);
  void spend(std::uint64_t bytes) { budget_ -= std::min(budget_, bytes); }

  Source& source_;
  std::unique_ptr<std::uint8_t[]> buffer_;
  Range buffered_;
  std::uint64_t budget_;
  bool has_met_limit_ = false;
};

}  // namespace sig::inspection
