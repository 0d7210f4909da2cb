#include "daemon/duplicates/companions.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "daemon/index/checksum.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/links.hpp"
#include "daemon/watch/stamp.hpp"

namespace akind {
namespace {

// Of a larger companion, such as a video, only so many blocks are read, evenly spread. It stays
// where it is when its picture goes, so only the tie between them is at stake.
constexpr std::uint64_t kBlocksRead = 16;
constexpr std::uint64_t kBlockBytes = 64 << 10;

std::string_view kind_of(std::string_view name) {
  const auto is_any = [&](std::initializer_list<std::string_view> suffixes) {
    return std::ranges::any_of(suffixes, [&](auto suffix) { return name.ends_with(suffix); });
  };
  return has_raw_suffix(name)                              ? "RAW file"
         : is_any({".mov", ".mp4", ".m4v", ".mp", ".avi"}) ? "video"
         : is_any({".wav", ".m4a"})                        ? "audio"
                                                           : "sidecar";
}

std::optional<std::uint64_t> read_digest(const std::string& path) {
  const FileDescriptor file = open_quietly(AT_FDCWD, path.c_str());
  const auto status = file ? status_of(file.get()) : std::nullopt;
  if (!status) {
    return std::nullopt;
  }
  const std::uint64_t size = status->stamp.size;
  std::uint64_t digest = size;
  std::string block(std::min(size, kBlockBytes), '\0');
  for (std::uint64_t at = 0; at < size; at += std::max(kBlockBytes, size / kBlocksRead)) {
    const ssize_t length = pread(file.get(), block.data(), block.size(), at);
    digest = checksum(length < 0 ? path : std::string_view(block).substr(0, length), digest);
  }
  return digest;
}

/// One that cannot be read is equal only to itself.
std::uint64_t digest_of(const std::string& path) {
  return ask_about_file(path, [path] { return read_digest(path); }).value_or(checksum(path));
}

/// Those of gThumb, Geeqie, NX Studio and Capture One, which has one for each of its versions.
std::vector<akin::FolderListing> list_sidecar_folders(const std::filesystem::path& folder) {
  std::vector folders{folder / ".comments", folder / ".metadata", folder / "NKSC_PARAM"};
  std::error_code absent;
  for (std::filesystem::directory_iterator entry(folder / "CaptureOne", absent);
       entry != end(entry); entry.increment(absent)) {
    folders.push_back(entry->path());
  }

  std::vector<akin::FolderListing> listings;
  for (const std::filesystem::path& one : folders) {
    if (std::optional<akin::FolderListing> listing = akin::FolderListing::of(one)) {
      listings.push_back(std::move(*listing));
    }
  }
  return listings;
}

}  // namespace

std::optional<std::vector<std::string>> CompanionFinder::files_beside(const std::string& path) {
  const std::optional<akin::FolderListing>& listing = listing_of(std::string(parent_of(path)));
  return listing ? std::optional(listing->companions_of(path)) : std::nullopt;
}

std::optional<std::vector<Companion>> CompanionFinder::companions_of(const std::string& path) {
  const auto files = files_beside(path);
  if (!files) {
    return std::nullopt;
  }
  std::vector<Companion> found;
  for (const std::string& file : *files) {
    found.push_back({kind_of(akin::in_lower_case(file)), digest_of(file), file});
  }
  for (const akin::FolderListing& listing : sidecar_folders_in(std::string(parent_of(path)))) {
    for (const std::string& file : listing.companions_of(path)) {
      found.push_back({"sidecar", digest_of(file)});
    }
  }
  const auto tags = ask_about_file(path, [path] { return std::optional(akin::tags_of(path)); });
  if (!tags) {
    return std::nullopt;
  }
  for (const std::string& tag : *tags) {
    found.push_back({"tags", checksum(tag)});
  }
  return found;
}

const std::optional<akin::FolderListing>& CompanionFinder::listing_of(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    known->second = ask_about(folder, [folder] { return akin::FolderListing::of(folder); });
  }
  return known->second;
}

const std::vector<akin::FolderListing>& CompanionFinder::sidecar_folders_in(
    const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = sidecar_folders_.try_emplace(folder);
  if (is_new) {
    known->second = ask_about(folder, [folder] { return list_sidecar_folders(folder); });
  }
  return known->second;
}

}  // namespace akind
