#include <algorithm>
#include <map>
#include <optional>

#include "daemon/serve/duplicates.hpp"
#include "daemon/serve/group_listing.hpp"

namespace akind {
namespace {

/// The picture that is kept already, for one that is offered.
struct Counterpart {
  std::size_t picture = 0;
  /// Of the offered one against it; nothing if their bytes are equal.
  std::optional<sig::CopyVerdict> verdict;
};

class Shelf {
 public:
  Shelf(const Snapshot& snapshot, const sig::RowSet& rows)
      : snapshot_(snapshot), holdings_(snapshot, rows), all_(snapshot.rows(), false), raw_(all_) {
    for (std::size_t picture = 0; picture < holdings_.pictures().size(); ++picture) {
      const Row row = holdings_.pictures()[picture];
      by_content_[snapshot.facts(row).content] = picture;
      all_.insert(row);
      if (is_raw(snapshot, row)) {
        raw_.insert(row);
      }
    }
  }

  const Holdings& holdings() const { return holdings_; }

  std::optional<Counterpart> counterpart_of(Row row, bool identical) const {
    if (const auto same = by_content_.find(snapshot_.facts(row).content);
        same != by_content_.end()) {
      return Counterpart{same->second, std::nullopt};
    }
    if (identical) {
      return std::nullopt;
    }

    // Having a JPEG of a shot is not having its RAW file.
    const sig::CopyColumns columns = snapshot_.copies();
    const sig::CopySignature offered = columns.at(row);
    for (const sig::Copy& copy :
         sig::find_copies(columns, offered, 1, is_raw(snapshot_, row) ? raw_ : all_)) {
      snapshot_.verify(row, Part::kSignature);
      snapshot_.verify(copy.row, Part::kSignature);
      if (auto verdict = sig::check_copy(columns.at(copy.row), offered)) {
        return Counterpart{by_content_.at(snapshot_.facts(copy.row).content), std::move(verdict)};
      }
    }
    return std::nullopt;
  }

 private:
  const Snapshot& snapshot_;
  Holdings holdings_;
  std::map<Content, std::size_t> by_content_;
  /// One row for each picture.
  sig::RowSet all_;
  sig::RowSet raw_;
};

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
  const Shelf shelf(snapshot, kept);
  const Holdings offered(snapshot, rows);
  const std::size_t total = offered.pictures().size();

  std::vector<std::optional<Counterpart>> counterparts(total);
  std::atomic<std::size_t> done = 0;
  search.crew.for_each(total, [&](std::size_t picture) {
    counterparts[picture] = shelf.counterpart_of(offered.pictures()[picture], search.identical);
    search.crew.progress(++done, total);
  });

  std::map<std::size_t, akin::Group> by_kept;
  for (std::size_t picture = 0; picture < total; ++picture) {
    const std::optional<Counterpart>& counterpart = counterparts[picture];
    if (!counterpart) {
      continue;
    }
    const std::span<const Row> kept_rows = shelf.holdings().rows_of(counterpart->picture);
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
