#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "libsig/meaning/pack_format.hpp"

namespace sig {

/// Writes a pack's sections one after another, and then its header. Members throw
/// std::system_error.
class PackWriter {
 public:
  explicit PackWriter(int file) : file_(file) {}

  void append(Bytes bytes);

  /// Pads with zeros up to where an array may start.
  void align();

  /// What was appended since the last call.
  Section end_section();

  /// Fills in the header's checksum.
  void finish(PackHeader header);

 private:
  void flush();
  void write_at(std::uint64_t offset, Bytes bytes) const;

  int file_;
  std::uint64_t offset_ = sizeof(PackHeader);
  Section section_;
  std::vector<std::byte> pending_;
};

}  // namespace sig
