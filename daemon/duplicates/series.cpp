#include "daemon/duplicates/series.hpp"

#include <algorithm>

#include "daemon/duplicates/checkpoints.hpp"
#include "daemon/duplicates/request_steps.hpp"
#include "daemon/duplicates/series_group.hpp"
#include "daemon/duplicates/shot_links.hpp"
#include "daemon/priority.hpp"

namespace akind {
namespace {

std::vector<sig::series::Moment> moments_of(std::span<const Shot> shots,
                                            const SeriesSearch& search) {
  std::vector<std::optional<double>> times(shots.size());
  std::ranges::transform(shots, times.begin(), &Shot::time);
  return sig::series::join_into_moments(times, link_shots(shots, search));
}

std::vector<akin::Group> series_among(const View& view, std::span<const std::string> folders,
                                      const Protection& protection, const Context& context) {
  const Snapshot& snapshot = view.snapshot();
  const std::filesystem::path& data = context.indexer.folder();
  CheckCache checks(snapshot, context.pool, data);
  FrameCache frames(snapshot, context.pool, data);
  Checkpoints checkpoints([&] {
    frames.save();
    checks.save();
    forget_erased_since(snapshot, context.indexer);
  });
  const auto search_in = [&](const char* stage, auto count) {
    const auto progress = [&, stage, count](std::size_t done, std::size_t total) {
      const auto [shown_done, shown_total] = count(done, total);
      context.progress(stage, shown_done, shown_total);
      checkpoints.pass();
    };
    return SeriesSearch{snapshot, checks, frames, {.progress = progress}};
  };

  const Collection collection(snapshot, view.files(folders));
  const std::vector<Shot> shots = shots_in(snapshot, collection);
  const Survey survey(snapshot, collection, context.pool, protection);
  std::vector<std::optional<akin::Group>> found;
  checkpoints.run([&] {
    const auto moments = moments_of(shots, search_in("comparing", [](auto done, auto total) {
                                      return std::pair(done, total);
                                    }));
    found.resize(moments.size());
    std::atomic<std::size_t> judged = 0;
    const SeriesSearch search =
        search_in("judging", [&](auto, auto) { return std::pair(judged.load(), moments.size()); });
    search.for_each(moments.size(), [&](std::size_t at) {
      found[at] = series_of(moments[at], shots, survey, search);
      ++judged;
    });
  });

  std::vector<akin::Group> groups;
  for (std::optional<akin::Group>& group : found) {
    if (group && !protection.is_settled(*group)) {
      groups.push_back(std::move(*group));
    }
  }
  return groups;
}

}  // namespace

std::pair<std::vector<akin::Group>, akin::DupesSummary> find_series(const akin::Series& request,
                                                                    const Context& context) {
  const NamedFolders named = name_folders(request.folders, Await::kAll, context);
  const SettledView settled = settled_view(named.paths.empty(), context);
  const Protection protection(settled.view->snapshot(), context.indexer);
  std::vector<akin::Group> groups =
      in_background([&] { return series_among(*settled.view, named.paths, protection, context); });
  std::ranges::sort(groups, {}, [](const akin::Group& group) {
    return std::string_view(group.files.front().path.native());
  });
  akin::DupesSummary summary = summary_of(groups, named.paths, named, settled, protection);
  return {std::move(groups), std::move(summary)};
}

}  // namespace akind
