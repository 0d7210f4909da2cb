#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <system_error>
#include <vector>

#include "daemon/index/disk.hpp"
#include "daemon/ingest/extractor.hpp"

// Files that only save time: a list of plain values, and then a checksum that names the release.

namespace akind {

/// Empty if the file is missing, damaged, or from another release.
template <typename Item>
std::vector<Item> load_sealed(const std::filesystem::path& path) {
  std::error_code missing;
  const std::uintmax_t length = std::filesystem::file_size(path, missing);
  std::vector<Item> items(missing ? 0 : length / sizeof(Item));
  const auto bytes = std::as_writable_bytes(std::span(items));
  std::uint64_t seal = 0;
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))
      .read(reinterpret_cast<char*>(&seal), sizeof seal);
  return seal == checksum(bytes, release_version()) ? items : std::vector<Item>();
}

/// A failure to write is passed over: a full disk is when `dupes` is wanted most.
template <typename Item>
void save_sealed(const std::filesystem::path& path, const std::vector<Item>& items) {
  static_assert(std::has_unique_object_representations_v<Item>);
  const auto bytes = std::as_bytes(std::span(items));
  const std::uint64_t seal = checksum(bytes, release_version());
  std::vector<std::byte> sealed(bytes.size() + sizeof seal);
  std::memcpy(std::to_address(std::ranges::copy(bytes, sealed.begin()).out), &seal, sizeof seal);

  // Two requests would otherwise write one draft.
  static std::mutex saving;
  const std::scoped_lock lock(saving);
  try {
    Disk::real().replace(path, sealed);
  } catch (const std::system_error&) {
    return;
  }
}

}  // namespace akind
