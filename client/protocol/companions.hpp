#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// What belongs to a picture's file without being in it. The daemon asks before it calls a file
/// redundant, and a client asks again before it moves one.
namespace akin {

/// Whether a name claims a picture, or a camera's RAW file. Content decides what is indexed.
bool has_picture_suffix(std::string_view name);
bool has_raw_suffix(std::string_view name);

/// "sidecar", or for what can also be used by itself, "video", "audio" or "RAW file".
std::string_view companion_kind(std::string_view path);

/// Changes only ASCII letters.
std::string in_lower_case(std::string_view text);

/// What the files of one shot have in common: their name without its suffixes, in lower case.
std::string shot_name(std::string_view file_name);

/// The names in one folder at one moment.
class FolderListing {
 public:
  /// Nothing if the folder cannot be listed.
  static std::optional<FolderListing> of(const std::string& folder);

  /// The paths of the files whose names claim a picture.
  const std::vector<std::string>& pictures() const { return pictures_; }

  /// For the path of a picture in the folder, those of its sidecars, Takeout's JSON, a Live Photo's
  /// video, a voice note, and the RAW file of the same shot.
  std::vector<std::string> companions_of(std::string_view path) const;

 private:
  std::vector<std::string> pictures_;
  /// Their names in lower case, with and without the suffixes.
  std::set<std::string, std::less<>> picture_names_;
  /// The paths of the files that are no developed pictures, by their names in lower case.
  std::multimap<std::string, std::string, std::less<>> others_;
};

/// The extended attributes that people enter in a file manager, each as NAME=VALUE.
std::set<std::string> tags_of(const std::string& path);

}  // namespace akin
