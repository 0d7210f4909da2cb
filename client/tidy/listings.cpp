#include "client/tidy/listings.hpp"

namespace akin::tidy {

std::vector<std::string> Listings::companions_of(const std::string& picture) {
  const Folder& folder = folder_of(picture);
  return folder.listing ? folder.listing->companions_of(picture) : std::vector<std::string>();
}

std::vector<std::string> Listings::owners_of(const std::string& companion) {
  Folder& folder = folder_of(companion);
  if (!folder.listing) {
    return {};
  }
  if (!folder.owners) {
    folder.owners.emplace();
    for (const std::string& picture : folder.listing->pictures()) {
      for (const std::string& owned : folder.listing->companions_of(picture)) {
        (*folder.owners)[owned].push_back(picture);
      }
    }
  }
  const auto found = folder.owners->find(companion);
  return found == folder.owners->end() ? std::vector<std::string>() : found->second;
}

Listings::Folder& Listings::folder_of(const std::string& path) {
  const auto [known, is_new] = folders_.try_emplace(path.substr(0, path.rfind('/') + 1));
  if (is_new) {
    known->second.listing = FolderListing::of(known->first);
  }
  return known->second;
}

}  // namespace akin::tidy
