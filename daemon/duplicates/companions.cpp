#include "daemon/duplicates/companions.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

#include "daemon/index/checksum.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/stamp.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

// Takeout cuts the names of its JSON files to this many letters, before their suffix.
constexpr std::size_t kTakeoutLetters = 46;

// Of a larger companion, such as a video, only so many blocks are read, evenly spread. It stays
// where it is when its picture goes, so only the tie between them is at stake.
constexpr std::uint64_t kBlocksRead = 16;
constexpr std::uint64_t kBlockBytes = 64 << 10;

// What people enter in Dolphin, in other file managers, and on a Mac. The rest of the extended
// attributes are the bookkeeping of programs.
constexpr std::array<std::string_view, 5> kEnteredAttributes{
    "user.xdg.tags", "user.xdg.comment", "user.baloo.rating", "user.dublincore.",
    "user.com.apple.metadata"};

std::string_view kind_of(std::string_view name) {
  const auto is_any = [&](std::initializer_list<std::string_view> suffixes) {
    return std::ranges::any_of(suffixes, [&](auto suffix) { return name.ends_with(suffix); });
  };
  return has_raw_suffix(name)                              ? "RAW file"
         : is_any({".mov", ".mp4", ".m4v", ".mp", ".avi"}) ? "video"
         : is_any({".wav", ".m4a"})                        ? "audio"
                                                           : "sidecar";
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

/// One that cannot be read is equal only to itself.
std::uint64_t digest_of(const std::string& path) {
  const FileDescriptor file = open_quietly(AT_FDCWD, path.c_str());
  const auto status = file ? status_of(file.get()) : std::nullopt;
  if (!status) {
    return checksum(path);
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

void add_attributes(const std::string& path, std::vector<Companion>& companions) {
  // Enough for any that Linux allows.
  std::array<char, XATTR_LIST_MAX> names;
  std::array<char, XATTR_SIZE_MAX> value;
  const ssize_t end = listxattr(path.c_str(), names.data(), names.size());
  for (ssize_t at = 0; at < end; at += std::strlen(&names[at]) + 1) {
    const std::string_view name(&names[at]);
    if (std::ranges::any_of(kEnteredAttributes,
                            [&](auto start) { return name.starts_with(start); })) {
      const ssize_t length = getxattr(path.c_str(), name.data(), value.data(), value.size());
      companions.push_back(
          {"tags", checksum({value.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))},
                            checksum(name))});
    }
  }
}

}  // namespace

std::string shot_name(std::string_view file_name) {
  const std::string name = boost::to_lower_copy(std::string(file_name));
  // A Pixel phone writes "a.RAW-01.COVER.jpg" and "a.RAW-02.ORIGINAL.dng".
  return name.substr(0, std::min(name.find(".raw-0"), name.rfind('.')));
}

std::optional<std::vector<std::string>> CompanionFinder::files_beside(const std::string& path) {
  const std::string folder(parent_of(path));
  const std::shared_ptr<const Listing> listing = listing_of(folder);
  if (!listing) {
    return std::nullopt;
  }

  // "a.1.jpg.xmp" starts like a companion of "a.jpg", but "a.1.jpg" has the better claim.
  const std::string name = boost::to_lower_copy(std::string(name_of(path)));
  const std::string stem = name.substr(0, name.rfind('.'));
  const auto is_anothers = [&](std::string_view other, std::size_t from) {
    for (std::size_t dot = other.find('.', from); dot != other.npos;
         dot = other.find('.', dot + 1)) {
      const std::string_view start = other.substr(0, dot);
      if (listing->pictures.contains(start) && start != name && start != stem) {
        return true;
      }
    }
    return false;
  };

  std::vector<std::string> found;
  for (const std::string& prefix : prefixes_of(name)) {
    const auto& others = listing->others;
    for (auto at = others.lower_bound(prefix); at != others.end() && at->first.starts_with(prefix);
         ++at) {
      if (at->first != name &&
          (has_raw_suffix(at->first) || !is_anothers(at->first, prefix.size()))) {
        found.push_back(join(folder, at->second));
      }
    }
  }
  return found;
}

std::optional<std::vector<Companion>> CompanionFinder::companions_of(const std::string& path) {
  const auto files = files_beside(path);
  if (!files) {
    return std::nullopt;
  }
  std::vector<Companion> found;
  for (const std::string& file : *files) {
    found.push_back({kind_of(boost::to_lower_copy(file)), digest_of(file)});
  }
  add_attributes(path, found);
  return found;
}

std::shared_ptr<const CompanionFinder::Listing> CompanionFinder::listing_of(
    const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    auto listing = std::make_shared<Listing>();
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); entry != end(entry);
         entry.increment(failure)) {
      const std::string name(name_of(entry->path().native()));
      if (std::error_code dangling;
          (!has_picture_suffix(name) || has_raw_suffix(name)) && entry->is_regular_file(dangling)) {
        listing->others.emplace(boost::to_lower_copy(name), name);
      }
      if (has_picture_suffix(name)) {
        const std::string& lower = *listing->pictures.insert(boost::to_lower_copy(name)).first;
        listing->pictures.insert(lower.substr(0, lower.rfind('.')));
      }
    }
    known->second = failure ? nullptr : std::move(listing);
  }
  return known->second;
}

}  // namespace akind
