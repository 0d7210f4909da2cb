#include "daemon/serve/status.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "daemon/index/lookups.hpp"
#include "daemon/query/meaning.hpp"

namespace akind {
namespace {

const char* cause_of(Fault fault) {
  switch (fault) {
    case Fault::kUnsupported:
      return "unsupported";
    case Fault::kTooLarge:
      return "too-large";
    case Fault::kUnreadable:
      return "unreadable";
    case Fault::kCrashed:
      return "crashed";
    case Fault::kTooSlow:
      return "too-slow";
    default:
      return "damaged";
  }
}

void add_skipped(const View& view, bool with_files, akin::DaemonStatus& status) {
  std::map<std::string, std::uint64_t> causes;
  for (const FileRow row : view.skipped()) {
    const FileEntry file = view.snapshot().file(row);
    ++status.skipped;
    ++causes[cause_of(file.fault)];
    if (with_files) {
      status.skipped_files.push_back(
          {view.snapshot().path(row), cause_of(file.fault), std::string(file.reason)});
    }
  }
  for (const FileRow row : view.damaged()) {
    ++status.damaged;
    if (with_files) {
      const sig::Damage damage = view.snapshot().damage(view.snapshot().file(row).picture);
      status.skipped_files.push_back(
          {view.snapshot().path(row), "damaged", std::string(sig::phrase_for(damage)), true});
    }
  }
  std::ranges::sort(status.skipped_files, {}, &akin::SkippedFile::path);
  for (const auto& [cause, count] : causes) {
    status.skipped_causes.push_back({cause, count});
  }
}

akin::FolderStatus offline_status(const View& view, const std::string& path, bool is_borrowed) {
  const std::span named(&path, 1);
  const std::vector<bool> folders = view.tree()->select_offline(named);
  std::set<std::string> labels;
  for (FolderId id = 0; id < folders.size(); ++id) {
    labels.insert(folders[id] ? view.tree()->label_of(id) : "");
  }
  labels.erase("");
  // Imported records stand in for the same files.
  const std::size_t count = std::max(view.offline_files(named).count(), view.files(named).count());
  return {path, akin::FolderState::kOffline, is_borrowed, count, {labels.begin(), labels.end()}};
}

void add_folders(const View& view, const Activity& activity, akin::DaemonStatus& status) {
  auto offline = view.tree()->offline();
  for (const auto& [path, root] : view.roots()->by_path) {
    akin::FolderStatus folder{path, akin::FolderState::kWatched, root.is_borrowed(),
                              view.files(std::span(&path, 1)).count()};
    // A new root has no record until it has been looked at.
    if (offline.erase(path) > 0 || (!view.tree()->find(path) && status.pending == 0)) {
      folder = offline_status(view, path, root.is_borrowed());
    } else if (std::ranges::count(activity.polled_roots, path) > 0) {
      folder.state = akin::FolderState::kPolled;
    }
    status.folders.push_back(std::move(folder));
  }
  for (const std::string& path : offline) {
    status.folders.push_back(offline_status(view, path, false));
  }
}

akin::MeaningStatus meaning_status(const View& view, const PassStatus& pass) {
  const sig::RowSet& pictures = view.select()->pictures;
  const std::size_t covered = (pictures & covered_pictures(view.snapshot())).count();
  // The pass counts files, and the view also has pictures that cannot be read.
  const std::size_t left = std::min<std::size_t>(pass.left, pictures.count() - covered);
  akin::MeaningStatus status{covered, left, {}, pass.is_on_battery && left > 0};
  if (pass.pace && left > 0) {
    status.seconds_left = std::chrono::ceil<std::chrono::seconds>(*pass.pace * left).count();
  }
  return status;
}

/// With the tables that a large index has beside it.
std::uint64_t index_bytes(const Snapshot& snapshot, const std::filesystem::path& folder) {
  std::error_code missing;
  const std::uintmax_t tables = std::filesystem::file_size(folder / Lookups::kFileName, missing);
  return snapshot.header().file_bytes + (missing ? 0 : tables);
}

}  // namespace

akin::DaemonStatus status_of(const Indexer& indexer, bool with_skipped_files) {
  akin::DaemonStatus status;
  status.pending = indexer.pending();
  const Activity activity = indexer.activity();
  const std::shared_ptr<const View> view = indexer.view();

  status.pid = getpid();
  status.version = AKIN_VERSION;
  status.indexed = view->files().count();
  status.links = activity.links;
  status.decoded = activity.decoded;
  status.index_bytes = index_bytes(view->snapshot(), indexer.folder());
  status.model =
      view->snapshot().model().id() == sig::Model::built_in()->id() ? "default" : "trained";
  status.problems = activity.problems;
  if (view->pack()) {
    status.meaning = meaning_status(*view, activity.background_pass);
  }
  add_folders(*view, activity, status);
  add_skipped(*view, with_skipped_files, status);
  return status;
}

}  // namespace akind
