#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace akind {

/// A file that belongs to the picture beside it: a sidecar, Takeout's JSON, a Live Photo's video, a
/// voice note, or the RAW file of the same shot.
struct Companion {
  std::string path;
  /// "sidecar", "video", "audio" or "RAW file".
  std::string_view kind;
};

/// What the files of one shot have in common: their name without its suffixes, in lower case.
std::string shot_name(std::string_view file_name);

/// Finds companions on the disk, listing each folder once. Any thread may call it.
class CompanionFinder {
 public:
  /// Nothing if the file's folder cannot be listed.
  std::optional<std::vector<Companion>> companions_of(const std::string& path);

 private:
  /// The names of the files that are no developed pictures, by their lower-case form.
  using Listing = std::multimap<std::string, std::string, std::less<>>;

  std::shared_ptr<const Listing> listing_of(const std::string& folder);

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Listing>> listings_;
};

/// The kinds of those of `others` that have no equal among `kept`.
std::vector<std::string_view> lacking_companions(std::span<const Companion> kept,
                                                 std::span<const Companion> others);

}  // namespace akind
