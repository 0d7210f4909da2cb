#pragma once

#include <span>
#include <vector>

#include "libsig/match/similar/look_alikes.hpp"

namespace sig {

/// Code columns held in memory, for trying a model out before any index uses it.
class CodeTable {
 public:
  CodeTable(const Model& model, std::span<const Descriptor> descriptors) {
    embeddings_.reserve(descriptors.size());
    for (const Descriptor& descriptor : descriptors) {
      const Codes codes = model.encode(descriptor);
      hashes_.push_back(codes.hash);
      wide_.push_back(codes.wide);
      embeddings_.push_back(codes.embedding);
    }
  }

  CodeColumns columns() const { return {hashes_, wide_, embeddings_}; }
  Codes operator[](Row row) const { return {hashes_[row], wide_[row], embeddings_[row]}; }

 private:
  std::vector<std::uint64_t> hashes_;
  std::vector<WideCode> wide_;
  std::vector<Embedding> embeddings_;
};

}  // namespace sig
