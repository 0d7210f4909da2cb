#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "daemon/index/disk.hpp"
#include "libsig/codes/model.hpp"

namespace akind {

/// A line of labels.csv, which `akin train --labels` reads.
struct StoredLabels {
  std::string path;
  /// Numbers, with spaces between them.
  std::string labels;
  bool is_query = false;
};

/// The trained model and the labels that it came from. A crash leaves both old or both new.
class ModelFiles {
 public:
  /// Reads the model, and completes or undoes a change that was interrupted.
  ModelFiles(Disk& disk, std::filesystem::path folder);

  /// The built-in one, unless a trained one is stored and can be used.
  const std::shared_ptr<const sig::Model>& model() const { return model_; }
  /// Why a stored model is not in use, with the cure; else empty.
  const std::string& problem() const { return problem_; }

  /// The built-in model has no labels. If this throws, model() says which pair is stored.
  void replace(const std::shared_ptr<const sig::Model>& model,
               std::span<const StoredLabels> labels);

  void erase_labels(const std::function<bool(const std::string&)>& is_erased);

 private:
  void read();
  void settle_labels();

  Disk& disk_;
  std::filesystem::path folder_;
  std::shared_ptr<const sig::Model> model_;
  std::string problem_;
};

}  // namespace akind
