#include "daemon/training/labels.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "client/protocol/xdg.hpp"
#include "daemon/paths.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/refusal.hpp"
#include "daemon/spellings.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

/// The subfolder of `folder` that `path` lies in, if any.
std::vector<std::string> class_of(std::string_view path, std::string_view folder) {
  const std::string_view below_folder = path.substr(join(folder, "").size());
  const std::size_t slash = below_folder.find('/');
  if (slash == std::string_view::npos) {
    return {};
  }
  return {std::string(below_folder.substr(0, slash))};
}

/// Empty for what is not a file that can be read.
std::string canonical_file(const akin::Path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  const bool is_usable = !error && fs::is_regular_file(canonical, error) &&
                         access(canonical.parent_path().c_str(), R_OK) == 0;
  return is_usable ? canonical.native() : "";
}

/// A folder is borrowed with all below it, which nobody means by naming a file in their home.
void refuse_to_borrow_home(const std::set<std::string>& parents, const Indexer& indexer) {
  const std::string home = follow_links(akin::xdg::folder_from("HOME").value_or("/"));
  for (const std::string& parent : parents) {
    if (is_within(home, parent) &&
        indexer.view()->roots()->covering(parent, indexer.exclusions()) == nullptr) {
      refuse(akin::ErrorCode::kBadRequest,
             "a labelled file lies directly in {}, all of which would be indexed; move it into a "
             "folder of its own",
             parent);
    }
  }
}

/// The files below `folder` that cannot be read, and the links to folders, which no crawl follows.
std::vector<akin::Path> passed_over(const std::string& folder, const View& view,
                                    const Exclusions& exclusions) {
  const Snapshot& snapshot = view.snapshot();
  std::vector<akin::Path> paths;
  const std::vector<bool> within = view.tree()->within(std::span(&folder, 1));
  for (const FileRow row : view.in_folders(snapshot.skipped(), within).members()) {
    paths.emplace_back(snapshot.path(row));
  }

  std::error_code failure;
  std::error_code unknown;
  for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied,
                                           failure);
       at != fs::recursive_directory_iterator(); at.increment(failure)) {
    const std::string& path = at->path().native();
    if (exclusions.excludes(parent_of(path), name_of(path))) {
      at.disable_recursion_pending();
    } else if (at->is_symlink(unknown) && !at->is_regular_file(unknown)) {
      paths.emplace_back(path);
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

/// Collects pictures, merging those that are one file.
class Collector {
 public:
  explicit Collector(const Snapshot& snapshot) : snapshot_(snapshot) {}

  void add(const std::string& path, FileRow row, std::span<const std::string> words,
           bool is_query) {
    const FileEntry file = snapshot_.file(row);
    Found& found = found_[{file.stamp.inode != 0 ? file.stamp.inode : row, file.picture}];
    if (found.picture.path.empty() || path < found.picture.path) {
      found.picture.path = path;
      found.picture.file = row;
      found.picture.picture = file.picture;
    }
    found.picture.is_query |= is_query;
    found.words.insert(found.words.end(), words.begin(), words.end());
  }

  /// Labels are numbered in alphabetical order, so that nothing depends on the order of the rows.
  std::vector<LabelledPicture> take() {
    std::map<std::string_view, std::uint32_t> numbers;
    for (const auto& [identity, found] : found_) {
      for (const std::string& word : found.words) {
        numbers[word] = 0;
      }
    }
    for (std::uint32_t next = 0; auto& [word, number] : numbers) {
      number = next++;
    }

    std::vector<LabelledPicture> pictures;
    for (auto& [identity, found] : found_) {
      sig::LabelSet& labels = found.picture.labels;
      for (const std::string& word : found.words) {
        labels.push_back(numbers[word]);
      }
      std::ranges::sort(labels);
      labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
      pictures.push_back(std::move(found.picture));
    }
    std::ranges::sort(pictures, {}, &LabelledPicture::path);
    return pictures;
  }

 private:
  struct Found {
    LabelledPicture picture;
    std::vector<std::string> words;
  };

  const Snapshot& snapshot_;
  std::map<std::pair<std::uint64_t, PictureRow>, Found> found_;
};

}  // namespace

LabelledPictures find_labelled(const std::optional<akin::Path>& folder,
                               std::span<const akin::LabelledFile> files, Until until,
                               const Context& context) {
  if (folder.has_value() == !files.empty()) {
    refuse(akin::ErrorCode::kBadRequest, "name either a folder of classes or some labelled files");
  }
  const std::string classes = folder ? readable_folder(*folder, "read") : "";

  std::vector<std::string> targets;
  std::set<std::string> parents;
  for (const akin::LabelledFile& file : files) {
    context.progress("reading", targets.size(), files.size());
    targets.push_back(canonical_file(file.path));
    if (!targets.back().empty()) {
      parents.emplace(parent_of(targets.back()));
    }
  }
  refuse_to_borrow_home(parents, context.indexer);
  if (folder) {
    parents.insert(classes);
  }
  NamedFolders named =
      name_folders(std::vector<akin::Path>(parents.begin(), parents.end()), Await::kAll, context);
  if (until == Until::kComplete && !named.paths.empty()) {
    await_meaning(named.paths, context);
  }

  LabelledPictures labelled{context.indexer.view(), {}, {}, std::move(named.borrowed)};
  const Snapshot& snapshot = labelled.view->snapshot();
  Collector collector(snapshot);
  std::unordered_map<std::string, FileRow> rows;
  for (const FileRow row :
       parents.empty() ? std::vector<FileRow>() : labelled.view->files(named.paths).members()) {
    std::string path = snapshot.path(row);
    if (folder) {
      collector.add(path, row, class_of(path, classes), false);
    } else {
      rows.emplace(std::move(path), row);
    }
  }
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (const auto found = rows.find(targets[at]); found != rows.end()) {
      collector.add(found->first, found->second, files[at].labels, files[at].query);
    } else {
      labelled.missing.push_back(files[at].path);
    }
  }

  if (folder) {
    labelled.missing = passed_over(classes, *labelled.view, context.indexer.exclusions());
  }

  labelled.pictures = collector.take();
  if (labelled.pictures.empty() && !labelled.missing.empty()) {
    refuse(akin::ErrorCode::kNotFound,
           "no labelled file is a picture that can be read; the first was looked for at {}{}",
           labelled.missing.front().string(),
           folder ? ", and links to folders are not followed" : "");
  }
  return labelled;
}

}  // namespace akind
