#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "libsig/decode/source.hpp"

namespace sig {

/// A window onto the bits of one JPEG scan, with stuffed bytes and restart markers taken out.
class ScanData {
 public:
  /// Small enough to stay in cache, large enough that dividing it among lanes costs little.
  static constexpr std::size_t kWindowBytes = 384 << 10;

  ScanData(Source& source, std::uint64_t offset);

  /// Drops the first `spent` bytes of the window and reads on. False if that brought nothing new.
  bool advance(std::size_t spent);

  /// Followed by kOverrunBytes of zeros.
  std::span<const std::uint8_t> bytes() const { return {window_.get(), size_}; }

  /// Where the restart markers stood that the last advance() met.
  std::span<const std::uint32_t> restarts() const { return restarts_; }

 private:
  /// Bounds the bookkeeping for a file that has a marker after every few bytes.
  static constexpr std::size_t kMostRestarts = 2048;

  /// Compacts `count` raw bytes that follow the window into it. Returns how many it used.
  std::size_t unstuff(std::size_t count);

  Source& source_;
  std::uint64_t offset_;
  std::unique_ptr<std::uint8_t[]> window_;
  std::size_t size_ = 0;
  std::vector<std::uint32_t> restarts_;
  std::uint32_t restarts_met_ = 0;
  bool has_ended_ = false;
};

}  // namespace sig
