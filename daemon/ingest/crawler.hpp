#pragma once

#include <string>

#include "daemon/ingest/catalog.hpp"
#include "daemon/watch/backlog.hpp"
#include "daemon/watch/listing.hpp"
#include "daemon/watch/prober.hpp"
#include "daemon/watch/roots.hpp"
#include "daemon/watch/watcher.hpp"

namespace akind {

/// Whether a row still says all there is to say of the file that has `stamp`.
bool is_current(const FileEntry& file, const Stamp& stamp, bool stable_inodes);

/// Brings the catalog in line with one folder on disk, and puts what needs reading in the
/// backlog. Events, restarts, overflows and polling all end up here.
class Crawler {
 public:
  Crawler(Catalog& catalog, const Roots& roots, const Exclusions& exclusions, Backlog& backlog,
          Watcher& watcher, Prober& prober)
      : catalog_(catalog),
        roots_(roots),
        exclusions_(exclusions),
        backlog_(backlog),
        watcher_(watcher),
        prober_(prober) {}

  void look(const std::string& path, FolderLook look);

 private:
  /// A folder being looked at.
  struct Visit {
    const std::string& path;
    FolderLook look;
    bool is_root;
    OpenFolder folder;
    FolderId id;
  };

  OpenFolder reach(const std::string& path, bool is_root);
  void look_at_absent(const Visit& visit);
  void look_at_missing(const Visit& visit);
  void note_missing(FolderId id, const std::string& path);
  void compare_files(const Visit& visit, const Listing& listing);
  void sniff_others(const Visit& visit, std::span<const ListedFile* const> others);
  void compare_folders(const Visit& visit, const Listing& listing);

  Catalog& catalog_;
  const Roots& roots_;
  const Exclusions& exclusions_;
  Backlog& backlog_;
  Watcher& watcher_;
  Prober& prober_;
};

}  // namespace akind
