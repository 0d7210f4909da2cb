#include "daemon/index/comparisons.hpp"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <system_error>

#include "daemon/index/disk.hpp"

namespace akind {
namespace {

// Two threads would otherwise write one draft, or one undo what the other has forgotten.
std::recursive_mutex comparisons_mutex;

template <typename Item>
void keep_comparisons_of(const std::vector<std::uint64_t>& held,
                         const std::filesystem::path& folder) {
  std::vector<Item> items = load_comparisons<Item>(folder);
  const auto is_held = [&](std::uint64_t name) { return std::ranges::binary_search(held, name); };
  const auto erased = std::erase_if(
      items, [&](const Item& item) { return !std::ranges::all_of(item.pictures, is_held); });

  // A crash may have left a draft, and a file that does not load may still name pictures.
  std::filesystem::remove(draft_of(folder / Item::kFileName));
  if (items.empty()) {
    std::filesystem::remove(folder / Item::kFileName);
  } else if (erased > 0) {
    save_comparisons(folder, items);
  }
}

}  // namespace

template <typename Item>
std::vector<Item> load_comparisons(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / Item::kFileName;
  std::error_code missing;
  const std::uintmax_t length = std::filesystem::file_size(path, missing);
  std::vector<Item> items(missing ? 0 : length / sizeof(Item));
  std::uint64_t sum = 0;
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item))
      .read(reinterpret_cast<char*>(&sum), sizeof sum);
  if (sum != checksum(bytes_of_all(items), release_version())) {
    items.clear();
  }
  return items;
}

template <typename Item>
void save_comparisons(const std::filesystem::path& folder, const std::vector<Item>& items) {
  static_assert(std::has_unique_object_representations_v<Item>);
  std::string bytes(bytes_of_all(items));
  bytes += bytes_of(checksum(bytes, release_version()));

  const std::scoped_lock lock(comparisons_mutex);
  try {
    Disk::real().replace(folder / Item::kFileName, bytes);
  } catch (const std::system_error&) {
    std::error_code ignored;
    std::filesystem::remove(folder / Item::kFileName, ignored);
  }
}

template std::vector<ClusterMember> load_comparisons(const std::filesystem::path&);
template std::vector<StoredCheck> load_comparisons(const std::filesystem::path&);
template std::vector<StoredFrame> load_comparisons(const std::filesystem::path&);
template void save_comparisons(const std::filesystem::path&, const std::vector<StoredFrame>&);
template void save_comparisons(const std::filesystem::path&, const std::vector<ClusterMember>&);
template void save_comparisons(const std::filesystem::path&, const std::vector<StoredCheck>&);

void forget_comparisons(const std::filesystem::path& folder, const Snapshot& snapshot) {
  std::vector<std::uint64_t> held;
  for (const PictureRow row : snapshot.pictures_of(snapshot.live()).members()) {
    held.push_back(short_name(snapshot.content(row)));
  }
  std::ranges::sort(held);

  const std::scoped_lock lock(comparisons_mutex);
  keep_comparisons_of<ClusterMember>(held, folder);
  keep_comparisons_of<StoredCheck>(held, folder);
  keep_comparisons_of<StoredFrame>(held, folder);
}

}  // namespace akind
