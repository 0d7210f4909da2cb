#include "daemon/index/model_files.hpp"

#include <fmt/format.h>

#include "client/protocol/csv.hpp"
#include "daemon/bytes.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModelName = "model";
constexpr const char* kLabelsName = "labels.csv";

/// Labels wait under this name, followed by their model's id, until that model is in place. An
/// empty file stands for none.
constexpr std::string_view kWaitingPrefix = "labels.for-";

std::string waiting_name(const sig::Model& model) {
  return fmt::format("{}{:016x}", kWaitingPrefix, model.id());
}

}  // namespace

ModelFiles::ModelFiles(Disk& disk, fs::path folder) : disk_(disk), folder_(std::move(folder)) {
  read();
  settle_labels();
}

void ModelFiles::read() {
  model_ = sig::Model::built_in();
  problem_.clear();
  const auto bytes = read_if_present(folder_ / kModelName);
  if (!bytes) {
    return;
  }
  auto model = sig::Model::parse(std::as_bytes(std::span(*bytes)));
  if (model && model->fitted_to() == sig::appearance_version()) {
    model_ = std::make_shared<sig::Model>(std::move(*model));
    return;
  }
  problem_ = fmt::format("the trained model is not in use: {}; run 'akin train --labels {}'",
                         model ? "it was trained on another release's signatures" : model.error(),
                         (folder_ / kLabelsName).string());
}

void ModelFiles::settle_labels() {
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder_), {})) {
    const std::string name = path.filename();
    const bool is_due = name == waiting_name(*model_) && problem_.empty();
    if (is_due && !fs::is_empty(path)) {
      disk_.rename(path, folder_ / kLabelsName);
    } else if (is_due) {
      fs::remove(folder_ / kLabelsName);
    }
    if (name.starts_with(kWaitingPrefix)) {
      fs::remove(path);
      disk_.sync_folder(folder_);
    }
  }
}

void ModelFiles::replace(const std::shared_ptr<const sig::Model>& model,
                         std::span<const StoredLabels> labels) {
  const bool is_trained = model->id() != sig::Model::built_in()->id();
  std::string csv = is_trained ? "path,labels,split\n" : "";
  for (const StoredLabels& line : labels) {
    csv += akin::csv_line({line.path, line.labels, line.is_query ? "query" : ""});
  }

  std::exception_ptr failure;
  try {
    disk_.replace(folder_ / waiting_name(*model), csv);
    if (is_trained) {
      disk_.replace(folder_ / kModelName, bytes_of_all(model->serialize()));
    } else {
      fs::remove(folder_ / kModelName);
      disk_.sync_folder(folder_);
    }
  } catch (const std::system_error&) {
    failure = std::current_exception();
  }
  read();
  settle_labels();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void ModelFiles::erase_labels(const std::function<bool(const std::string&)>& is_erased) {
  const akin::CsvTable table = akin::read_csv(read_if_present(folder_ / kLabelsName).value_or(""));
  std::string kept;
  bool has_changed = false;
  for (const akin::CsvRow& row : table.rows) {
    if (is_erased(row.cells.front())) {
      has_changed = true;
    } else {
      kept += akin::csv_line(row.cells);
    }
  }
  if (has_changed) {
    disk_.replace(folder_ / kLabelsName, kept);
  }
}

}  // namespace akind
