#include "daemon/index/view.hpp"

#include <algorithm>
#include <set>

#include "daemon/index/files_by_picture.hpp"
#include "daemon/paths.hpp"

namespace akind {

View::View(std::shared_ptr<const Snapshot> snapshot, std::shared_ptr<const Roots> roots,
           std::shared_ptr<const FolderTree> tree, OpenedPack pack, bool is_lost)
    : snapshot_(std::move(snapshot)),
      roots_(std::move(roots)),
      tree_(std::move(tree)),
      pack_(std::move(pack)),
      is_lost_(is_lost) {}

std::shared_ptr<const Selection> View::select(std::span<const std::string> folders) const {
  const auto make = [&] {
    sig::RowSet chosen = files(folders);
    sig::RowSet pictures = snapshot_->pictures_of(chosen);
    return std::make_shared<Selection>(Selection{std::move(chosen), std::move(pictures)});
  };
  if (!folders.empty()) {
    return make();
  }
  std::call_once(shown_made_, [&] { shown_ = make(); });
  return shown_;
}

sig::RowSet View::files(std::span<const std::string> named) const {
  if (is_lost_) {
    return {snapshot_->files(), false};
  }
  const std::vector<bool> chosen = tree_->select(named);
  sig::RowSet files = in_folders(snapshot_->searchable(), chosen);

  // A file that is both imported and here would otherwise be its own duplicate.
  std::vector<bool> imported(chosen.size());
  std::vector<bool> here(chosen.size());
  bool overlaps = false;
  for (FolderId id = 0; id < chosen.size(); ++id) {
    if (const auto local = (*tree_)[id].local; local && chosen[id] && chosen[*local]) {
      overlaps = imported[id] = here[*local] = true;
    }
  }
  if (overlaps) {
    const auto folders = snapshot_->folder_column();
    std::set<std::pair<FolderId, std::string_view>> names;
    for (const FileRow row : in_folders(snapshot_->live(), here).members()) {
      names.emplace(folders[row], snapshot_->name(row));
    }
    for (const FileRow row : in_folders(files, imported).members()) {
      files.assign(row, 1, !names.contains({*(*tree_)[folders[row]].local, snapshot_->name(row)}));
    }
  }
  return files;
}

sig::RowSet View::offline_files(std::span<const std::string> folders) const {
  return is_lost_ ? sig::RowSet(snapshot_->files(), false)
                  : in_folders(snapshot_->searchable(), tree_->select_offline(folders));
}

std::vector<FileRow> View::skipped() const {
  std::vector<FileRow> rows = snapshot_->skipped().members();
  std::erase_if(
      rows, [&](FileRow row) { return !(*tree_)[snapshot_->file(row).folder].is_searchable(); });
  return rows;
}

std::vector<FileRow> View::damaged() const {
  const sig::RowSet pictures = snapshot_->damaged_pictures();
  const FilesByPicture files_of(*snapshot_, snapshot_->searchable(), pictures);
  std::vector<FileRow> rows;
  for (const PictureRow picture : pictures.members()) {
    std::ranges::copy_if(files_of[picture], std::back_inserter(rows), [&](FileRow row) {
      return (*tree_)[snapshot_->file(row).folder].is_searchable();
    });
  }
  return rows;
}

std::optional<FileRow> View::find_imported(std::string_view path) const {
  const auto folder = tree_->find(parent_of(path), kTopOfImports);
  if (!folder || is_lost_ || !(*tree_)[*folder].is_searchable()) {
    return std::nullopt;
  }
  return find_in(*folder, name_of(path));
}

std::optional<FileRow> View::find_offline(std::string_view path) const {
  const Folders& folders = *snapshot_->folders();
  const std::string_view parent = parent_of(path);
  std::optional<FileRow> newest;
  for (FolderId id = 0; id < folders.size() && !is_lost_; ++id) {
    if ((*tree_)[id].is_offline() && folders[id].name == name_of(parent) &&
        path_of(folders, id) == parent) {
      newest = std::max(newest, find_in(id, name_of(path)));
    }
  }
  return newest;
}

std::optional<FileRow> View::find_in(FolderId folder, std::string_view name) const {
  return snapshot_->find_file(folder, name,
                              [&](FileRow row) { return snapshot_->searchable().contains(row); });
}

sig::RowSet View::in_folders(sig::RowSet files, const std::vector<bool>& chosen) const {
  const Folders& folders = *snapshot_->folders();
  bool leaves_any_out = false;
  for (FolderId id = 0; id < folders.size(); ++id) {
    leaves_any_out |= !chosen[id] && folders[id].has_rows != 0;
  }
  if (!leaves_any_out) {
    return files;
  }

  const auto column = snapshot_->folder_column();
  const auto is_chosen = [&](FolderId id) { return id < chosen.size() && chosen[id]; };
  for (std::size_t first = 0; first < column.size(); first += sig::RowSet::kWordBits) {
    const auto block =
        column.subspan(first, std::min(sig::RowSet::kWordBits, column.size() - first));

    // Files are added a folder at a time, so most blocks lie in one.
    std::uint64_t mask = 0;
    if (std::equal(block.begin(), block.end() - 1, block.begin() + 1)) {
      mask = is_chosen(block.front()) ? ~std::uint64_t{0} : 0;
    } else {
      for (std::size_t at = 0; at < block.size(); ++at) {
        mask |= std::uint64_t{is_chosen(block[at])} << at;
      }
    }
    files.mask_word(first / sig::RowSet::kWordBits, mask);
  }
  return files;
}

}  // namespace akind
