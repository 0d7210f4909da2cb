#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <map>
#include <set>

#include "daemon/serve/duplicates.hpp"
#include "daemon/serve/family_record.hpp"
#include "daemon/serve/group_listing.hpp"
#include "libsig/match/copies/groups/clusters.hpp"
#include "libsig/match/copies/groups/groups.hpp"

namespace akind {
namespace {

/// Numbers of pictures in a Holdings, rising.
using Family = std::vector<std::uint32_t>;

/// The family of each picture of `everything`, of which those in `record` have met before.
std::vector<sig::Clusters::Label> compare_pictures(const Holdings& everything,
                                                   const FamilyRecord& record,
                                                   const std::filesystem::path& data,
                                                   const DuplicateSearch& search) {
  const std::span<const Row> rows = everything.pictures();
  std::vector<sig::Clusters::Label> labels(rows.size());
  std::ranges::transform(rows, labels.begin(), [&](Row row) {
    return record.family_of(search.snapshot.facts(row).content);
  });
  if (rows.size() == record.size() && std::ranges::count(labels, sig::Clusters::Label()) == 0) {
    return labels;
  }

  const sig::CopyColumns columns = search.snapshot.copies();
  sig::Clusters families(columns, rows, labels);
  const auto remember = [&] {
    labels = families.labels();
    FamilyRecord next;
    for (std::size_t picture = 0; picture < rows.size(); ++picture) {
      if (const sig::Clusters::Label label = labels[picture]) {
        next.add(search.snapshot.facts(rows[picture]).content, *label);
      }
    }
    next.save(data);
  };

  try {
    families.compare(search.pool);
  } catch (...) {
    remember();
    throw;
  }
  remember();
  return labels;
}

/// The families of two or more among `holdings`, which are those of `rows`.
std::vector<Family> families_of(const Holdings& holdings, sig::RowSet rows,
                                const std::filesystem::path& data, const DuplicateSearch& search) {
  // The record is of pictures that have all met, so newcomers must meet those outside `rows` too.
  const Snapshot& snapshot = search.snapshot;
  const FamilyRecord record = FamilyRecord::load(data);
  for (const Row row : snapshot.searchable().members()) {
    if (!rows.contains(row) && record.family_of(snapshot.facts(row).content)) {
      rows.insert(row);
    }
  }
  const Holdings everything(snapshot, rows);
  const auto labels = compare_pictures(everything, record, data, search);

  // Both are in the same order.
  std::vector<std::pair<sig::Clusters::Label, std::uint32_t>> labelled;
  for (std::size_t at = 0; at < labels.size() && labelled.size() < holdings.pictures().size();
       ++at) {
    if (snapshot.facts(everything.pictures()[at]).content ==
        snapshot.facts(holdings.pictures()[labelled.size()]).content) {
      labelled.emplace_back(labels[at], labelled.size());
    }
  }
  std::ranges::sort(labelled);

  std::vector<Family> families;
  Family family;
  for (std::size_t at = 0; at < labelled.size(); ++at) {
    family.push_back(labelled[at].second);
    if (at + 1 == labelled.size() || labelled[at + 1].first != labelled[at].first) {
      if (family.size() > 1) {
        families.push_back(family);
      }
      family.clear();
    }
  }
  return families;
}

/// Takes out the RAW files that lie beside another picture of the family under the same name. A
/// camera wrote both, and their owner wants both.
Family take_companions(Family& family, const Holdings& holdings, const Snapshot& snapshot) {
  const auto shot_of = [&](Row row) {
    const std::string_view name = snapshot.table().name(row);
    return std::pair(snapshot.table()[column::kFolder][row],
                     boost::to_lower_copy(std::string(name.substr(0, name.rfind('.')))));
  };
  const auto raw = [&](std::uint32_t picture) {
    return is_raw(snapshot, holdings.pictures()[picture]);
  };
  if (std::ranges::none_of(family, raw)) {
    return {};
  }

  std::set<std::pair<FolderId, std::string>> developed;
  for (const std::uint32_t picture : family) {
    if (!raw(picture)) {
      std::ranges::transform(holdings.rows_of(picture), std::inserter(developed, developed.end()),
                             shot_of);
    }
  }
  const auto taken =
      std::stable_partition(family.begin(), family.end(), [&](std::uint32_t picture) {
        return !raw(picture) || std::ranges::none_of(holdings.rows_of(picture), [&](Row row) {
          return developed.contains(shot_of(row));
        });
      });
  Family companions(taken, family.end());
  family.erase(taken, family.end());
  return companions;
}

/// Divides a family, and marks the pictures that it puts in groups.
void list_groups(const Family& family, const Holdings& holdings, const DuplicateSearch& search,
                 const sig::ThreadPool& pool, std::vector<std::uint8_t>& listed,
                 std::vector<akin::Group>& groups) {
  const Snapshot& snapshot = search.snapshot;
  std::vector<Row> rows;
  std::map<Row, std::uint32_t> picture_at;
  for (const std::uint32_t picture : family) {
    rows.push_back(holdings.pictures()[picture]);
    picture_at[rows.back()] = picture;
  }

  const auto add = [&](Row row, const sig::CopyVerdict* verdict) {
    snapshot.verify(row, Part::kSignature);
    listed[picture_at[row]] = 1;
    add_files(groups.back(), Holdings::files_of(snapshot, holdings.rows_of(picture_at[row])),
              verdict);
  };
  // The age of a picture is that of its oldest file.
  sig::FileEvidence files = search.files;
  files.modified = [&](Row row) {
    return search.files.modified(
        std::ranges::min(holdings.rows_of(picture_at.at(row)), {}, search.files.modified));
  };
  for (const sig::CopyGroup& group : sig::group_cluster(snapshot.copies(), rows, files, pool)) {
    groups.emplace_back();
    add(group.best, nullptr);
    for (const sig::Copy& copy : group.copies) {
      add(copy.row, &copy.verdict);
    }
  }
}

}  // namespace

std::vector<akin::Group> duplicates_among(const sig::RowSet& rows,
                                          const std::filesystem::path& data,
                                          const DuplicateSearch& search) {
  const Holdings holdings(search.snapshot, rows);
  const std::vector<Family> families =
      search.identical ? std::vector<Family>() : families_of(holdings, rows, data, search);

  std::vector<std::uint8_t> listed(holdings.pictures().size());
  std::vector<std::vector<akin::Group>> by_family(families.size());
  const std::size_t total = holdings.pictures().size();
  std::atomic<std::size_t> left = families.size();
  const sig::ThreadPool pool{search.pool.threads, [&](auto, auto) {
                               search.grouping(families.size() - left, families.size());
                             }};
  search.pool.for_each(families.size(), [&](std::size_t at) {
    Family family = families[at];
    const Family companions = take_companions(family, holdings, search.snapshot);
    list_groups(family, holdings, search, pool, listed, by_family[at]);
    list_groups(companions, holdings, search, pool, listed, by_family[at]);
    --left;
  });

  std::vector<akin::Group> groups;
  for (std::vector<akin::Group>& some : by_family) {
    std::ranges::move(some, std::back_inserter(groups));
  }
  for (std::size_t picture = 0; picture < total; ++picture) {
    if (listed[picture] == 0 && holdings.rows_of(picture).size() > 1) {
      if (const auto files = Holdings::files_of(search.snapshot, holdings.rows_of(picture));
          files.size() > 1) {
        add_files(groups.emplace_back(), files, nullptr);
      }
    }
  }
  return groups;
}

}  // namespace akind
