#include "client/protocol/companions.hpp"

#include <linux/limits.h>
#include <strings.h>
#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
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
constexpr std::array<std::string_view, 9> kVideoSuffixes{"mov", "mp4", "m4v", "mp", "avi",
                                                         "mts", "3gp", "mkv", "mpg"};
constexpr std::array<std::string_view, 3> kAudioSuffixes{"wav", "m4a", "mp3"};

// Takeout cuts the names of its JSON files to no fewer letters, before their number and suffix.
constexpr std::size_t kTakeoutLetters = 46;

// On a drive without extended attributes, a Mac keeps those of "a.jpg" in "._a.jpg".
constexpr std::string_view kAppleDouble = "._";

// What people enter in Dolphin, in other file managers, and on a Mac. The rest of the extended
// attributes are the bookkeeping of programs.
constexpr std::array<std::string_view, 5> kEnteredAttributes{
    "user.xdg.tags", "user.xdg.comment", "user.baloo.rating", "user.dublincore.",
    "user.com.apple.metadata"};

bool has_suffix(std::string_view name, std::span<const std::string_view> suffixes) {
  if (name.substr(name.rfind('/') + 1).starts_with(kAppleDouble)) {
    return false;
  }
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

/// A Mac writes one for nearly every file, mostly to note where that came from.
bool is_mere_bookkeeping(const std::string& apple_double) {
  constexpr std::string_view kMagic("\0\5\26\7", 4);
  constexpr std::size_t kPlainSize = 4096;
  // The Finder's flags hold its colour label.
  constexpr std::size_t kLabelAt = 59;
  constexpr char kLabelBits = 0x0e;

  std::string bytes(kPlainSize + 1, '\0');
  std::ifstream file(apple_double, std::ios::binary);
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes.starts_with(kMagic) && bytes.size() > kLabelAt && bytes.size() <= kPlainSize &&
         (bytes[kLabelAt] & kLabelBits) == 0 && bytes.find("com.apple.metadata") == bytes.npos;
}

/// How some of a picture's companions are named, in lower case.
struct NamePattern {
  std::string prefix;
  /// Of what follows the prefix. Without it, the prefix is the whole name.
  std::function<bool(std::string_view)> fits = {};
};

/// Takeout calls the JSON file of "a(1).jpg" "a.jpg.supplemental-metadata(1).json", or any start of
/// that before the number which holds the picture's name or is long enough.
void add_takeout_patterns(const std::string& plain_name, const std::string& number,
                          std::vector<NamePattern>& patterns) {
  const std::string ending = number + ".json";
  // One by one, since thousands of names may start alike.
  for (std::size_t cut = kTakeoutLetters; cut < plain_name.size(); ++cut) {
    patterns.push_back({plain_name.substr(0, cut) + ending});
  }
  patterns.push_back({plain_name, [ending](std::string_view rest) {
                        constexpr std::string_view kUncut = ".supplemental-metadata";
                        return rest.ends_with(ending) &&
                               kUncut.starts_with(rest.substr(0, rest.size() - ending.size()));
                      }});
}

std::vector<NamePattern> patterns_of(const std::string& name) {
  const std::string shot = shot_name(name);
  const std::string suffix = name.substr(shot.size());
  const auto is_darktable_version = [ending = suffix + ".xmp"](std::string_view rest) {
    const std::size_t digits = rest.find_first_not_of("0123456789");
    return digits != rest.npos && digits >= 2 && rest.substr(digits) == ending;
  };

  std::vector<NamePattern> patterns{{shot + '.', [](std::string_view) { return true; }},
                                    // The video "a.MP" of "a.MP.jpg".
                                    {shot},
                                    {std::string(kAppleDouble) + name},
                                    {shot + '_', is_darktable_version}};
  add_takeout_patterns(name, "", patterns);
  if (const std::size_t bracket = shot.rfind('('); shot.ends_with(')') && bracket != shot.npos) {
    add_takeout_patterns(name.substr(0, bracket) + suffix, shot.substr(bracket), patterns);
  }
  // An iPhone keeps the settings of the unedited "IMG_1.JPG" in "IMG_O1.AAE".
  if (constexpr std::string_view kIphone = "img_"; shot.starts_with(kIphone)) {
    patterns.push_back({std::string(kIphone) + 'o' + shot.substr(kIphone.size()) + ".aae"});
  }
  return patterns;
}

}  // namespace

bool has_picture_suffix(std::string_view name) {
  return has_suffix(name, kDevelopedSuffixes) || has_raw_suffix(name);
}

bool has_raw_suffix(std::string_view name) {
  return has_suffix(name, kRawSuffixes);
}

std::string_view companion_kind(std::string_view path) {
  return has_raw_suffix(path)               ? "RAW file"
         : has_suffix(path, kVideoSuffixes) ? "video"
         : has_suffix(path, kAudioSuffixes) ? "audio"
                                            : "sidecar";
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
    if (std::error_code gone; name.starts_with(kAppleDouble) && !entry->is_symlink(gone) &&
                              entry->is_regular_file(gone) && is_mere_bookkeeping(path)) {
      continue;
    }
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
  for (const auto& [prefix, fits] : patterns_of(name)) {
    for (auto at = others_.lower_bound(prefix);
         at != others_.end() && (fits ? at->first.starts_with(prefix) : at->first == prefix);
         ++at) {
      if (at->first != name && (!fits || fits(std::string_view(at->first).substr(prefix.size()))) &&
          std::ranges::count(found, at->second) == 0 &&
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
