#include <algorithm>
#include <map>

#include "daemon/serve/handlers.hpp"

namespace akind {
namespace {

const char* cause_of(State state) {
  switch (state) {
    case State::kUnsupported:
      return "unsupported";
    case State::kTooLarge:
      return "too-large";
    case State::kUnreadable:
      return "unreadable";
    case State::kCrashed:
      return "crashed";
    case State::kTooSlow:
      return "too-slow";
    default:
      return "damaged";
  }
}

void add_skipped(const View& view, bool with_files, akin::DaemonStatus& status) {
  const Snapshot& snapshot = *view.snapshot;
  sig::RowSet blank = snapshot.live();
  for (std::size_t word = 0; word < blank.words().size(); ++word) {
    blank.mask_word(word, ~snapshot.searchable().words()[word]);
  }

  std::map<std::string, std::uint64_t> causes;
  for (const Row row : blank.members()) {
    snapshot.verify(row, Part::kFacts);
    const State state = snapshot.facts(row).state;
    if (state == State::kStale ||
        !(*view.tree)[snapshot.table()[column::kFolder][row]].is_searchable()) {
      continue;
    }
    ++status.skipped;
    ++causes[cause_of(state)];
    if (with_files) {
      status.skipped_files.push_back(
          {snapshot.path(row), cause_of(state), std::string(snapshot.table().reason(row))});
    }
  }
  std::ranges::sort(status.skipped_files, {}, &akin::SkippedFile::path);
  for (const auto& [cause, count] : causes) {
    status.skipped_causes.push_back({cause, count});
  }
}

void add_folders(const View& view, const Activity& activity, akin::DaemonStatus& status) {
  auto offline = view.tree->offline();
  for (const auto& [path, root] : view.roots->by_path) {
    akin::FolderStatus folder{path, akin::FolderState::kWatched, root.is_borrowed(),
                              view.within(std::span(&path, 1)).count()};
    // A new root has no record until it has been looked at.
    if (offline.erase(path) > 0 || (!view.tree->find(path) && status.pending == 0)) {
      folder.state = akin::FolderState::kOffline;
    } else if (std::ranges::count(activity.polled_roots, path) > 0) {
      folder.state = akin::FolderState::kPolled;
    }
    status.folders.push_back(std::move(folder));
  }
  for (const std::string& path : offline) {
    status.folders.push_back({path, akin::FolderState::kOffline, false, 0});
  }
}

}  // namespace

akin::DaemonStatus handle(const akin::Status& request, Context& context) {
  akin::DaemonStatus status;
  status.pending = context.indexer.pending();
  const Activity activity = context.indexer.activity();
  const std::shared_ptr<const View> view = context.indexer.view();

  status.pid = getpid();
  status.version = AKIN_VERSION;
  status.indexed = view->shown.count();
  status.decoded = activity.decoded;
  status.index_bytes = view->snapshot->header().file_bytes();
  status.model = view->model->id() == sig::Model::built_in()->id() ? "default" : "trained";
  status.problems = activity.problems;
  add_folders(*view, activity, status);
  add_skipped(*view, request.skipped, status);
  return status;
}

}  // namespace akind
