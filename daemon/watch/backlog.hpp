#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "daemon/clock.hpp"

namespace akind {

/// Counts the calls to `wait`. Work carries the epoch of the change that caused it, so that a
/// caller waits for what came before it and not for what keeps coming after.
using Epoch = std::uint64_t;

/// Which of its subfolders a look at a folder goes on to.
enum class Descent : std::uint8_t { kNone, kUnwatched, kAll };

struct FolderLook {
  Epoch since = 0;
  Descent descent = Descent::kAll;
};

struct FileLook {
  Epoch since = 0;
  /// It was written to, so it is read even if its stamp is the same.
  bool written = false;
  /// It was seen to be renamed, which accounts for a new change time.
  bool renamed = false;
  /// Its writer may not have finished.
  bool open = false;
  /// It was just changed, and the user may be waiting to see it.
  bool fresh = false;
  /// How often it was put back for changing under the reader.
  std::uint8_t unsettled = 0;
};

/// The paths worth a look. Hints for one path merge, so a flood of events costs one look each.
class Backlog {
 public:
  Epoch epoch() const { return epoch_; }

  /// Ends the present epoch and gives it. Files are no longer held back for open writers.
  Epoch end_epoch();

  void add_folder(const std::string& path, FolderLook look);
  /// A file that a crawl found.
  void add_file(const std::string& path, FileLook look);
  /// A file that goes ahead of those, once `due` has come.
  void hint_file(const std::string& path, FileLook look, Clock::time_point due);

  /// Paths within the `preferred` folders come first.
  std::optional<std::pair<std::string, FolderLook>> take_folder(
      std::span<const std::string> preferred);
  std::optional<std::pair<std::string, FileLook>> take_file(std::span<const std::string> preferred);
  std::optional<std::pair<std::string, FileLook>> take_hint(Clock::time_point now);

  std::size_t folders() const { return folders_.size(); }
  std::size_t files() const { return found_.size() + hinted_.size(); }
  bool has_found_files() const { return !found_.empty(); }
  /// Whether any hint is for a file that is not held back for its writer.
  bool has_closed_hints() const;
  std::optional<Clock::time_point> next_due() const;

  /// Whether work from `epoch` or earlier remains that bears on `folder`.
  bool holds(Epoch epoch, std::string_view folder) const;

 private:
  using Timers = std::multimap<Clock::time_point, const std::string*>;

  struct Hint : FileLook {
    Timers::iterator timer;
  };

  Epoch epoch_ = 0;
  std::map<std::string, FolderLook, std::less<>> folders_;
  std::map<std::string, FileLook, std::less<>> found_;
  std::map<std::string, Hint, std::less<>> hinted_;
  Timers timers_;
  /// Where among the preferred folders the last work was found. A table of labels may name
  /// thousands, which are then not tried again for each file.
  std::size_t folders_turn_ = 0;
  std::size_t files_turn_ = 0;
};

}  // namespace akind
