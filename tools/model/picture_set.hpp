#pragma once

#include <filesystem>
#include <vector>

#include "libsig/codes/extractor.hpp"
#include "libsig/codes/train/matrix.hpp"
#include "libsig/decode/decode.hpp"
#include "libsig/match/similar/evaluation.hpp"

namespace model_tool {

/// A picture as describe() takes it.
struct Square {
  sig::Picture picture;
  sig::Size full_size;
};

/// These two throw if the file is no picture.
sig::Decoded read_picture(const std::filesystem::path& file, std::uint32_t side);
Square read_square(const std::filesystem::path& file);

struct PictureSet {
  /// The files below `folder`, by path, each labelled by the folder that it is in.
  static PictureSet of_classes(const std::filesystem::path& folder);

  /// Every row.
  std::vector<sig::Row> rows() const;

  /// A row for each picture.
  sig::Matrix feature_vectors(const sig::CellBasis& basis) const;

  std::vector<sig::Descriptor> descriptors() const;

  std::vector<std::filesystem::path> files;
  std::vector<sig::LabelSet> labels;
};

sig::Features features_of(const Square& square, const sig::CellBasis& basis);

}  // namespace model_tool
