#include "libsig/codes/train/fitting.hpp"

#include <memory>

#include "libsig/match/similar/code_table.hpp"

namespace sig {

Model fit_model(std::span<const Descriptor> descriptors, const AffineMap& embedding,
                const Hasher& hasher, std::uint64_t fitted_to) {
  const auto weights = std::make_unique<ModelWeights>();
  embedding.store(weights->embedding);
  const CodeTable table(Model(*weights, fitted_to), descriptors);
  hasher(as_points(table.columns().embeddings)).store(weights->hash);
  return {*weights, fitted_to};
}

}  // namespace sig
