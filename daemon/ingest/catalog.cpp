#include "daemon/ingest/catalog.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "daemon/index/files_by_picture.hpp"
#include "daemon/paths.hpp"

namespace akind {

struct Catalog::Keys {
  /// A picture whose key is taken by another has the next that is not.
  boost::unordered_flat_map<std::uint32_t, PictureRow> by_content;
  /// The latest file for each key. Two that share one cost a needless read.
  boost::unordered_flat_map<std::uint32_t, FileRow> by_inode;
};

Catalog::Catalog(Store& store) : store_(store) {}

Catalog::~Catalog() = default;

bool Catalog::is_loaded() const {
  return snapshot_ && snapshot_->generation() == store_.snapshot()->generation();
}

void Catalog::discard() {
  snapshot_.reset();
  keys_.reset();
  rows_ = {};
  replaced_.clear();
  asks_for_erasure = false;
}

void Catalog::load() {
  if (is_loaded()) {
    // The same commit, perhaps with other lookups. Holding both would cost its sets of rows twice.
    snapshot_ = store_.snapshot();
    return;
  }
  discard();
  const Snapshot& snapshot = *store_.snapshot();
  batch_ = snapshot.next_batch();
  folders_.emplace(*snapshot.folders());
  rows_.resize(folders_->size());
  for (FileRow row = 0; row < snapshot.files(); ++row) {
    if (snapshot.live().contains(row)) {
      rows_[snapshot.file(row).folder].push_back(row);
    }
  }

  // Sorting copies is safe even if the file changes underneath.
  std::vector<std::pair<std::string, FileRow>> named;
  for (std::vector<FileRow>& rows : rows_) {
    if (!std::ranges::is_sorted(rows, {}, [&](FileRow row) { return snapshot.name(row); })) {
      named.clear();
      for (const FileRow row : rows) {
        named.emplace_back(snapshot.name(row), row);
      }
      std::ranges::stable_sort(named);
      std::ranges::transform(named, rows.begin(), [](const auto& pair) { return pair.second; });
    }
  }
  snapshot_ = store_.snapshot();
}

FileEntry Catalog::file(FileRow row) const {
  return row < batch_.first_file() ? snapshot_->unverified_file(row)
                                   : batch_.files()[row - batch_.first_file()];
}

std::string_view Catalog::name(FileRow row) const {
  return row < batch_.first_file() ? snapshot_->name(row) : file(row).name;
}

std::span<const FileRow> Catalog::rows_in(FolderId folder) const {
  return folder < rows_.size() ? rows_[folder] : std::span<const FileRow>();
}

std::optional<FileRow> Catalog::find(FolderId folder, std::string_view wanted) const {
  const auto rows = rows_in(folder);
  const auto found =
      std::ranges::lower_bound(rows, wanted, {}, [&](FileRow at) { return name(at); });
  return found != rows.end() && name(*found) == wanted ? std::optional(*found) : std::nullopt;
}

std::optional<FileRow> Catalog::renamed_from(const Stamp& stamp) {
  const auto found = keys().by_inode.find(inode_key(stamp));
  const bool fits = found != keys().by_inode.end() &&
                    is_renamed(file(found->second).stamp, stamp) &&
                    (found->second >= batch_.first_file() || snapshot_->is_intact(found->second));
  return fits ? std::optional(found->second) : std::nullopt;
}

void Catalog::distrust(FileRow row) {
  keys().by_inode.erase(inode_key(file(row).stamp));
}

std::vector<std::string> Catalog::names_of(const Stamp& stamp) const {
  std::vector<std::string> paths;
  const auto collect = [&](FileRow row) {
    if (file(row).stamp.inode == stamp.inode && is_live(row)) {
      paths.push_back(join(folders_->path(file(row).folder), name(row)));
    }
    return false;
  };
  snapshot_->find_file(stamp, collect);
  for (std::size_t place = 0; place < batch_.files().size(); ++place) {
    collect(batch_.first_file() + place);
  }
  return paths;
}

bool Catalog::put(const FileEntry& entry) {
  rows_.resize(folders_->size());
  std::vector<FileRow>& rows = rows_[entry.folder];
  const auto place =
      std::ranges::lower_bound(rows, entry.name, {}, [&](FileRow at) { return name(at); });
  const bool replaces = place != rows.end() && name(*place) == entry.name;
  if (replaces && file(*place) == entry) {
    return false;
  }

  const FileRow row = batch_.add(entry);
  if (replaces) {
    batch_.kill(std::exchange(*place, row));
  } else {
    rows.insert(place, row);
  }
  if (folders()[entry.folder].has_rows == 0) {
    folders_->change(entry.folder, [](Folder& changed) { changed.has_rows = 1; });
  }
  if (keys_) {
    add_file_key(row);
  }
  return true;
}

void Catalog::remove(FolderId folder, std::span<const FileRow> rows) {
  if (rows.empty()) {
    return;
  }
  std::erase_if(rows_[folder], [&](FileRow row) {
    const bool dies = !rows.empty() && rows.front() == row;
    if (dies) {
      batch_.kill(row);
      rows = rows.subspan(1);
    }
    return dies;
  });
}

void Catalog::remove(FolderId folder, FileRow row) {
  std::vector<FileRow>& rows = rows_[folder];
  rows.erase(std::ranges::lower_bound(rows, name(row), {}, [&](FileRow at) { return name(at); }));
  batch_.kill(row);
}

void Catalog::remove_all(FolderId folder) {
  const auto rows = rows_in(folder);
  remove(folder, std::vector(rows.begin(), rows.end()));
  folders_->change(folder, [](Folder& changed) { changed.has_rows = 0; });
}

std::optional<PictureRow> Catalog::picture_with(const Content& wanted) {
  const auto found = keys().by_content.find(key_for(wanted));
  return found == keys().by_content.end() ? std::nullopt : std::optional(found->second);
}

Content Catalog::content(PictureRow row) const {
  return row < batch_.first_picture() ? snapshot_->content(row)
                                      : batch_.pictures()[row - batch_.first_picture()].content;
}

AttributeSet Catalog::lacking(PictureRow row) const {
  AttributeSet lacks;
  for (AttributeId id = 0; id < schema().attributes().size(); ++id) {
    const auto cell = batch_.cells(id).find(row);
    lacks[id] = cell != batch_.cells(id).end()
                    ? cell->second.value.is_outdated
                    : row >= batch_.first_picture() || !snapshot_->current(id).contains(row);
  }
  return lacks;
}

Values Catalog::values(PictureRow row) const {
  Values found = row < batch_.first_picture() ? snapshot_->values(row) : Values();
  for (AttributeId id = 0; id < schema().attributes().size(); ++id) {
    if (const auto cell = batch_.cells(id).find(row); cell != batch_.cells(id).end()) {
      found.all[id] = cell->second.value;
    }
  }
  return found;
}

PictureRow Catalog::put(const Content& named, const Values& offered) {
  const std::optional<PictureRow> known = picture_with(named);
  Values merged = known ? values(*known) : Values();
  AttributeSet news;
  bool replaces = false;
  for (AttributeId id = 0; id < kMostAttributes; ++id) {
    const Values::Value& value = offered.all[id];
    news[id] =
        !merged.has(id) || (offered.has(id) && merged.all[id].is_outdated && !value.is_outdated);
    if (news[id]) {
      replaces |= merged.has(id) && merged.all[id].bytes != value.bytes;
      merged.all[id] = value;
    }
  }
  schema().derive(merged);

  if (known && !replaces) {
    for (AttributeId id = 0; id < kMostAttributes; ++id) {
      if (news[id] && merged.has(id)) {
        batch_.fill(*known, id, {named, merged.all[id]});
      }
    }
    return *known;
  }
  if (known) {
    replaced_.push_back(*known);
  }
  const std::uint32_t key = key_for(named);
  return keys().by_content[key] = batch_.add(named, merged);
}

void Catalog::follow_replaced() {
  std::ranges::sort(replaced_);
  std::vector<FileRow> files;
  for (std::size_t place = 0; place < batch_.files().size(); ++place) {
    if (std::ranges::binary_search(replaced_, batch_.files()[place].picture)) {
      files.push_back(batch_.first_file() + place);
    }
  }
  std::erase_if(replaced_, [&](PictureRow row) { return row >= batch_.first_picture(); });
  const FilesByPicture files_of(*snapshot_, snapshot_->live(), replaced_);
  for (const PictureRow picture : std::exchange(replaced_, {})) {
    std::ranges::copy(files_of[picture], std::back_inserter(files));
  }

  for (const FileRow row : files) {
    if (FileEntry moved = file(row); is_live(row)) {
      moved.picture = picture_with(content(moved.picture)).value_or(moved.picture);
      put(moved);
    }
  }
}

void Catalog::commit(std::optional<std::uint64_t> import_bytes) {
  if (!replaced_.empty()) {
    follow_replaced();
  }
  folders_->move_changes_to(batch_);
  batch_.import_bytes = import_bytes;
  store_.commit(batch_);
  snapshot_ = store_.snapshot();
  batch_ = snapshot_->next_batch();
}

Catalog::Keys& Catalog::keys() {
  if (!keys_) {
    keys_ = std::make_unique<Keys>();
    keys_->by_content.reserve(snapshot_->pictures());
    keys_->by_inode.reserve(snapshot_->files());
    // The batch has no picture yet, since adding one comes here first.
    for (PictureRow row = 0; row < snapshot_->pictures(); ++row) {
      if (snapshot_->has_intact_record(row)) {
        const std::uint32_t key = key_for(content(row));
        keys_->by_content[key] = row;
      }
    }
    for (FileRow row = 0; row < batch_.first_file() + batch_.files().size(); ++row) {
      add_file_key(row);
    }
  }
  return *keys_;
}

void Catalog::add_file_key(FileRow row) {
  if (const FileEntry entry = file(row); entry.picture != kNoRow && entry.stamp.inode != 0) {
    keys_->by_inode[inode_key(entry.stamp)] = row;
  }
}

std::uint32_t Catalog::key_for(const Content& wanted) {
  for (std::uint32_t key = content_key(wanted);; ++key) {
    const auto taken = keys().by_content.find(key);
    if (taken == keys().by_content.end() || content(taken->second) == wanted) {
      return key;
    }
  }
}

}  // namespace akind
