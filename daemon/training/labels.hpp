#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "akin/protocol.hpp"
#include "daemon/query/context.hpp"
#include "libsig/match/similar/evaluation.hpp"

namespace akind {

struct LabelledPicture {
  std::string path;
  FileRow file = 0;
  PictureRow picture = 0;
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
                               std::span<const akin::LabelledFile> files, Until until,
                               const Context& context);

}  // namespace akind
