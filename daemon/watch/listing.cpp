#include "daemon/watch/listing.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <utility>

#include "daemon/paths.hpp"
#include "daemon/watch/links.hpp"

namespace akind {
namespace {

/// Says whether the folder can be searched.
bool add_entry(Listing& listing, const FileDescriptor& folder, const dirent64& entry,
               std::string_view path, std::vector<std::string>& links) {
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
    links.push_back(join(path, entry.d_name));
  }
  return true;
}

void add_links(Listing& listing, const std::vector<std::string>& links,
               const Exclusions& exclusions, Pulse* pulse) {
  for (const std::string& link : links) {
    if (pulse != nullptr) {
      ++*pulse;
    }
    const auto [status, path, is_away, is_folder] = follow_link(link, exclusions);
    listing.links_passed_over = listing.links_passed_over.value_or(0) + (status ? 0 : 1);
    if (status || is_away) {
      listing.files.push_back({std::string(name_of(link)),
                               status ? std::optional(status->stamp) : std::nullopt, is_away});
    }
  }
}

std::optional<Listing> read_entries(const FileDescriptor& folder, std::string_view path,
                                    const Exclusions& exclusions, Pulse* pulse) {
  Listing listing;
  std::vector<std::string> links;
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
          !add_entry(listing, folder, entry, path, links)) {
        return std::nullopt;
      }
    }
  }

  add_links(listing, links, exclusions, pulse);

  // A name that was replaced during the listing may have been listed twice.
  std::ranges::sort(listing.files, {}, &ListedFile::name);
  const auto same_name = [](const ListedFile& a, const ListedFile& b) { return a.name == b.name; };
  listing.files.erase(std::unique(listing.files.begin(), listing.files.end(), same_name),
                      listing.files.end());
  std::ranges::sort(listing.folders);
  return listing;
}

}  // namespace

OpenFolder::OpenFolder(const std::string& path, bool is_root)
    : descriptor(
          open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_root ? 0 : O_NOFOLLOW))),
      status(descriptor ? status_of(descriptor.get()) : std::nullopt),
      cause(errno),
      volume(status ? volume_of(descriptor.get()) : Volume{}) {}

void OpenFolder::list(std::string_view path, const Exclusions& exclusions, Pulse* pulse) {
  if (!std::exchange(was_listed, true)) {
    listing = volume.holds_files ? read_entries(descriptor, path, exclusions, pulse) : Listing{};
  }
}

}  // namespace akind
