#pragma once

#include <bitset>
#include <memory>

#include "libsig/codes/model.hpp"
#include "tools/model/picture_set.hpp"

namespace model_tool {

/// Some of sig::kFeatureBlocks.
using Blocks = std::bitset<sig::kFeatureBlocks.size()>;

struct Fitted {
  /// A descriptor for each row of `vectors`.
  std::vector<sig::Descriptor> reduce(const sig::Matrix& vectors) const;

  std::unique_ptr<sig::Extractor> extractor;
  std::unique_ptr<sig::Model> model;
};

/// How the default model is made from a folder of classes.
class Recipe {
 public:
  /// Reads and measures the pictures.
  explicit Recipe(const std::filesystem::path& folder);

  const sig::CellBasis& basis() const { return basis_; }

  /// The descriptor ignores the features that are not in `blocks`.
  Fitted fit(Blocks blocks) const;

 private:
  void fit_reduction(Blocks blocks, sig::Extractor& extractor) const;

  PictureSet set_;
  sig::CellBasis basis_;
  sig::PropertyValues thresholds_{};
  sig::Matrix vectors_;
  sig::Matrix covariance_;
  sig::Matrix between_classes_;
  /// The covariance of what changes when a picture is mirrored, re-exposed and framed.
  sig::Matrix nuisance_;
};

}  // namespace model_tool
