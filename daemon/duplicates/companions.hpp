#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace akind {

/// What belongs to a picture's file without being in it: a sidecar, Takeout's JSON, a Live Photo's
/// video, a voice note, the RAW file of the same shot, or the tags that a file manager has
/// attached.
struct Companion {
  bool operator==(const Companion&) const = default;

  /// "sidecar", "video", "audio", "RAW file" or "tags".
  std::string_view kind;
  std::uint64_t digest = 0;
};

/// What the files of one shot have in common: their name without its suffixes, in lower case.
std::string shot_name(std::string_view file_name);

/// Finds companions on the disk, listing each folder once. Any thread may call it.
class CompanionFinder {
 public:
  /// The paths of a file's companions. Nothing if its folder cannot be listed.
  std::optional<std::vector<std::string>> files_beside(const std::string& path);
  /// Reads those, and the file's extended attributes.
  std::optional<std::vector<Companion>> companions_of(const std::string& path);

 private:
  struct Listing {
    /// The names of the files that are no developed pictures, by their lower-case form.
    std::multimap<std::string, std::string, std::less<>> others;
    /// Those of all pictures in lower case, with and without their suffixes.
    std::set<std::string, std::less<>> pictures;
  };

  std::shared_ptr<const Listing> listing_of(const std::string& folder);

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Listing>> listings_;
};

}  // namespace akind
