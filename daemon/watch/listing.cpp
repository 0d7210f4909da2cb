#include "daemon/watch/listing.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>

#include "daemon/paths.hpp"

namespace akind {
namespace {

/// Says whether the folder can be searched.
bool add_entry(Listing& listing, const FileDescriptor& folder, const dirent64& entry,
               std::string_view path, const Exclusions& exclusions) {
  if (entry.d_type == DT_DIR) {
    listing.folders.emplace_back(entry.d_name);
  }
  if (entry.d_type != DT_REG && entry.d_type != DT_LNK && entry.d_type != DT_UNKNOWN) {
    return true;
  }

  const auto status = status_of(folder.get(), entry.d_name);
  if (!status) {
    const int cause = errno;
    if (cause != ENOENT) {
      listing.files.push_back({entry.d_name, std::nullopt});
    }
    return cause != EACCES;
  }
  if (status->kind == Kind::kFile) {
    listing.files.push_back({entry.d_name, status->stamp});
  } else if (status->kind == Kind::kFolder) {
    listing.folders.emplace_back(entry.d_name);
  } else if (status->kind == Kind::kLink) {
    const auto target = follow_link(join(path, entry.d_name), exclusions);
    const auto its = target ? status_of(AT_FDCWD, target->c_str()) : std::nullopt;
    listing.links_passed_over = listing.links_passed_over.value_or(0) + (its ? 0 : 1);
    if (its) {
      listing.files.push_back({entry.d_name, its->stamp});
    }
  }
  return true;
}

std::optional<Listing> read_entries(const FileDescriptor& folder, std::string_view path,
                                    const Exclusions& exclusions, Pulse* pulse) {
  Listing listing;
  listing.is_read_only = faccessat(folder.get(), ".", W_OK, 0) != 0;
  alignas(dirent64) std::array<char, 32 << 10> buffer;
  while (const ssize_t length = getdents64(folder.get(), buffer.data(), buffer.size())) {
    if (length < 0) {
      return std::nullopt;
    }
    for (const char* at = buffer.data(); at < buffer.data() + length;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(at);
      at += entry.d_reclen;
      if (pulse != nullptr) {
        ++*pulse;
      }
      // "." and ".." are excluded for being hidden.
      if (!exclusions.excludes(path, entry.d_name) &&
          !add_entry(listing, folder, entry, path, exclusions)) {
        return std::nullopt;
      }
    }
  }

  // A name that was replaced during the listing may have been listed twice.
  std::ranges::sort(listing.files, {}, &ListedFile::name);
  const auto same_name = [](const ListedFile& a, const ListedFile& b) { return a.name == b.name; };
  listing.files.erase(std::unique(listing.files.begin(), listing.files.end(), same_name),
                      listing.files.end());
  std::ranges::sort(listing.folders);
  return listing;
}

}  // namespace

std::optional<std::string> follow_link(const std::string& path, const Exclusions& exclusions) {
  std::error_code failure;
  const std::string target = std::filesystem::canonical(path, failure);
  if (failure || !exclusions.allows_link(parent_of(path), target)) {
    return std::nullopt;
  }
  // Reading some of the kernel's own files blocks, or takes away what is read.
  const FileDescriptor file(open(target.c_str(), O_PATH | O_CLOEXEC));
  const auto status = file ? status_of(file.get()) : std::nullopt;
  const bool is_file = status && status->kind == Kind::kFile && status->stamp.size > 0 &&
                       volume_of(file.get()).holds_files;
  return is_file ? std::optional(target) : std::nullopt;
}

OpenFolder::OpenFolder(const std::string& path, bool is_root)
    : descriptor(
          open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_root ? 0 : O_NOFOLLOW))),
      status(descriptor ? status_of(descriptor.get()) : std::nullopt),
      cause(errno),
      volume(status ? volume_of(descriptor.get()) : Volume{}) {}

void OpenFolder::list(std::string_view path, const Exclusions& exclusions, Pulse* pulse) {
  listing = volume.holds_files ? read_entries(descriptor, path, exclusions, pulse) : Listing{};
}

}  // namespace akind
