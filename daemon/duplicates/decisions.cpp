#include "daemon/duplicates/decisions.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "daemon/duplicates/decision_log.hpp"
#include "daemon/paths.hpp"
#include "daemon/query/example.hpp"
#include "daemon/refusal.hpp"

namespace akind {
namespace {

/// FAT keeps dates in steps of two seconds.
constexpr std::uint64_t kCoarsestDate = 2'000'000'000;

/// A name of a file that has the bytes of a decision. It has the same fields.
using Candidate = Decision;

struct Located {
  Decision decision;
  /// Those of the file that it is for now. None if that cannot be found.
  std::vector<std::string> names = {};
};

std::mutex log_mutex;

bool is_same_inode(const Decision& a, const Decision& b) {
  // Without a birth time, a copy may have been given the number of a deleted file.
  return a.stamp.inode == b.stamp.inode && a.stamp.born == b.stamp.born &&
         (a.stamp.born != 0 || a.stamp.modified == b.stamp.modified);
}

bool has_same_path(const Decision& a, const Decision& b) {
  return a.path == b.path;
}

bool has_same_date(const Decision& a, const Decision& b) {
  const auto [earlier, later] = std::minmax(a.stamp.modified, b.stamp.modified);
  return static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier) <= kCoarsestDate;
}

bool has_same_name(const Decision& a, const Decision& b) {
  return name_of(a.path) == name_of(b.path);
}

/// Whether the file is still where it was, perhaps edited in place. The index need not cover it.
bool is_in_place(const Decision& decision) {
  const std::optional<FileIdentity> now = FileIdentity::at(decision.path);
  return now && (is_same_inode(decision, {.stamp = now->stamp, .path = {}}) ||
                 (now->stamp.size == decision.stamp.size &&
                  now->stamp.modified == decision.stamp.modified));
}

/// Gives each of the decisions for one content a file of its own, on the best evidence that is
/// left. A move to another drive is a copy and a deletion, so only a file that has gone is sought
/// by its date.
void pair_up(std::span<Located*> decisions, std::vector<Candidate> candidates) {
  std::ranges::sort(candidates, {}, [](const Candidate& file) {
    return std::pair(file.stamp.born, std::string_view(file.path));
  });
  const auto claim = [&](const auto& fits) {
    for (Located* located : decisions) {
      const auto found = std::ranges::find_if(candidates, [&](const Candidate& file) {
        return located->names.empty() && fits(located->decision, file);
      });
      if (found != candidates.end()) {
        std::erase_if(candidates, [&, claimed = *found](const Candidate& file) {
          const bool is_its_name = is_same_inode(claimed, file);
          if (is_its_name) {
            located->names.push_back(file.path);
          }
          return is_its_name;
        });
      }
    }
  };

  claim(is_same_inode);
  claim(has_same_path);
  std::vector<Located*> replaced;
  for (Located* located : decisions) {
    if (located->names.empty() && is_in_place(located->decision)) {
      located->names.push_back(located->decision.path);
    } else if (located->names.empty() && FileIdentity::at(located->decision.path)) {
      replaced.push_back(located);
    }
  }
  claim([](const auto& a, const auto& b) { return has_same_date(a, b) && has_same_name(a, b); });
  claim(has_same_date);

  // Most programs save an edit as a new file under the old name. That cannot be told from a move
  // and a newcomer, so both stay.
  for (Located* located : replaced) {
    located->names.insert(located->names.begin(), located->decision.path);
  }
}

/// `others` are files that the index may not have.
std::vector<Located> locate(const DecisionLog& log, const Snapshot& snapshot,
                            std::span<const Candidate> others = {}) {
  std::vector<Located> all;
  for (Decision& decision : log.read()) {
    all.push_back({std::move(decision)});
  }
  std::map<Content, std::pair<std::vector<Located*>, std::vector<Candidate>>> by_content;
  for (Located& located : all) {
    by_content[located.decision.content].first.push_back(&located);
  }

  // Files on unplugged drives count, or their decisions would pass to their copies.
  for (const FileRow row : all.empty() ? std::vector<FileRow>() : snapshot.searchable().members()) {
    const auto found = by_content.find(snapshot.content(snapshot.picture_column()[row]));
    if (found != by_content.end() &&
        top_of(*snapshot.folders(), snapshot.file(row).folder) == kTopFolder) {
      found->second.second.push_back({found->first, snapshot.file(row).stamp, snapshot.path(row)});
    }
  }
  for (const Candidate& file : others) {
    std::vector<Candidate>& candidates = by_content[file.content].second;
    std::erase_if(candidates, [&](const Candidate& known) { return known.path == file.path; });
    candidates.push_back(file);
  }

  for (auto& [content, sides] : by_content) {
    pair_up(sides.first, std::move(sides.second));
  }
  return all;
}

Decision decision_on(const akin::Path& path, const View& view, const Context& context) {
  if (std::error_code missing; is_directory(path, missing)) {
    refuse(akin::ErrorCode::kBadRequest,
           "{} is a folder; to protect all that it holds, use --keep or the setting keep",
           path.native());
  }
  const akin::Example given{path, {}};
  Example file = read_example(given, view, context.pool);
  return {file.signature.content, file.file.stamp, std::move(file.file.path)};
}

/// A view in which the files that have just been moved are in their new places.
std::shared_ptr<const View> current_view(const Context& context) {
  try {
    context.indexer.settle({"/"}, context.stage("indexing"));
  } catch (const Stalled&) {
    // What is known will have to do.
  }
  return context.indexer.view();
}

}  // namespace

void keep_files(std::span<const akin::Path> files, const Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  std::vector<Decision> wanted;
  for (const akin::Path& path : files) {
    context.progress("reading", wanted.size(), files.size());
    wanted.push_back(decision_on(path, *view, context));
  }

  const std::lock_guard lock(log_mutex);
  DecisionLog log(Disk::real(), context.indexer.folder());
  std::set<std::tuple<Content, std::uint64_t, std::int64_t>> known;
  const auto is_known = [&](const Decision& file) {
    return !known.emplace(file.content, file.stamp.inode, file.stamp.born).second;
  };
  std::ranges::for_each(log.read(), is_known);
  std::erase_if(wanted, is_known);
  log.add(wanted);
}

void forget_files(std::span<const akin::Path> files, const Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  std::set<std::string> unwanted;
  std::vector<Candidate> present;
  for (const akin::Path& path : files) {
    context.progress("reading", unwanted.size(), files.size());
    try {
      unwanted.insert(present.emplace_back(decision_on(path, *view, context)).path);
    } catch (const akin::Error&) {
      // It may be one that list_kept_files() gives as not found.
      std::error_code unreadable;
      const akin::Path real = weakly_canonical(path, unreadable);
      unwanted.insert(without_dots(unreadable ? path : real));
    }
  }

  const std::lock_guard lock(log_mutex);
  DecisionLog log(Disk::real(), context.indexer.folder());
  std::set<std::string> unknown = unwanted;
  std::vector<Decision> rest;
  for (auto& [decision, names] : locate(log, view->snapshot(), present)) {
    bool is_unwanted = false;
    for (const std::string& name : names.empty() ? std::vector{decision.path} : names) {
      is_unwanted |= unwanted.contains(name);
      unknown.erase(name);
    }
    if (!is_unwanted) {
      rest.push_back(std::move(decision));
    }
  }
  if (!unknown.empty()) {
    refuse(akin::ErrorCode::kNotFound,
           "{} is not kept; 'akin keep --list' shows the files that are", *unknown.begin());
  }
  log.replace(rest);
}

std::vector<akin::KeptFile> list_kept_files(const Context& context) {
  const std::shared_ptr<const View> view = current_view(context);
  const std::lock_guard lock(log_mutex);
  std::map<std::string, bool> is_found;
  for (const auto& [decision, names] :
       locate(DecisionLog(Disk::real(), context.indexer.folder()), view->snapshot())) {
    const std::string& path = names.empty() ? decision.path : names.front();
    is_found[path] |= !names.empty() && FileIdentity::at(path);
  }

  std::vector<akin::KeptFile> files;
  files.reserve(is_found.size());
  for (const auto& [path, found] : is_found) {
    files.push_back({path, found});
  }
  return files;
}

bool repair_decisions(const std::filesystem::path& folder) {
  const std::lock_guard lock(log_mutex);
  return DecisionLog(Disk::real(), folder).repair();
}

std::set<std::string> kept_paths(const Snapshot& snapshot, const std::filesystem::path& folder) {
  const std::lock_guard lock(log_mutex);
  std::set<std::string> paths;
  for (const Located& located : locate(DecisionLog(Disk::real(), folder), snapshot)) {
    paths.insert(located.names.begin(), located.names.end());
  }
  return paths;
}

}  // namespace akind
