#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/protocol/companions.hpp"

namespace akind {

/// What belongs to a picture's file without being in it: a sidecar, Takeout's JSON, a Live Photo's
/// video, a voice note, the RAW file of the same shot, or the tags that a file manager has
/// attached.
struct Companion {
  /// Wherever they lie. Two large files whose samples match are read whole.
  bool operator==(const Companion& other) const;

  /// "sidecar", "video", "audio", "RAW file" or "tags".
  std::string_view kind;
  std::uint64_t digest = 0;
  /// Empty for what does not move with the file: tags, and what a program keeps in its own folder.
  std::string path = {};
  /// The path of the file, if `digest` covers only a sample of it.
  std::string sampled = {};
};

using akin::shot_name;

/// Finds companions on the disk, listing each folder once. Any thread may call it.
class CompanionFinder {
 public:
  /// The paths of a file's companions. Nothing if its folder cannot be listed.
  std::optional<std::vector<std::string>> files_beside(const std::string& path);
  /// Reads those, what programs keep in their own folders and files beside it, and its extended
  /// attributes.
  std::optional<std::vector<Companion>> companions_of(const std::string& path);

 private:
  /// What programs keep about the pictures of one folder.
  struct ProgramData {
    std::vector<akin::FolderListing> sidecar_folders;
    /// The digest of what Picasa has noted, by the picture's name in lower case.
    std::map<std::string, std::uint64_t> picasa_entries;
  };

  const std::optional<akin::FolderListing>& listing_of(const std::string& folder);
  const ProgramData& program_data_in(const std::string& folder);

  std::mutex mutex_;
  std::map<std::string, std::optional<akin::FolderListing>> listings_;
  std::map<std::string, ProgramData> program_data_;
};

}  // namespace akind
