#include "daemon/duplicates/companions.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

#include "daemon/index/disk.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/paths.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

// Takeout cuts the names of its JSON files to this many letters, before their suffix.
constexpr std::size_t kTakeoutLetters = 46;

// Larger companions are videos and RAW files, which nobody edits in place, and which stay where
// they are when their picture goes. Their sizes decide.
constexpr std::uintmax_t kMostComparedBytes = 1 << 20;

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

bool are_equal(const Companion& a, const Companion& b) {
  if (a.path == b.path) {
    return true;
  }
  try {
    const std::uintmax_t size = fs::file_size(a.path);
    return a.kind == b.kind && size == fs::file_size(b.path) &&
           (size > kMostComparedBytes || read_if_present(a.path) == read_if_present(b.path));
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

std::string shot_name(std::string_view file_name) {
  const std::string name = boost::to_lower_copy(std::string(file_name));
  // A Pixel phone writes "a.RAW-01.COVER.jpg" and "a.RAW-02.ORIGINAL.dng".
  return name.substr(0, std::min(name.find(".raw-0"), name.rfind('.')));
}

std::optional<std::vector<Companion>> CompanionFinder::companions_of(const std::string& path) {
  const std::string folder(parent_of(path));
  const std::shared_ptr<const Listing> listing = listing_of(folder);
  if (!listing) {
    return std::nullopt;
  }

  std::vector<Companion> found;
  for (const std::string& prefix : prefixes_of(boost::to_lower_copy(std::string(name_of(path))))) {
    for (auto at = listing->lower_bound(prefix);
         at != listing->end() && at->first.starts_with(prefix); ++at) {
      if (at->second != name_of(path)) {
        found.push_back({join(folder, at->second), kind_of(at->first)});
      }
    }
  }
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
        listing->emplace(boost::to_lower_copy(name), name);
      }
    }
    known->second = failure ? nullptr : std::move(listing);
  }
  return known->second;
}

std::vector<std::string_view> lacking_companions(std::span<const Companion> kept,
                                                 std::span<const Companion> others) {
  std::vector<std::string_view> kinds;
  for (const Companion& other : others) {
    if (std::ranges::none_of(kept, [&](const Companion& own) { return are_equal(own, other); })) {
      kinds.push_back(other.kind);
    }
  }
  return kinds;
}

}  // namespace akind
