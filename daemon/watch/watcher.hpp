#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "daemon/file_descriptor.hpp"
#include "daemon/watch/backlog.hpp"
#include "daemon/watch/exclusions.hpp"
#include "daemon/watch/roots.hpp"
#include "daemon/watch/volume.hpp"

struct inotify_event;

namespace akind {

/// Turns what inotify says of folders into hints for the backlog, and knows which folders it says
/// too little of, so that those are polled.
class Watcher {
 public:
  Watcher(Backlog& backlog, const Exclusions& exclusions);

  /// Readable when there are events.
  int descriptor() const { return inotify_.get(); }

  /// Follows the folder that is open at `folder`, under the name `path`.
  void follow(const std::string& path, const FileDescriptor& folder, const Volume& volume);
  bool follows(std::string_view path) const { return by_path_.contains(path); }

  /// Polls a folder that could not be opened, since nothing will say when it can be again.
  void retry(const std::string& path) { polled_.insert(path); }

  /// Nothing reports a change to what a link leads to, so a folder with links is polled too.
  void note_links(const std::string& path, std::optional<std::uint32_t> passed_over);
  /// Has a folder listed, if this is its first link.
  void note_new_link(const std::string& folder, Epoch since);
  std::uint64_t links_passed_over() const;
  bool polls_any() const { return !polled_.empty() || !linking_.empty(); }

  /// Stops following `path` and everything below it.
  void forget(const std::string& path);
  void forget_outside(const Roots& roots);

  void read();
  /// Asks for a look at each polled folder within `folder`, or on the way to it.
  void poll(std::string_view folder);

  const std::set<std::string, std::less<>>& polled() const { return polled_; }

  /// Says so, with the cure, if folders are polled because inotify has run out; else empty.
  std::string problem() const;

 private:
  using ByPath = std::map<std::string, int, std::less<>>;

  ByPath::iterator drop(ByPath::iterator followed);
  void handle(const std::string& folder, const inotify_event& event, std::string_view name);

  Backlog& backlog_;
  const Exclusions& exclusions_;
  FileDescriptor inotify_;
  /// Each folder's watch, or -1. A bind mount or a move gives one watch several paths.
  ByPath by_path_;
  std::unordered_multimap<int, const std::string*> by_watch_;
  std::set<std::string, std::less<>> polled_;
  /// The folders that have symbolic links, and how many of those are passed over.
  std::map<std::string, std::uint32_t, std::less<>> linking_;
  /// The cookie of the last rename of a file whose every change had been reported.
  std::optional<std::uint32_t> last_move_;
};

}  // namespace akind
