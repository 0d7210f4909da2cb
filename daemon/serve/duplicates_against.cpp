#include <algorithm>
#include <map>
#include <optional>

#include "daemon/serve/duplicates.hpp"
#include "daemon/serve/group_listing.hpp"
#include "libsig/match/copies/groups/counterparts.hpp"

namespace akind {
namespace {

/// The picture that is kept already, for one that is offered.
struct Counterpart {
  std::size_t picture = 0;
  /// Of the offered one against it; nothing if their bytes are equal.
  std::optional<sig::CopyVerdict> verdict;
};

std::vector<std::optional<Counterpart>> counterparts_of(const Holdings& offered,
                                                        const Holdings& kept,
                                                        const DuplicateSearch& search) {
  const Snapshot& snapshot = search.snapshot;
  std::map<Content, std::size_t> by_content;
  for (std::size_t picture = 0; picture < kept.pictures().size(); ++picture) {
    by_content[snapshot.facts(kept.pictures()[picture]).content] = picture;
  }

  // Those that equal bytes do not settle, the RAW files apart.
  std::array<std::vector<std::size_t>, 2> open;
  std::vector<std::optional<Counterpart>> counterparts(offered.pictures().size());
  for (std::size_t picture = 0; picture < counterparts.size(); ++picture) {
    const Row row = offered.pictures()[picture];
    if (const auto same = by_content.find(snapshot.facts(row).content); same != by_content.end()) {
      counterparts[picture] = {same->second, std::nullopt};
    } else if (!search.identical) {
      open[is_raw(snapshot, row) ? 1 : 0].push_back(picture);
    }
  }

  for (const bool raw : {false, true}) {
    const std::vector<std::size_t>& pictures = open[raw ? 1 : 0];
    std::vector<Row> rows(pictures.size());
    std::ranges::transform(pictures, rows.begin(), [&](auto at) { return offered.pictures()[at]; });
    // Having a JPEG of a shot is not having its RAW file.
    std::vector<Row> shelf;
    std::ranges::copy_if(kept.pictures(), std::back_inserter(shelf),
                         [&](Row row) { return !rows.empty() && (!raw || is_raw(snapshot, row)); });

    auto found = sig::find_counterparts(snapshot.copies(), rows, shelf, search.files, search.pool);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (std::optional<sig::Copy>& copy = found[at]) {
        snapshot.verify(rows[at], Part::kSignature);
        snapshot.verify(copy->row, Part::kSignature);
        counterparts[pictures[at]] = {by_content.at(snapshot.facts(copy->row).content),
                                      std::move(copy->verdict)};
      }
    }
  }
  return counterparts;
}

/// The rows of `offered` that are not just other names for one of `kept`.
std::vector<Row> other_files(const Snapshot& snapshot, std::span<const Row> offered,
                             std::span<const Row> kept) {
  std::multimap<std::uint64_t, Row> by_inode;
  for (const Row row : kept) {
    by_inode.emplace(snapshot.facts(row).stamp.inode, row);
  }
  by_inode.erase(0);

  std::vector<Row> others;
  std::ranges::copy_if(offered, std::back_inserter(others), [&](Row row) {
    const auto [first, last] = by_inode.equal_range(snapshot.facts(row).stamp.inode);
    return std::none_of(first, last, [&](const auto& held) {
      return is_same_file(snapshot.facts(row), snapshot.facts(held.second));
    });
  });
  return others;
}

}  // namespace

std::vector<akin::Group> duplicates_against(const sig::RowSet& rows, const sig::RowSet& kept,
                                            const DuplicateSearch& search) {
  const Snapshot& snapshot = search.snapshot;
  const Holdings shelf(snapshot, kept);
  const Holdings offered(snapshot, rows);
  const std::size_t total = offered.pictures().size();
  const auto counterparts = counterparts_of(offered, shelf, search);

  std::map<std::size_t, akin::Group> by_kept;
  for (std::size_t picture = 0; picture < total; ++picture) {
    const std::optional<Counterpart>& counterpart = counterparts[picture];
    if (!counterpart) {
      continue;
    }
    const std::span<const Row> kept_rows = shelf.rows_of(counterpart->picture);
    const std::vector<Row> others = other_files(
        snapshot, offered.rows_of(picture), counterpart->verdict ? kept_rows.first(0) : kept_rows);
    if (others.empty()) {
      continue;
    }

    akin::Group& group = by_kept[counterpart->picture];
    if (group.files.empty()) {
      const std::vector<HeldFile> files = Holdings::files_of(snapshot, kept_rows);
      add_files(group, std::span(files).first(1), nullptr);
    }
    add_files(group, Holdings::files_of(snapshot, others),
              counterpart->verdict ? &*counterpart->verdict : nullptr);
  }

  std::vector<akin::Group> groups;
  groups.reserve(by_kept.size());
  for (auto& [picture, group] : by_kept) {
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace akind
