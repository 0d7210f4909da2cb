#pragma once

#include <cstdint>
#include <vector>

#include "libsig/meaning/pack_format.hpp"
#include "libsig/meaning/vocabulary.hpp"

namespace sig {

/// A pack in memory. Each member checks what it hands out against its checksum, anew at each call,
/// and throws BadPack. What they return points into the mapping.
class MappedPack {
 public:
  explicit MappedPack(int file);
  MappedPack(const MappedPack&) = delete;
  MappedPack& operator=(const MappedPack&) = delete;
  ~MappedPack();

  const Shape& shape() const { return header_.shape; }

  PictureWeights picture_tower() const;
  TextWeights text_tower() const;
  Vocabulary vocabulary() const;
  std::vector<float> token_embedding(std::uint32_t token) const;

 private:
  Bytes section(SectionName name) const;
  Bytes checked_section(SectionName name) const;

  PackHeader header_;
  std::span<std::byte> mapping_;
};

}  // namespace sig
