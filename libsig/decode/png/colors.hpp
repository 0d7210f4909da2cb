#pragma once

#include <cstdint>
#include <vector>

#include "libsig/decode/png/header.hpp"

namespace sig {

/// Turns rows of a PNG file's samples into bytes of grey or RGB, laid on white.
class PngColors {
 public:
  /// `header` must outlive this.
  explicit PngColors(const PngHeader& header);

  std::uint32_t channels() const { return header_.is_grey ? 1 : 3; }

  /// The result may be `samples` itself. It is valid until the next call.
  const std::uint8_t* convert(const std::uint8_t* samples, std::size_t width);

 private:
  const std::uint8_t* unpack(const std::uint8_t* samples, std::size_t count);
  void look_up(const std::uint8_t* places, std::size_t width);
  void whiten_clear_color(const std::uint8_t* samples, std::size_t width);

  const PngHeader& header_;
  /// Three bytes an entry, and one to spare. Grey of fewer than eight bits has one too.
  std::vector<std::uint8_t> palette_;
  std::vector<std::uint8_t> unpacked_;
  std::vector<std::uint8_t> result_;
};

}  // namespace sig
