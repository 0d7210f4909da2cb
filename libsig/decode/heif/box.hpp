#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libsig/decode/source.hpp"

namespace sig {

/// What is left to read of one box of an ISO media file (ISO/IEC 14496-12). Reading past its end
/// gives zeros, and a box that is missing is empty, so callers check only what they end up with.
/// The source must outlive it.
class Box {
 public:
  Box() = default;

  /// The whole of `source`, as the content of a box.
  explicit Box(Source& source) : source_(&source), end_(source.size()) {}

  bool is(std::string_view kind) const { return kind_ == kind; }
  const std::string& kind() const { return kind_; }

  std::uint64_t position() const { return position_; }
  std::uint64_t left() const { return end_ - position_; }

  void skip(std::uint64_t bytes);

  /// A big-endian number of up to eight bytes.
  std::uint64_t number(std::size_t bytes);

  /// Reads the byte of version and the three of flags that many boxes start with.
  std::uint64_t version() { return number(4) >> 24; }

  std::string text(std::size_t length);
  std::vector<std::uint8_t> rest() const { return peek(left()); }

  /// The boxes in the rest of this one, up to the first that does not fit.
  std::vector<Box> children() const;
  Box child(std::string_view kind) const;

 private:
  std::vector<std::uint8_t> peek(std::uint64_t count) const;

  Source* source_ = nullptr;
  std::string kind_;
  std::uint64_t position_ = 0;
  std::uint64_t end_ = 0;
};

/// The first of `boxes` that is a `kind`.
Box first_of(const std::vector<Box>& boxes, std::string_view kind);

}  // namespace sig
