#include "client/protocol/companions.hpp"

#include <linux/limits.h>
#include <strings.h>
#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <span>

namespace akin {
namespace {

constexpr std::array<std::string_view, 15> kDevelopedSuffixes{
    "jpg",  "jpeg", "jpe",  "jfif", "png", "gif",  "webp", "tif",
    "tiff", "bmp",  "heic", "heif", "hif", "avif", "jxl",
};
constexpr std::array<std::string_view, 10> kRawSuffixes{
    "dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "pef", "srw",
};

// Takeout cuts the names of its JSON files to this many letters, before their suffix.
constexpr std::size_t kTakeoutLetters = 46;

// What people enter in Dolphin, in other file managers, and on a Mac. The rest of the extended
// attributes are the bookkeeping of programs.
constexpr std::array<std::string_view, 5> kEnteredAttributes{
    "user.xdg.tags", "user.xdg.comment", "user.baloo.rating", "user.dublincore.",
    "user.com.apple.metadata"};

bool has_suffix(std::string_view name, std::span<const std::string_view> suffixes) {
  const std::size_t dot = name.rfind('.');
  const std::string_view suffix = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  return std::ranges::any_of(suffixes, [&](std::string_view known) {
    return known.size() == suffix.size() &&
           strncasecmp(known.data(), suffix.data(), suffix.size()) == 0;
  });
}

std::string lower_name_of(std::string_view path) {
  return in_lower_case(path.substr(path.rfind('/') + 1));
}

/// How the names of a picture's companions may start, in lower case.
std::vector<std::string> prefixes_of(const std::string& name) {
  const std::string shot = shot_name(name);
  std::vector<std::string> prefixes{shot + '.'};
  if (name.size() > kTakeoutLetters) {
    prefixes.push_back(name.substr(0, kTakeoutLetters) + ".json");
  }
  // Takeout gives "a(1).jpg" the file "a.jpg(1).json", or "a.jpg.supplemental-metadata(1).json".
  if (const std::size_t bracket = shot.rfind('('); shot.ends_with(')') && bracket != shot.npos) {
    const std::string plain = name.substr(0, bracket) + name.substr(shot.size());
    prefixes.push_back(plain + shot.substr(bracket));
    prefixes.push_back(plain + ".supplemental-metadata" + shot.substr(bracket));
  }
  return prefixes;
}

}  // namespace

bool has_picture_suffix(std::string_view name) {
  return has_suffix(name, kDevelopedSuffixes) || has_raw_suffix(name);
}

bool has_raw_suffix(std::string_view name) {
  return has_suffix(name, kRawSuffixes);
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

std::string shot_name(std::string_view file_name) {
  const std::string name = in_lower_case(file_name);
  // A Pixel phone writes "a.RAW-01.COVER.jpg" and "a.RAW-02.ORIGINAL.dng".
  return name.substr(0, std::min(name.find(".raw-0"), name.rfind('.')));
}

std::optional<FolderListing> FolderListing::of(const std::string& folder) {
  FolderListing listing;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure); entry != end(entry);
       entry.increment(failure)) {
    const std::string& path = entry->path().native();
    const std::string name = lower_name_of(path);
    // A link is not followed, since it may lead into a share that hangs.
    if (std::error_code gone; (!has_picture_suffix(name) || has_raw_suffix(name)) &&
                              (entry->is_symlink(gone) || entry->is_regular_file(gone))) {
      listing.others_.emplace(name, path);
    }
    if (has_picture_suffix(name)) {
      listing.pictures_.push_back(path);
      listing.picture_names_.insert(name);
      listing.picture_names_.insert(name.substr(0, name.rfind('.')));
    }
  }
  return failure ? std::nullopt : std::optional(std::move(listing));
}

std::vector<std::string> FolderListing::companions_of(std::string_view path) const {
  // "a.1.jpg.xmp" starts like a companion of "a.jpg", but "a.1.jpg" has the better claim.
  const std::string name = lower_name_of(path);
  const std::string stem = name.substr(0, name.rfind('.'));
  const auto is_anothers = [&](std::string_view other, std::size_t from) {
    for (std::size_t dot = other.find('.', from); dot != other.npos;
         dot = other.find('.', dot + 1)) {
      const std::string_view start = other.substr(0, dot);
      if (picture_names_.contains(start) && start != name && start != stem) {
        return true;
      }
    }
    return false;
  };

  std::vector<std::string> found;
  for (const std::string& prefix : prefixes_of(name)) {
    for (auto at = others_.lower_bound(prefix);
         at != others_.end() && at->first.starts_with(prefix); ++at) {
      if (at->first != name &&
          (has_raw_suffix(at->first) || !is_anothers(at->first, prefix.size()))) {
        found.push_back(at->second);
      }
    }
  }
  return found;
}

std::set<std::string> tags_of(const std::string& path) {
  // Enough for any that Linux allows.
  std::array<char, XATTR_LIST_MAX> names;
  std::array<char, XATTR_SIZE_MAX> value;
  std::set<std::string> tags;
  const ssize_t end = listxattr(path.c_str(), names.data(), names.size());
  for (ssize_t at = 0; at < end; at += std::strlen(&names[at]) + 1) {
    const std::string name(&names[at]);
    if (std::ranges::any_of(kEnteredAttributes,
                            [&](auto start) { return name.starts_with(start); })) {
      const ssize_t length = getxattr(path.c_str(), name.c_str(), value.data(), value.size());
      tags.insert(name + '=' + std::string(value.data(), std::max<ssize_t>(length, 0)));
    }
  }
  return tags;
}

}  // namespace akin
