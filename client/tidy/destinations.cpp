#include "client/tidy/destinations.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "client/lib/is_within.hpp"
#include "client/lib/system_failure.hpp"
#include "client/protocol/companions.hpp"
#include "client/protocol/xdg.hpp"
#include "client/tidy/file_move.hpp"
#include "client/tidy/trash.hpp"

namespace akin::tidy {
namespace {

/// "a.jpg.xmp", then "a.2.jpg.xmp", so that a companion still has its picture's name. Too long a
/// name loses its start.
std::string numbered(std::string name, std::uint32_t number, std::size_t longest) {
  const std::string mark = number > 1 ? "." + std::to_string(number) : "";
  const auto continues_a_letter = [](char byte) { return (byte & 0xc0) == 0x80; };
  if (name.size() + mark.size() > longest) {
    name.erase(0, name.size() + mark.size() - longest);
    name.erase(name.begin(), std::find_if_not(name.begin(), name.end() - 1, continues_a_letter));
  }
  return name.insert(std::min(name.find('.', 1), name.size()), mark);
}

/// From the home folder on, or else from the top.
Path shortened(const Path& folder) {
  const std::optional<Path> home = xdg::folder_from("HOME");
  if (home && folder != *home && is_within(folder, *home)) {
    return folder.lexically_relative(*home);
  }
  return folder.relative_path();
}

}  // namespace

Destinations::Destinations(const std::optional<Path>& move_to) {
  if (!move_to) {
    return;
  }
  std::error_code failure;
  create_directories(*move_to, failure);
  if (!failure) {
    folder_ = canonical(*move_to, failure) / kTidiedFolder;
  }
  // The files may come from folders that others cannot enter.
  if (failure || (mkdir(folder_->c_str(), S_IRWXU) != 0 && errno != EEXIST)) {
    throw system_failure("move files to " + move_to->native(), failure ? failure.value() : errno);
  }
}

std::vector<Move> Destinations::moves_for(const Step& step) {
  const Path first = step.items.at(0).file.path;
  const Route& route = route_from(first.parent_path());
  std::uint32_t& last = numbers_.try_emplace(route.folder / first.filename(), 1).first->second;

  // One number for all, so that a picture and its companions keep one name, and have it alone.
  const auto suits = [&](const Item& item) {
    const Path place = place_for(item.file.path, route.folder, last);
    // In a name without a suffix, the number passes for that, and so never parts it from a shot.
    const bool can_be_parted =
        shot_name(place.filename().native()) !=
        shot_name(place_for(item.file.path, route.folder, last + 1).filename().native());
    return is_free(place) && !(can_be_parted && is_beside_stranger(place, first.parent_path()));
  };
  while (!std::ranges::all_of(step.items, suits)) {
    ++last;
  }

  std::vector<Move> moves;
  for (const Item& item : step.items) {
    Move move;
    move.from = item.file.path;
    // Two names of one step may differ only in their case, or in what is cut off.
    for (std::uint32_t number = last; move.to.empty() || !is_free(move.to); ++number) {
      move.to = place_for(move.from, route.folder, number);
    }
    given_.insert(in_lower_case(move.to.native()));
    if (folder_) {
      shots_[route.folder].emplace(shot_name(move.to.filename().native()), first.parent_path());
    }
    move.from_drive = route.from_drive;
    move.to_drive = route.to_drive;
    move.size = item.file.size;
    move.modified = item.file.modified;
    move.content = item.file.content;
    if (struct stat status{}; stat(move.from.c_str(), &status) == 0) {
      move.mode = status.st_mode & ACCESSPERMS;
    }
    if (!item.stand_ins.empty()) {
      move.instead = item.stand_ins.front().path;
    }
    moves.push_back(std::move(move));
  }
  return moves;
}

const Destinations::Route& Destinations::route_from(const Path& folder) {
  if (const auto known = routes_.find(folder); known != routes_.end()) {
    return known->second;
  }
  // On an unplugged drive, the trash would be that of the drive around its mount point.
  if (!is_taken(folder)) {
    throw Error(ErrorCode::kNotFound, "its folder has gone");
  }
  const Path drive = drive_of(folder);
  const Route route = folder_ ? Route{*folder_ / shortened(folder), drive, drive_of(*folder_)}
                              : Route{open_trash(drive), drive, drive};
  return routes_[folder] = route;
}

Path Destinations::place_for(const Path& file, const Path& folder, std::uint32_t number) const {
  return folder / numbered(file.filename(), number, NAME_MAX - (folder_ ? 0 : kNoteSuffix.size()));
}

bool Destinations::is_free(const Path& place) const {
  return !given_.contains(in_lower_case(place.native())) && !is_taken(place) &&
         (folder_ || !is_taken(note_path(place)));
}

bool Destinations::is_beside_stranger(const Path& place, const Path& from) {
  // In a trash, each file's note has its name.
  if (!folder_) {
    return false;
  }
  const auto [known, is_new] = shots_.try_emplace(place.parent_path());
  if (std::error_code absent; is_new) {
    for (std::filesystem::directory_iterator entry(known->first, absent); entry != end(entry);
         entry.increment(absent)) {
      known->second.try_emplace(shot_name(entry->path().filename().native()));
    }
  }
  const auto shot = known->second.find(shot_name(place.filename().native()));
  return shot != known->second.end() && shot->second != from;
}

void remove_empty_folders(Path folder, const Path& top) {
  while (folder.has_relative_path() && is_within(folder, top) &&
         (rmdir(folder.c_str()) == 0 || errno == ENOENT)) {
    folder = folder.parent_path();
  }
}

}  // namespace akin::tidy
