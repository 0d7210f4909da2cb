#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "daemon/clock.hpp"
#include "daemon/index/damaged_rows.hpp"
#include "daemon/index/index_file.hpp"
#include "daemon/index/log.hpp"
#include "daemon/index/model_files.hpp"
#include "daemon/index/view.hpp"

namespace akind {

class Feed;

/// The files of the data folder: the index, the list of folders, the log of imports, the trained
/// model, the network's pack and the feed. Each change is on disk before view() shows it. For one
/// thread, apart from view(), await_other_view() and feed().
class Store {
 public:
  /// Called during a rewrite, and may throw to give up.
  using OnProgress = std::function<void()>;

  /// Starts an index afresh if it cannot be opened. Throws if a file is of a newer release.
  Store(Disk& disk, std::filesystem::path folder, const Exclusions& exclusions,
        const Attributes& attributes = standard_attributes(), Calendar calendar = system_date);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  std::shared_ptr<const View> view() const;
  /// Returns once view() gives another than `known`, or after `timeout`.
  void await_other_view(const View& known, std::chrono::duration<double> timeout) const;
  Feed& feed() const { return *feed_; }

  const std::shared_ptr<const Snapshot>& snapshot() const { return index_->snapshot(); }
  const Roots& roots() const { return *roots_; }
  const Exclusions& exclusions() const { return exclusions_; }
  const std::filesystem::path& folder() const { return folder_; }
  Disk& disk() { return disk_; }
  Log& imports() { return imports_; }
  std::int64_t date() const { return calendar_(); }

  /// Whether the index is of an earlier format, and must be compacted before it takes a commit.
  bool is_outdated() const { return snapshot()->header().format != kFormatVersion; }

  void commit(const Batch& batch);
  void set_roots(const Roots& roots);

  /// Keeps what is below these folders out of searches, in place of those given before.
  void hide(std::set<std::string, std::less<>> folders);
  bool hides_any() const { return !hidden_.empty(); }

  /// Whether a compaction would free enough to be worth it.
  bool is_wasteful() const;
  /// Erases the dead files, those outside every root, and the pictures that only they had; and
  /// every value of the attributes in `erased`.
  void compact(const OnProgress& on_progress, AttributeSet erased = {});

  /// Queries see the old model and its codes until they see the new ones.
  void set_model(const std::shared_ptr<const sig::Model>& model,
                 std::span<const StoredLabels> labels, const OnProgress& on_progress);
  void erase_labels(const std::function<bool(const std::string&)>& is_erased);

  /// Takes up the Lookups that are in the folder, or removes them if they do not hold.
  void open_lookups();

  /// Takes up the pack that is now in the folder, if any.
  void reopen_pack();
  void remove_pack();

  /// Reads the header and the journal back from the file, and says what is wrong with them.
  std::optional<std::string> verify_header() const;

  /// Drops what is damaged: some rows, or else the whole index, which is set aside.
  void repair(const OnProgress& on_progress);

  /// What the last repair found, the first time that this is asked; else empty.
  std::string take_unreported_damage() { return std::exchange(unreported_damage_, {}); }

  /// When the oldest trace of a deleted picture was left, in seconds since 1970.
  std::optional<std::int64_t> oldest_trace() const;

  /// What the user should know of these files.
  std::vector<std::string> problems() const;

 private:
  void rewrite(const Schema& schema, const DamagedRows& damage, const OnProgress& on_progress);
  void rebuild(const std::string& damage);
  void publish(bool same_folders_hidden = true);

  Disk& disk_;
  std::filesystem::path folder_;
  const Exclusions& exclusions_;
  const Attributes& attributes_;
  Calendar calendar_;
  Log imports_;
  std::unique_ptr<Feed> feed_;
  ModelFiles model_files_;
  OpenedPack pack_;
  std::shared_ptr<const Roots> roots_;
  std::optional<IndexFile> index_;
  std::set<std::string, std::less<>> hidden_;
  bool is_lost_ = false;
  std::optional<std::int64_t> set_aside_at_;
  std::string last_repair_;
  std::string unreported_damage_;

  /// Held only to copy or replace the pointer.
  mutable std::mutex view_mutex_;
  mutable std::condition_variable view_replaced_;
  std::shared_ptr<const View> view_;
};

}  // namespace akind
