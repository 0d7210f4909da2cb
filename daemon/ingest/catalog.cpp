#include "daemon/ingest/catalog.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "daemon/ingest/extractor.hpp"
#include "daemon/paths.hpp"

namespace akind {

/// The latest row for each key. Two files that share a key cost one needless read.
struct Catalog::Keys {
  boost::unordered_flat_map<std::uint32_t, Row> by_content;
  boost::unordered_flat_map<std::uint32_t, Row> by_inode;
};

Catalog::Catalog(std::shared_ptr<const Snapshot> snapshot)
    : snapshot_(std::move(snapshot)),
      batch_(snapshot_->next_batch()),
      folders_(*snapshot_->folders()),
      rows_(folders_.size()) {
  const Table& table = snapshot_->table();
  for (Row row = 0; row < snapshot_->rows(); ++row) {
    if (snapshot_->live().contains(row)) {
      snapshot_->verify(row, Part::kFacts);
      rows_.at(table[column::kFolder][row]).push_back(row);
    }
  }

  // Sorting copies is safe even if the file changes underneath.
  std::vector<std::pair<std::string, Row>> named;
  for (std::vector<Row>& rows : rows_) {
    if (!std::ranges::is_sorted(rows, {}, [&](Row row) { return table.name(row); })) {
      named.clear();
      for (const Row row : rows) {
        named.emplace_back(table.name(row), row);
      }
      std::ranges::stable_sort(named);
      std::ranges::transform(named, rows.begin(), [](const auto& pair) { return pair.second; });
    }
  }
}

Catalog::~Catalog() = default;

std::pair<const Table*, Row> Catalog::locate(Row row) const {
  if (row < batch_.first_row()) {
    return {&snapshot_->table(), row};
  }
  return {&batch_.table(), row - batch_.first_row()};
}

const Facts& Catalog::facts(Row row) const {
  const auto [table, place] = locate(row);
  return (*table)[column::kFacts][place];
}

std::string_view Catalog::name(Row row) const {
  const auto [table, place] = locate(row);
  return table->name(place);
}

Entry Catalog::entry(Row row) const {
  const auto [table, place] = locate(row);
  return table == &batch_.table() ? table->entry(place) : snapshot_->entry(row);
}

std::span<const Row> Catalog::rows_in(FolderId folder) const {
  return folder < rows_.size() ? rows_[folder] : std::span<const Row>();
}

std::optional<Row> Catalog::find(FolderId folder, std::string_view file) const {
  const auto rows = rows_in(folder);
  const auto found = std::ranges::lower_bound(rows, file, {}, [&](Row row) { return name(row); });
  return found != rows.end() && name(*found) == file ? std::optional(*found) : std::nullopt;
}

std::optional<Row> Catalog::with_content(const Content& content) {
  const auto found = keys().by_content.find(content_key(content));
  const bool fits = found != keys().by_content.end() && facts(found->second).content == content;
  return fits ? std::optional(found->second) : std::nullopt;
}

std::optional<Row> Catalog::renamed_from(const Stamp& stamp) {
  const auto found = keys().by_inode.find(inode_key(stamp));
  const bool fits = found != keys().by_inode.end() && is_renamed(facts(found->second).stamp, stamp);
  return fits ? std::optional(found->second) : std::nullopt;
}

void Catalog::distrust(Row row) {
  keys().by_inode.erase(inode_key(facts(row).stamp));
}

std::vector<std::string> Catalog::names_of(const Stamp& stamp) const {
  const std::uint32_t key = inode_key(stamp);
  std::vector<Row> rows = snapshot_->rows_with(column::kInodeKey, key);
  for (Row place = 0; place < new_rows(); ++place) {
    if (batch_.table()[column::kInodeKey][place] == key) {
      rows.push_back(batch_.first_row() + place);
    }
  }

  std::vector<std::string> paths;
  for (const Row row : rows) {
    const auto [table, place] = locate(row);
    const FolderId folder = (*table)[column::kFolder][place];
    if (find(folder, name(row)) == row) {
      paths.push_back(join(folders_.path(folder), name(row)));
    }
  }
  return paths;
}

void Catalog::put(Entry entry) {
  const FolderId folder = entry.folder;
  if (folders_[folder].has_rows == 0) {
    folders_.change(folder, [](Folder& changed) { changed.has_rows = 1; });
  }
  const Row row = batch_.add(std::move(entry));

  rows_.resize(folders_.size());
  std::vector<Row>& rows = rows_[folder];
  const auto place =
      std::ranges::lower_bound(rows, name(row), {}, [&](Row at) { return name(at); });
  if (place != rows.end() && name(*place) == name(row)) {
    batch_.kill(std::exchange(*place, row));
  } else {
    rows.insert(place, row);
  }
  if (keys_) {
    add_keys(row);
  }
}

void Catalog::remove(FolderId folder, std::span<const Row> rows) {
  if (rows.empty()) {
    return;
  }
  std::erase_if(rows_[folder], [&](Row row) {
    const bool dies = !rows.empty() && rows.front() == row;
    if (dies) {
      batch_.kill(row);
      rows = rows.subspan(1);
    }
    return dies;
  });
}

void Catalog::remove(FolderId folder, Row row) {
  std::vector<Row>& rows = rows_[folder];
  rows.erase(std::ranges::lower_bound(rows, name(row), {}, [&](Row at) { return name(at); }));
  batch_.kill(row);
}

void Catalog::remove_all(FolderId folder) {
  const auto rows = rows_in(folder);
  remove(folder, std::vector(rows.begin(), rows.end()));
  folders_.change(folder, [](Folder& changed) { changed.has_rows = 0; });
}

const Batch& Catalog::batch() {
  folders_.move_changes_to(batch_);
  return batch_;
}

void Catalog::committed(std::shared_ptr<const Snapshot> snapshot) {
  snapshot_ = std::move(snapshot);
  batch_ = snapshot_->next_batch();
}

Catalog::Keys& Catalog::keys() {
  if (!keys_) {
    keys_ = std::make_unique<Keys>();
    const std::size_t rows = batch_.first_row() + new_rows();
    keys_->by_content.reserve(rows);
    keys_->by_inode.reserve(rows);
    for (Row row = 0; row < rows; ++row) {
      add_keys(row);
    }
  }
  return *keys_;
}

void Catalog::add_keys(Row row) {
  const Facts& known = facts(row);
  if (is_freshly_signed(known)) {
    keys_->by_content[content_key(known.content)] = row;
    keys_->by_inode[inode_key(known.stamp)] = row;
  }
}

}  // namespace akind
