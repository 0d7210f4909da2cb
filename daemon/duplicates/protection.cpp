#include "daemon/duplicates/protection.hpp"

#include <fcntl.h>

#include <algorithm>

#include "client/protocol/special_folders.hpp"
#include "daemon/duplicates/decisions.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/file_identity.hpp"
#include "daemon/watch/links.hpp"

namespace akind {
namespace {

bool is_within_any(std::string_view path, std::span<const std::string> folders) {
  return std::ranges::any_of(folders,
                             [&](const std::string& folder) { return is_within(path, folder); });
}

bool is_whole_side(const std::string& folder, std::span<const std::string> searched) {
  const auto is_mount_point = [folder] {
    const auto own = status_of(AT_FDCWD, folder.c_str());
    const auto above = status_of(AT_FDCWD, (folder + "/..").c_str());
    return own && above && own->device != above->device;
  };
  return ask_about(folder, is_mount_point) ||
         std::ranges::none_of(searched, [&](const std::string& other) {
           return other != folder && is_within(folder, other);
         });
}

}  // namespace

Protection::Protection(const Snapshot& snapshot, const Indexer& indexer,
                       std::span<const std::string> chosen, std::span<const std::string> searched)
    : folders_(chosen.begin(), chosen.end()),
      chosen_(chosen.size()),
      kept_(kept_paths(snapshot, indexer.folder())) {
  std::ranges::copy_if(chosen, std::back_inserter(sides_),
                       [&](const std::string& folder) { return is_whole_side(folder, searched); });
  for (const std::string& folder : indexer.config().keep) {
    std::error_code missing;
    const std::filesystem::path real = std::filesystem::canonical(folder, missing);
    folders_.push_back(missing ? without_dots(folder) : as_listed(real));
  }
  for (const std::string& folder : folders_) {
    std::ranges::move(linked_from(folder), std::inserter(linked_, linked_.end()));
  }
}

bool Protection::is_protected(std::string_view path) const {
  for (std::string_view above = path; above.size() > 1; above = parent_of(above)) {
    if (linked_.contains(above)) {
      return true;
    }
  }
  return is_within_any(path, folders_) || !akin::bundle_of(path).empty();
}

std::string_view Protection::why_stays(const std::string& path,
                                       std::span<const std::string> other_names,
                                       std::span<const std::string> companions) const {
  const auto is_spared = [&](const std::string& name) { return is_protected(name); };
  const auto is_kept = [&](const std::string& name) { return kept_.contains(name); };
  if (is_protected(path) || std::ranges::any_of(other_names, is_spared) ||
      std::ranges::any_of(companions, is_spared)) {
    return akin::kStaysProtected;
  }
  const bool is_decided = is_kept(path) || std::ranges::any_of(other_names, is_kept) ||
                          std::ranges::any_of(companions, is_kept);
  return is_decided ? akin::kStaysKept : "";
}

bool Protection::is_on_chosen_side(std::string_view path) const {
  return is_within_any(path, std::span(folders_).first(chosen_));
}

bool Protection::is_on_whole_side(std::string_view path) const {
  return is_within_any(path, sides_);
}

bool Protection::is_settled(const akin::Group& group) const {
  const auto is_kept = [&](const akin::Path& name) { return kept_.contains(name); };
  return std::ranges::all_of(group.files, [&](const akin::Match& file) {
    return is_kept(file.path) || std::ranges::any_of(file.names, is_kept);
  });
}

}  // namespace akind
