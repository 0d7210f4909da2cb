#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/serve/handlers.hpp"
#include "libsig/match/similar/evaluation.hpp"

namespace akind {

struct LabelledPicture {
  std::string path;
  Row row = 0;
  sig::LabelSet labels;
  bool is_query = false;
};

/// The pictures that a request names, as rows of one view.
struct LabelledPictures {
  std::shared_ptr<const View> view;
  /// By path. A file with several names comes once, with the labels of all.
  std::vector<LabelledPicture> pictures;
  std::vector<akin::Path> missing;
  std::vector<akin::Path> borrowed;
};

/// Takes one of `folder` and `files`, and has their pictures indexed first. Below `folder`, a
/// picture's label is the subfolder that it, or a link to it, lies in at any depth.
LabelledPictures find_labelled(const std::optional<akin::Path>& folder,
                               std::span<const akin::LabelledFile> files, Context& context);

/// A CSV file that names the same pictures, with numbers for labels.
std::string labels_as_csv(std::span<const LabelledPicture> pictures);

/// What labels_as_csv() wrote, less the rows of the paths that `is_dropped` picks.
std::string labels_without(std::string_view csv,
                           const std::function<bool(const std::string&)>& is_dropped);

}  // namespace akind
