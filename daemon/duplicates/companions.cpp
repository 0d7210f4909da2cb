#include "daemon/duplicates/companions.hpp"

#include <filesystem>
#include <fstream>

#include "daemon/duplicates/companion_digests.hpp"
#include "daemon/index/checksum.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/links.hpp"

namespace akind {
namespace {

Companion read_companion(const std::string& file, bool moves_along) {
  const Sample sample = sample_of(file);
  return {akin::companion_kind(file), sample.digest, moves_along ? file : "",
          sample.is_whole ? "" : file};
}

/// Picasa keeps stars, faces and edits in one file for each folder, with a section for each
/// picture.
std::map<std::string, std::uint64_t> read_picasa_entries(const std::filesystem::path& folder) {
  std::map<std::string, std::uint64_t> entries;
  for (const char* name : {".picasa.ini", "Picasa.ini", "picasa.ini"}) {
    if (std::error_code absent; !is_regular_file(folder / name, absent)) {
      continue;
    }
    std::ifstream file(folder / name);
    std::string section;
    for (std::string line; std::getline(file, line);) {
      line.erase(line.find_last_not_of("\r ") + 1);
      if (line.starts_with('[') && line.ends_with(']')) {
        section = akin::in_lower_case(line.substr(1, line.size() - 2));
      } else if (!line.empty() && !line.starts_with("backuphash=")) {
        entries[section] += checksum(line);
      }
    }
  }
  return entries;
}

/// Those of gThumb, Geeqie, NX Studio and Capture One, which has one for each of its versions.
std::vector<akin::FolderListing> list_sidecar_folders(const std::filesystem::path& folder) {
  std::vector folders{folder / ".comments", folder / ".metadata", folder / ".xmp",
                      folder / "NKSC_PARAM"};
  std::error_code absent;
  for (std::filesystem::directory_iterator entry(folder / "CaptureOne", absent);
       entry != end(entry); entry.increment(absent)) {
    folders.push_back(entry->path());
  }

  std::vector<akin::FolderListing> listings;
  for (const std::filesystem::path& one : folders) {
    if (std::optional<akin::FolderListing> listing = akin::FolderListing::of(one)) {
      listings.push_back(std::move(*listing));
    }
  }
  return listings;
}

}  // namespace

bool Companion::operator==(const Companion& other) const {
  return kind == other.kind && digest == other.digest &&
         (sampled == other.sampled || whole_digest_of(sampled) == whole_digest_of(other.sampled));
}

std::optional<std::vector<std::string>> CompanionFinder::files_beside(const std::string& path) {
  const std::optional<akin::FolderListing>& listing = listing_of(std::string(parent_of(path)));
  return listing ? std::optional(listing->companions_of(path)) : std::nullopt;
}

std::optional<std::vector<Companion>> CompanionFinder::companions_of(const std::string& path) {
  const auto files = files_beside(path);
  if (!files) {
    return std::nullopt;
  }
  std::vector<Companion> found;
  for (const std::string& file : *files) {
    found.push_back(read_companion(file, /*moves_along=*/true));
  }

  const ProgramData& data = program_data_in(std::string(parent_of(path)));
  for (const akin::FolderListing& listing : data.sidecar_folders) {
    for (const std::string& file : listing.companions_of(path)) {
      found.push_back(read_companion(file, /*moves_along=*/false));
    }
  }
  if (const auto entry = data.picasa_entries.find(akin::in_lower_case(name_of(path)));
      entry != data.picasa_entries.end()) {
    found.push_back({"sidecar", entry->second});
  }

  const auto tags = ask_about_file(path, [path] { return std::optional(akin::tags_of(path)); });
  if (!tags) {
    return std::nullopt;
  }
  for (const std::string& tag : *tags) {
    found.push_back({"tags", checksum(tag)});
  }
  return found;
}

const std::optional<akin::FolderListing>& CompanionFinder::listing_of(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    known->second = ask_about(folder, [folder] { return akin::FolderListing::of(folder); });
  }
  return known->second;
}

const CompanionFinder::ProgramData& CompanionFinder::program_data_in(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = program_data_.try_emplace(folder);
  if (is_new) {
    known->second = ask_about(folder, [folder] {
      return ProgramData{list_sidecar_folders(folder), read_picasa_entries(folder)};
    });
  }
  return known->second;
}

}  // namespace akind
