#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/index/index_file.hpp"
#include "daemon/ingest/view.hpp"

namespace akind {

/// The labels that the trained model came from, as `akin train --labels` reads them.
inline constexpr const char* kLabelsName = "labels.csv";

/// The files of the data folder: the index, the list of folders and the trained model. Each change
/// is on disk before view() shows it. For one thread, apart from view().
class Store {
 public:
  /// Starts an index afresh if it is damaged. Throws if a file is of a newer release.
  Store(Disk& disk, std::filesystem::path folder, const Exclusions& exclusions);

  std::shared_ptr<const View> view() const;

  const std::shared_ptr<const Snapshot>& snapshot() const { return index_->snapshot(); }
  const Roots& roots() const { return *roots_; }
  const sig::Model& model() const { return *model_; }

  /// Whether the rows must be compacted before they can be searched or added to.
  bool is_outdated() const;

  void commit(const Batch& batch);
  void set_roots(const Roots& roots);

  /// Keeps what is below these folders out of searches, in place of those given before.
  void hide(std::set<std::string, std::less<>> folders);
  bool hides_any() const { return !hidden_.empty(); }

  /// Whether a compaction would free enough to be worth it.
  bool is_wasteful() const;

  /// Erases the dead rows and those outside every root, and makes the codes `model`'s.
  /// `on_progress` may throw to give up.
  void compact(const std::function<void()>& on_progress);
  void compact(const std::shared_ptr<const sig::Model>& model,
               const std::function<void()>& on_progress);

  /// Reads the header and the journal back from the file. Throws DamagedIndex.
  void verify_header() const;

  /// Sets the index aside and starts an empty one. Nothing is searchable until this returns.
  void rebuild(const std::string& damage);

  /// Why the index was last rebuilt, the first time that this is asked; else empty.
  std::string take_unreported_damage() { return std::exchange(unreported_damage_, {}); }

  /// Records that the imported rows, if there are any, are about to lose their signatures.
  void lose_imports();

  /// When the oldest trace of a deleted picture was left, in seconds since 1970.
  std::optional<std::int64_t> oldest_trace() const;

  /// What the user should know of these files.
  std::vector<std::string> problems() const;

 private:
  void read_model();
  void write_model();
  void publish(bool same_folders_hidden = true);

  Disk& disk_;
  std::filesystem::path folder_;
  const Exclusions& exclusions_;
  std::shared_ptr<const Roots> roots_;
  std::shared_ptr<const sig::Model> model_ = sig::Model::built_in();
  std::optional<IndexFile> index_;
  std::set<std::string, std::less<>> hidden_;
  bool is_damaged_ = false;
  std::optional<std::int64_t> set_aside_at_;
  std::string rebuilt_because_;
  std::string unreported_damage_;
  std::string model_problem_;

  /// Held only to copy or replace the pointer.
  mutable std::mutex view_mutex_;
  std::shared_ptr<const View> view_;
};

}  // namespace akind
