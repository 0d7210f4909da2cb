#include "daemon/index/feed.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "daemon/refusal.hpp"

namespace akind {
namespace {

struct FeedCursor {
  /// The history as it stood when this was given out.
  std::uint64_t timeline = 0;
  std::uint64_t last = 0;
  /// The reader has every change up to this sequence number.
  std::uint64_t position = 0;
  /// It began with nothing when the history ended here, so it needs no earlier tombstone.
  std::uint64_t beginning = 0;
  std::uint32_t takes_borrowed = 0;
  /// Of the others: a mangled cursor could skip changes.
  std::uint32_t sum = 0;

  std::uint32_t checksum_of_fields() const {
    return checksum(bytes_of(*this).substr(0, offsetof(FeedCursor, sum)));
  }
};

std::string text_of(FeedCursor cursor) {
  cursor.sum = cursor.checksum_of_fields();
  return boost::algorithm::hex_lower(std::string(bytes_of(cursor)));
}

FeedCursor cursor_from(const std::string& text) {
  const bool is_hex = text.size() == 2 * sizeof(FeedCursor) &&
                      text.find_first_not_of("0123456789abcdef") == std::string::npos;
  const auto cursor = ByteReader(is_hex ? boost::algorithm::unhex(text) : "").take<FeedCursor>();
  if (!is_hex || cursor.sum != cursor.checksum_of_fields()) {
    refuse(akin::ErrorCode::kBadRequest,
           "the cursor is none that the feed gave; leave it out to start from the beginning");
  }
  return cursor;
}

/// Makes the entries that the searchable files of one view should have.
class FeedEntries {
 public:
  explicit FeedEntries(const View& view)
      : snapshot_(view.snapshot()), tree_(*view.tree()), files_(view.files()) {
    std::vector<std::string> borrowed;
    for (const auto& [path, root] : view.roots()->by_path) {
      if (root.is_borrowed()) {
        borrowed.push_back(path);
      }
    }
    if (!borrowed.empty()) {
      files_ = files_ | view.files(borrowed);
    }

    const Folders& folders = *snapshot_.folders();
    for (FolderId id = 0; id < folders.size(); ++id) {
      folder_places_.push_back(
          checksum(path_of(folders, id), static_cast<std::uint64_t>(tree_[id].scope)));
    }
  }

  const sig::RowSet& files() const { return files_; }

  FeedEntry operator[](FileRow row) const {
    const FileEntry file = snapshot_.file(row);
    const Content& content = snapshot_.content(file.picture);
    const std::array<std::uint64_t, 6> facts{
        content[0],      content[1],
        file.stamp.size, static_cast<std::uint64_t>(file.stamp.modified),
        model_,          makers_of(file.picture)};
    return {.place = checksum(file.name, folder_places_[file.folder]),
            .state = checksum(bytes_of(facts)),
            .row = row,
            .scope = tree_[file.folder].scope};
  }

 private:
  /// A hash of which attributes a picture has, and of what made them.
  std::uint64_t makers_of(PictureRow picture) const {
    const Schema& schema = snapshot_.schema();
    std::uint64_t sum = 0;
    for (AttributeId id = 0; id < schema.attributes().size(); ++id) {
      if (snapshot_.present(id).contains(picture)) {
        const bool is_current = snapshot_.current(id).contains(picture);
        sum += schema.key(id) * (is_current ? schema.attributes()[id].revision + 1ULL : 1);
      }
    }
    return sum;
  }

  const Snapshot& snapshot_;
  const FolderTree& tree_;
  sig::RowSet files_;
  std::vector<std::uint64_t> folder_places_;
  std::uint64_t model_ = snapshot_.model().id();
};

/// What leads from `known` to `wanted`, tombstones first. Brings the rows of `known` up to date,
/// which are a first guess if `keeps_rows`.
std::vector<FeedEntry> changes_between(std::span<FeedEntry> known, const FeedEntries& wanted,
                                       bool keeps_rows) {
  sig::RowSet unmatched = wanted.files();
  boost::unordered_flat_map<std::uint64_t, FeedEntry*> by_place;
  for (FeedEntry& entry : known) {
    if (keeps_rows && entry.row != kNoRow && unmatched.contains(entry.row)) {
      if (const FeedEntry now = wanted[entry.row];
          now.place == entry.place && now.state == entry.state) {
        unmatched.erase(entry.row);
        continue;
      }
    }
    entry.row = kNoRow;
    if (entry.is_tombstone == 0) {
      by_place.emplace(entry.place, &entry);
    }
  }

  std::vector<FeedEntry> arrivals;
  for (const FileRow row : unmatched.members()) {
    FeedEntry now = wanted[row];
    const auto found = by_place.find(now.place);
    if (found == by_place.end() || found->second->row != kNoRow) {
      arrivals.push_back(now);
      continue;
    }
    FeedEntry& before = *found->second;
    before.row = row;
    if (before.state != now.state) {
      now.id = before.id;
      arrivals.push_back(now);
    }
  }

  std::vector<FeedEntry> changes;
  for (const FeedEntry& entry : known) {
    if (entry.row == kNoRow && entry.is_tombstone == 0) {
      changes.push_back({.id = entry.id, .scope = entry.scope, .is_tombstone = 1});
    }
  }
  changes.insert(changes.end(), arrivals.begin(), arrivals.end());
  return changes;
}

}  // namespace

Feed::Feed(Disk& disk, const std::filesystem::path& path, ViewSource view,
           std::size_t spare_tombstones)
    : log_(disk, path),
      draft_(draft_of(path)),
      view_(std::move(view)),
      spare_tombstones_(spare_tombstones) {}

std::shared_ptr<const View> Feed::catch_up() {
  // Taken under the lock, or an earlier view could bring back what was just erased.
  std::shared_ptr<const View> view = view_();
  if (history_ && seen_.lock() == view) {
    return view;
  }
  try {
    if (!history_) {
      history_.emplace(log_, spare_tombstones_);
    }
    const std::uint64_t generation = view->snapshot().generation();
    history_->add(changes_between(history_->entries(), FeedEntries(*view),
                                  std::exchange(generation_, generation) == generation));
  } catch (...) {
    history_.reset();
    throw;
  }
  seen_ = view;
  return view;
}

FeedPage Feed::read(const std::string& cursor, std::size_t count, bool takes_borrowed) {
  FeedCursor at = cursor.empty() ? FeedCursor() : cursor_from(cursor);
  const std::lock_guard lock(mutex_);
  FeedPage page{catch_up()};
  FeedHistory& history = history_.value();

  page.starts_over = !cursor.empty() && (!history.continues(at.timeline, at.last) ||
                                         std::max(at.position, at.beginning) < history.horizon() ||
                                         (at.takes_borrowed != 0) != takes_borrowed);
  if (cursor.empty() || page.starts_over) {
    at = {.beginning = history.last(), .takes_borrowed = takes_borrowed ? 1U : 0U};
  }

  const std::span<const FeedEntry> entries = history.entries();
  auto next = std::ranges::upper_bound(entries, at.position, {}, &FeedEntry::sequence);
  for (; next != entries.end() && !page.starts_over; ++next) {
    if ((next->scope == Scope::kBorrowed && !takes_borrowed) ||
        (next->is_tombstone != 0 && next->sequence <= at.beginning)) {
      continue;
    }
    if (page.changes.size() == count) {
      break;
    }
    page.changes.push_back(*next);
  }

  page.has_more = next != entries.end();
  at.position = page.has_more ? next->sequence - 1 : history.last();
  at.timeline = history.timeline();
  at.last = history.last();
  page.cursor = text_of(at);
  return page;
}

void Feed::erase_traces() {
  const std::lock_guard lock(mutex_);
  std::filesystem::remove(draft_);
  if (log_.bytes() == 0) {
    return;
  }
  const bool has_reader = history_.has_value();
  try {
    catch_up();
    history_.value().rewrite();
  } catch (const std::runtime_error&) {
    history_.reset();
    log_.replace([] { return std::string(); });
  }
  if (!has_reader) {
    history_.reset();
  }
}

}  // namespace akind
