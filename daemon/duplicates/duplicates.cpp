#include "daemon/duplicates/duplicates.hpp"

#include <algorithm>

#include "daemon/duplicates/checkpoints.hpp"
#include "daemon/duplicates/group_search.hpp"
#include "daemon/duplicates/request_steps.hpp"
#include "daemon/paths.hpp"
#include "daemon/priority.hpp"
#include "daemon/query/same_picture.hpp"
#include "daemon/refusal.hpp"

namespace akind {
namespace {

/// Where one side lies inside the other, its files belong to the inner one alone.
std::vector<akin::Group> against(const View& view, std::span<const std::string> folders,
                                 const std::string& library, bool any, const GroupSearch& search) {
  std::vector<std::string> inner;
  std::ranges::copy_if(folders, std::back_inserter(inner),
                       [&](const std::string& folder) { return is_within(folder, library); });

  const sig::RowSet whole = view.files(std::span(&library, 1));
  const Collection kept(view.snapshot(), inner.empty() ? whole : whole - view.files(inner));
  if (!any && !view.tree()->find(library)) {
    refuse(akin::ErrorCode::kBadRequest,
           "{} is only imported, so nothing proves that it still holds its files; --any lists what "
           "it had",
           library);
  }
  return duplicates_against({view.snapshot(), view.files(folders) - kept.files()}, kept, any,
                            search);
}

/// The groups with a file in `folders`, of which the others may also lie in the folders to `keep`.
std::vector<akin::Group> among(const View& view, std::span<const std::string> folders,
                               std::span<const std::string> keep, const GroupSearch& search) {
  sig::RowSet files = view.files(folders);
  if (!keep.empty()) {
    std::ranges::for_each(view.files(keep).members(), [&](FileRow row) { files.insert(row); });
  }
  std::vector<akin::Group> groups = duplicates_among({view.snapshot(), std::move(files)}, search);

  const auto is_asked_about = [&](const akin::Match& file) {
    return folders.empty() || std::ranges::any_of(folders, [&](const std::string& folder) {
             return is_within(file.path.native(), folder);
           });
  };
  std::erase_if(groups, [&](const akin::Group& group) {
    return search.protection.is_settled(group) ||
           (!keep.empty() && std::ranges::none_of(group.files, is_asked_about));
  });
  return groups;
}

/// The pictures with a file here that has yet to be inspected. Imported ones never will be.
sig::RowSet pending_pictures(const View& view) {
  const Snapshot& snapshot = view.snapshot();
  std::vector<bool> is_here(snapshot.folders()->size());
  for (FolderId id = 0; id < is_here.size(); ++id) {
    is_here[id] =
        (*view.tree())[id].is_searchable() && (*view.tree())[id].scope != Scope::kImported;
  }
  return snapshot.pictures_of(view.in_folders(snapshot.searchable(), is_here)) -
         snapshot.present(attribute::kInfo.id);
}

sig::Shot shot_of(const Snapshot& snapshot, PictureRow picture) {
  const sig::FileInfo info = snapshot.info(picture);
  if (info.taken == 0 || info.picture_digest == 0) {
    return {};
  }
  const std::uint64_t writer = checksum(
      info.camera(),
      checksum(info.software(), checksum(bytes_of(snapshot.get(picture, attribute::kEncoding)))));
  return {static_cast<std::uint32_t>(writer), static_cast<std::uint32_t>(info.picture_digest),
          static_cast<std::uint32_t>(info.taken)};
}

std::vector<akin::Group> find_groups(const akin::Dupes& request, std::span<const std::string> named,
                                     const View& view, const Protection& protection,
                                     const Context& context) {
  const std::filesystem::path& data = context.indexer.folder();
  CheckCache checks(view.snapshot(), context.pool, data);
  Checkpoints checkpoints([&] {
    checks.save();
    forget_erased_since(view.snapshot(), context.indexer);
  });
  const auto stage = [&](const char* name) {
    return [&, name](std::size_t done, std::size_t total) {
      context.progress(name, done, total);
      checkpoints.pass();
    };
  };

  const GroupSearch search{
      view.snapshot(),    request.identical, pending_pictures(view), context.pool, checks, data,
      stage("comparing"), stage("checking"), stage("grouping"),      protection};
  const auto folders = named.first(request.folders.size());
  std::vector<akin::Group> groups;
  checkpoints.run([&] {
    groups = request.against ? against(view, folders, named.back(), request.any, search)
                             : among(view, folders, named.subspan(folders.size()), search);
  });
  return groups;
}

}  // namespace

sig::FileEvidence GroupSearch::evidence() const {
  return {[this](PictureRow picture) {
            return static_cast<bool>(original_of(snapshot, picture).open());
          },
          std::bind_front(&CheckCache::check, &checks),
          [this](PictureRow a, PictureRow b) {
            return may_be_same_picture(snapshot.info(a), snapshot.info(b));
          },
          std::bind_front(shot_of, std::cref(snapshot))};
}

std::pair<std::vector<akin::Group>, akin::DupesSummary> find_duplicates(const akin::Dupes& request,
                                                                        const Context& context) {
  if (request.any && !request.against) {
    refuse(akin::ErrorCode::kBadRequest, "--any goes with --against");
  }
  std::vector<akin::Path> all_named = request.folders;
  all_named.insert(all_named.end(), request.keep.begin(), request.keep.end());
  if (request.against) {
    all_named.push_back(*request.against);
  }
  const NamedFolders named = name_folders(all_named, Await::kAll, context);
  const auto folders = std::span(named.paths).first(request.folders.size());
  if (request.against && std::ranges::count(folders, named.paths.back()) > 0) {
    refuse(akin::ErrorCode::kBadRequest,
           "cannot compare {} against itself; leave out --against to find its duplicates",
           named.paths.back());
  }

  SettledView settled = settled_view(folders.empty(), context);
  const View& view = *settled.view;
  const std::span<const std::string> searched = folders.empty() ? folders : named.paths;
  const sig::RowSet unknown = view.select(searched)->pictures & pending_pictures(view);
  settled.pending = std::max<std::uint64_t>(settled.pending, unknown.count());
  // `any` asks what a folder has, and not what may go.
  const auto keep = std::span(named.paths).subspan(folders.size(), request.keep.size());
  std::vector<std::string> tops(folders.begin(), folders.end());
  for (const auto& [path, root] : view.roots()->by_path) {
    if (folders.empty() && !root.is_borrowed()) {
      tops.push_back(path);
    }
  }
  const Protection protection =
      request.any ? Protection() : Protection(view.snapshot(), context.indexer, keep, tops);
  std::vector<akin::Group> groups =
      in_background([&] { return find_groups(request, named.paths, view, protection, context); });

  std::ranges::sort(groups, {}, [](const akin::Group& group) {
    return std::pair(~group.reclaimable, std::string_view(group.files.front().path.native()));
  });
  akin::DupesSummary summary = summary_of(groups, searched, named, settled, protection);
  return {std::move(groups), std::move(summary)};
}

}  // namespace akind
