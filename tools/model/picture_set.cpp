#include "tools/model/picture_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace model_tool {

namespace fs = std::filesystem;

sig::Decoded read_picture(const fs::path& file, std::uint32_t side) {
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rb"));
  if (!stream) {
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  }
  auto decoded = sig::decode(fileno(stream.get()), side);
  if (!decoded) {
    throw std::runtime_error(fmt::format("{} {}", file.string(), decoded.error().reason));
  }
  return std::move(*decoded);
}

Square read_square(const fs::path& file) {
  const sig::Decoded decoded = read_picture(file, sig::kSide);
  return {sig::resample(decoded.picture, {sig::kSide, sig::kSide}), decoded.full_size};
}

sig::Features features_of(const Square& square, const sig::CellBasis& basis) {
  return sig::measure_features(sig::to_lab(square.picture), square.full_size, basis);
}

PictureSet PictureSet::of_classes(const fs::path& folder) {
  PictureSet set;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) {
      set.files.push_back(entry.path());
    }
  }
  if (set.files.empty()) {
    throw std::runtime_error(fmt::format("{} holds no pictures", folder.string()));
  }
  std::ranges::sort(set.files);

  std::uint32_t label = 0;
  for (std::size_t at = 0; at < set.files.size(); ++at) {
    label += at > 0 && set.files[at].parent_path() != set.files[at - 1].parent_path() ? 1 : 0;
    set.labels.push_back({label});
  }
  return set;
}

std::vector<sig::Row> PictureSet::rows() const {
  std::vector<sig::Row> all(files.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

sig::Matrix PictureSet::feature_vectors(const sig::CellBasis& basis) const {
  sig::Matrix vectors(files.size(), sig::kFeatureCount);
  for (std::size_t row = 0; row < files.size(); ++row) {
    std::ranges::copy(sig::feature_vector(features_of(read_square(files[row]), basis)),
                      &vectors(row, 0));
  }
  return vectors;
}

std::vector<sig::Descriptor> PictureSet::descriptors() const {
  std::vector<sig::Descriptor> all;
  for (const fs::path& file : files) {
    const Square square = read_square(file);
    all.push_back(sig::describe(square.picture, square.full_size).descriptor);
  }
  return all;
}

}  // namespace model_tool
