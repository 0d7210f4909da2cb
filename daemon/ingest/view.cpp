#include "daemon/ingest/view.hpp"

#include <algorithm>

namespace akind {

sig::RowSet View::within(std::span<const std::string> folders) const {
  if (folders.empty() || !is_usable) {
    return shown;
  }
  return in_folders(snapshot->searchable(), tree->within(folders));
}

sig::RowSet View::in_folders(sig::RowSet rows, const std::vector<bool>& chosen) const {
  const Folders& folders = *snapshot->folders();
  bool leaves_any_out = false;
  for (FolderId id = 0; id < folders.size(); ++id) {
    leaves_any_out |= !chosen[id] && folders[id].has_rows != 0;
  }
  if (!leaves_any_out) {
    return rows;
  }

  const auto column = snapshot->table()[column::kFolder];
  const auto is_chosen = [&](FolderId id) { return id < chosen.size() && chosen[id]; };
  constexpr std::size_t kBlock = sig::RowSet::kWordBits;
  for (std::size_t first = 0; first < column.size(); first += kBlock) {
    const auto block = column.subspan(first, std::min(kBlock, column.size() - first));

    // Rows are added a folder at a time, so most blocks lie in one.
    std::uint64_t mask = 0;
    if (std::equal(block.begin(), block.end() - 1, block.begin() + 1)) {
      mask = is_chosen(block.front()) ? ~std::uint64_t{0} : 0;
    } else {
      for (std::size_t at = 0; at < block.size(); ++at) {
        mask |= std::uint64_t{is_chosen(block[at])} << at;
      }
    }
    rows.mask_word(first / kBlock, mask);
  }
  return rows;
}

}  // namespace akind
