#include "client/protocol/special_folders.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <span>

#include "akin/protocol/duplicates.hpp"

namespace akin {
namespace {

constexpr auto kSystemFolders = std::to_array<std::string_view>(
    {"@eaDir", "@Recycle", "@Recently-Snapshot", "#recycle", "#snapshot", "$RECYCLE.BIN",
     "__MACOSX", "System Volume Information", "lost+found", kTidiedFolder});

/// How the paths of the other bins end.
constexpr auto kBinEndings = std::to_array<std::string_view>(
    {// Desktops and file servers.
     "/Trash", "/.Trash", "/.Trashes", "/RECYCLER", "/RECYCLED", "/Recycle Bin", "/.recycle",
     "/Network Trash Folder", "/files_trashbin",
     // Photo programs and their exports.
     "/.dtrash", "/Recently Deleted", "/Google Photos/Bin", "/Papierkorb", "/Corbeille",
     "/Papelera",
     // Snapshots, old versions and caches.
     "/.snapshot", "/.snapshots", "/.zfs", "/@snapshots", "/@sharesnap", "/@sharebin", "/@tmp",
     "/.stversions", "/.dropbox.cache", "/.thumbnails", "/.cache/thumbnails"});

/// The trash of one user on a drive, a file that Android has deleted, and a share's snapshot.
constexpr auto kBinStarts = std::to_array<std::string_view>({".Trash-", ".trashed-", "@GMT-"});

constexpr auto kBundleEndings = std::to_array<std::string_view>(
    {".photoslibrary", ".photolibrary", ".migratedphotolibrary", "/iPhoto Library",
     "/Photo Booth Library", ".aplibrary", ".migratedaplibrary", ".lrlibrary", ".lrdata",
     ".cocatalog", ".imovielibrary", ".fcpbundle", ".app/Contents"});

bool are_alike(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

bool ends_with_any(std::string_view path, std::span<const std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return path.size() >= ending.size() &&
           are_alike(path.substr(path.size() - ending.size()), ending);
  });
}

/// Empty above the top.
std::string_view folder_above(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

}  // namespace

bool is_system_folder(std::string_view name) {
  return std::ranges::any_of(kSystemFolders,
                             [&](std::string_view system) { return are_alike(system, name); });
}

std::string_view bin_of(std::string_view file) {
  for (std::string_view path = file; !path.empty(); path = folder_above(path)) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const auto starts_name = [&](std::string_view start) { return name.starts_with(start); };
    if (is_system_folder(name) || ends_with_any(path, kBinEndings) ||
        std::ranges::any_of(kBinStarts, starts_name)) {
      return path;
    }
  }
  return {};
}

bool is_in_other_bin(std::string_view stand_in, std::string_view file) {
  const std::string_view bin = bin_of(stand_in);
  return !bin.empty() && !file.starts_with(std::string(bin) + '/');
}

std::string_view bundle_of(std::string_view file) {
  std::string_view bundle;
  for (std::string_view path = folder_above(file); !path.empty(); path = folder_above(path)) {
    bundle = ends_with_any(path, kBundleEndings) ? path : bundle;
  }
  return bundle;
}

}  // namespace akin
