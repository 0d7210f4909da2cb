#include <algorithm>

#include "daemon/paths.hpp"
#include "daemon/priority.hpp"
#include "daemon/serve/duplicates.hpp"
#include "daemon/serve/group_listing.hpp"
#include "daemon/serve/handlers.hpp"
#include "daemon/serve/look_record.hpp"
#include "daemon/serve/named_folders.hpp"
#include "daemon/serve/refusal.hpp"

namespace akind {
namespace {

// More merit than any edit costs: a RAW file holds more than its preview shows.
constexpr float kRawFavour = 10;
// A JPEG of a screenshot is the larger file, and its ringing passes for sharpness.
constexpr float kLosslessFavour = 0.15F;
constexpr std::uint8_t kLossless = 100;

sig::FileEvidence evidence_from(const Snapshot& snapshot, LookRecord& looks) {
  return {[&](Row row) { return static_cast<bool>(original_of(snapshot, row).open()); },
          std::bind_front(&LookRecord::look, &looks),
          std::bind_front(&LookRecord::spectrum, &looks),
          [&](Row row) { return snapshot.facts(row).stamp.modified; },
          [&](Row row) {
            const bool is_lossless = snapshot.facts(row).quality == kLossless;
            return is_raw(snapshot, row) ? kRawFavour : is_lossless ? kLosslessFavour : 0;
          }};
}

void take_out(sig::RowSet& rows, const sig::RowSet& others) {
  for (std::size_t word = 0; word < rows.words().size(); ++word) {
    rows.mask_word(word, ~others.words()[word]);
  }
}

/// Where one side lies inside the other, its files belong to the inner one alone.
std::vector<akin::Group> against(const View& view, std::span<const std::string> folders,
                                 const std::string& shelf, const DuplicateSearch& search) {
  std::vector<std::string> inner;
  std::ranges::copy_if(folders, std::back_inserter(inner),
                       [&](const std::string& folder) { return is_within(folder, shelf); });

  sig::RowSet kept = view.within(std::span(&shelf, 1));
  if (!inner.empty()) {
    take_out(kept, view.within(inner));
  }
  sig::RowSet offered = view.within(folders);
  take_out(offered, kept);
  return duplicates_against(offered, kept, search);
}

}  // namespace

akin::DupesSummary handle(const akin::Dupes& request, Context& context) {
  std::vector<akin::Path> all_named = request.folders;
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

  const std::uint64_t pending = context.indexer.pending();
  const std::shared_ptr<const View> view = context.indexer.view();
  if (folders.empty()) {
    require_pictures(*view);
  }

  const auto stage = [&](const char* name) {
    return [&context, name](std::size_t done, std::size_t total) {
      context.caller.progress(name, done, total);
    };
  };
  const auto find_groups = [&] {
    LookRecord looks(*view->snapshot, context.data);
    const DuplicateSearch search{*view->snapshot,
                                 request.identical,
                                 evidence_from(*view->snapshot, looks),
                                 {.progress = stage("comparing")},
                                 stage("grouping")};
    return request.against ? against(*view, folders, named.paths.back(), search)
                           : duplicates_among(view->within(folders), context.data, search);
  };
  std::vector<akin::Group> groups;
  if (view->is_usable) {
    // What the index has erased meanwhile must not come back with what this request saves.
    const auto forget_erased = [&] {
      const std::shared_ptr<const Snapshot> now = context.indexer.view()->snapshot;
      if (now->generation() != view->snapshot->generation()) {
        forget_comparisons(context.data, *now);
      }
    };
    try {
      groups = in_background(find_groups);
    } catch (...) {
      forget_erased();
      throw;
    }
    forget_erased();
  }

  std::ranges::sort(groups, {}, [](const akin::Group& group) {
    return std::pair(~group.reclaimable, std::string_view(group.files.front().path.native()));
  });
  akin::DupesSummary summary{groups.size(), 0, pending, named.borrowed,
                             offline_within(folders.empty() ? folders : named.paths, *view)};
  for (const akin::Group& group : groups) {
    summary.reclaimable += group.reclaimable;
    context.caller.item(group);
  }
  return summary;
}

}  // namespace akind
