#include "client/desktop/window/review/folder_counts.hpp"

#include <map>

namespace akin::window {

std::vector<FolderCount> count_by_folder(const Review& review) {
  // By path with a final slash, so that what is within a folder follows it at once.
  std::map<std::string_view, FolderCount> counts;
  const auto add = [](FolderCount& to, const FolderCount& more) {
    to.files += more.files;
    to.ticked += more.ticked;
    to.ticked_bytes += more.ticked_bytes;
  };
  const auto parent_of = [](std::string_view path) {
    return path.substr(0, path.rfind('/', path.size() - 2) + 1);
  };

  for (const std::size_t index : review.of_kind()) {
    const ReviewedGroup& each = review.groups()[index];
    for (std::size_t at = 0; at < each.ticks.size(); ++at) {
      const Match& file = each.group.files[at];
      const std::uint64_t ticked = each.ticks[at] ? 1 : 0;
      add(counts[parent_of(file.path.native())], {{}, "", 0, 1, ticked, ticked * file.size});
    }
  }
  // Backwards, so that a folder is complete before it is added to its parent.
  for (auto at = counts.end(); at != counts.begin();) {
    if (const auto& [path, count] = *--at; path != "/") {
      add(counts[parent_of(path)], count);
    }
  }

  std::vector<FolderCount> list{counts.empty() ? FolderCount() : counts.begin()->second};
  std::vector<std::string_view> above;
  for (auto at = counts.begin(); at != counts.end(); ++at) {
    auto [path, count] = *at;
    const auto next = std::next(at);
    const bool only_leads_on =
        next != counts.end() && next->first.starts_with(path) && next->second.files == count.files;
    if (only_leads_on || path == "/") {
      continue;
    }

    while (!above.empty() && !path.starts_with(above.back())) {
      above.pop_back();
    }
    const std::string_view folder = path.substr(0, path.size() - 1);
    count.folder = folder;
    count.name = folder.substr(above.empty() ? 0 : above.back().size());
    count.depth = above.size();
    count.has_folders = next != counts.end() && next->first.starts_with(path);
    list.push_back(std::move(count));
    above.push_back(path);
  }
  return list;
}

}  // namespace akin::window
