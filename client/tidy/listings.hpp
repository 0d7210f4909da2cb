#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/protocol/companions.hpp"

namespace akin::tidy {

/// Which files belong together, by their absolute paths. It lists each folder once, so it is for a
/// moment's use. In a folder that cannot be listed, nothing belongs to anything.
class Listings {
 public:
  bool can_list_beside(const std::string& path) { return folder_of(path).listing.has_value(); }

  std::vector<std::string> companions_of(const std::string& picture);
  /// The pictures of which it is a companion.
  std::vector<std::string> owners_of(const std::string& companion);

 private:
  struct Folder {
    std::optional<FolderListing> listing;
    /// Made when it is first asked for.
    std::optional<std::map<std::string, std::vector<std::string>>> owners;
  };

  Folder& folder_of(const std::string& path);

  std::map<std::string, Folder> folders_;
};

}  // namespace akin::tidy
