#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "client/lib/is_within.hpp"
#include "client/lib/system_failure.hpp"
#include "client/protocol/companions.hpp"
#include "client/protocol/special_folders.hpp"
#include "client/text/advice.hpp"
#include "client/tidy/missing.hpp"
#include "client/tidy/missing/library.hpp"

namespace akin::tidy {
namespace card {
namespace {

/// What `has` says of a picture whose file in the library is not what the index knows.
constexpr const char* kUndamagedData = "undamaged data";

bool is_empty_folder(const Path& path) {
  std::error_code unreadable;
  return is_directory(path, unreadable) && is_empty(path, unreadable);
}

/// The offline folders within the library. Refuses one that is offline itself.
std::vector<Path> offline_parts(Client& client, const Path& library, const Monitor& monitor) {
  std::error_code unreadable;
  const Path place = std::filesystem::weakly_canonical(library, unreadable);
  const auto watched_folders = [&] {
    std::vector<FolderStatus> folders = client.call(Status{}).folders;
    std::erase_if(folders, [&](const FolderStatus& folder) {
      return unreadable || folder.borrowed ||
             (!is_within(place, folder.path) && !is_within(folder.path, place));
    });
    return folders;
  };

  // The daemon may not have heard yet of a drive that has just come or gone.
  std::vector<FolderStatus> folders = watched_folders();
  if (std::ranges::any_of(folders, [](const FolderStatus& folder) {
        return folder.state == FolderState::kOffline || is_empty_folder(folder.path);
      })) {
    client.call(Wait{}, monitor.on_progress);
    folders = watched_folders();
  }

  std::vector<Path> parts;
  for (const FolderStatus& folder : folders) {
    if (folder.state != FolderState::kOffline) {
      continue;
    }
    if (is_within(place, folder.path)) {
      throw Error(ErrorCode::kNotFound,
                  fmt::format("{} is offline; connect it, and try again", folder.path.native()));
    }
    parts.push_back(folder.path);
  }
  return parts;
}

FileDescriptor open_library(const Path& library, const Listing& sources) {
  FileDescriptor opened(open(library.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened) {
    throw system_failure("read " + library.native());
  }
  if (sources.contains(library)) {
    throw Error(ErrorCode::kBadRequest,
                fmt::format("cannot check against {}: it would be deleted with what is checked",
                            library.native()));
  }
  return opened;
}

/// Asks the daemon which pictures the library has in another form. That is the one thing that bytes
/// cannot tell, and it needs the library indexed, so it is done only if a picture is missing.
class PictureCheck {
 public:
  PictureCheck(Client& client, const Library& library, const Monitor& monitor, CardReport& report)
      : client_(client), library_(library), monitor_(monitor), report_(report) {}

  /// After run(): by the path of a picture, the library's file that makes it redundant.
  const std::map<std::string, Path>& better_forms() const { return better_forms_; }

  void run(const Path& against) {
    const std::vector<Path> folders = folders_with_pictures(against);
    if (folders.empty()) {
      return;
    }

    std::vector<Group> groups;
    client_.call(Dupes{.folders = folders, .against = against, .any = true}, monitor_.on_progress,
                 [&](Group group) { groups.push_back(std::move(group)); });
    for (const Group& group : groups) {
      monitor_.report("checking", &group - groups.data(), groups.size());
      judge(group);
    }
    report_.redundant = std::erase_if(report_.missing, [&](const MissingFile& file) {
      return better_forms_.contains(file.path);
    });
  }

 private:
  std::vector<Path> folders_with_pictures(const Path& against) {
    std::set<Path> folders;
    for (MissingFile& file : report_.missing) {
      const Entry& entry = *report_.listing->find(file.path);
      if (file.reason != Lack::kAbsent || entry.is_hidden || file.size == 0) {
        continue;
      }
      absent_.emplace(file.path.native(), &file);

      // For a source that is one file, this is the folder above it.
      const Path top = Path(entry.path.substr(0, entry.relative)).parent_path();
      if (!folders.contains(top) && !is_within(against, top) && is_picture(file.path)) {
        folders.insert(top);
      }
    }
    return {folders.begin(), folders.end()};
  }

  bool is_picture(const Path& path) {
    return client_.call(Describe{{path}}).files.at(0).problem.empty();
  }

  void judge(const Group& group) {
    const Match& kept = group.files.at(0);
    std::optional<bool> is_sound;
    for (const Match& file : std::span(group.files).subspan(1)) {
      const auto found = absent_.find(file.path.native());
      if (found == absent_.end()) {
        continue;
      }

      MissingFile& missing = *found->second;
      missing.reason = Lack::kWorse;
      missing.have = kept.path;
      missing.has = file.has;
      if (is_in_other_bin(kept.path.native(), file.path.native())) {
        missing = {missing.path, missing.size, Lack::kHidden, kept.path};
        continue;
      }
      if (!is_redundant(file)) {
        continue;
      }

      is_sound = is_sound ? *is_sound : is_as_indexed(kept);
      if (const auto entry = Entry::at(kept.path); !*is_sound || !entry) {
        missing.has = {kUndamagedData};
      } else if (!library_.survives(*entry)) {
        missing.reason = Lack::kSameFile;
      } else if (is_as_indexed(file)) {
        better_forms_.emplace(missing.path, kept.path);
      } else {
        missing = {.path = missing.path, .size = missing.size, .reason = Lack::kChanged};
      }
    }
  }

  /// By all of its bytes, since rot changes no date.
  static bool is_as_indexed(const Match& file) {
    return whole_digest_of(open_to_read(file.path), file.size, {}).matches({file.content});
  }

  Client& client_;
  const Library& library_;
  const Monitor& monitor_;
  CardReport& report_;
  std::map<std::string, MissingFile*> absent_;
  std::map<std::string, Path> better_forms_;
};

/// A sidecar speaks of the picture beside it, so its bytes beside another picture do not hold it.
void add_parted_sidecars(Library& library, const std::map<std::string, Path>& better_forms,
                         CardReport& report) {
  // A larger file of an unknown kind, such as a rare RAW file, is known by its bytes.
  constexpr std::uint64_t kLargestSidecar = 1 << 20;
  std::set<std::string> listed;
  for (const MissingFile& file : report.missing) {
    listed.insert(file.path);
  }

  const Listing& listing = *report.listing;
  for (const Entry& entry : listing.entries) {
    const auto is_held_with = [&](const std::string& picture) {
      const auto better = better_forms.find(picture);
      return better != better_forms.end() ? library.has_companion(better->second, entry)
                                          : library.has_beside(*listing.find(picture), entry);
    };
    const std::span<const std::string> owners = listing.owners_of(entry);
    if (!owners.empty() && entry.kind == Entry::Kind::kFile && !listed.contains(entry.path) &&
        companion_kind(entry.path) == "sidecar" && entry.size() <= kLargestSidecar &&
        std::ranges::none_of(owners, is_held_with)) {
      report.missing.push_back({.path = entry.path, .size = entry.size()});
    }
  }
}

/// The mount point of an absent card may lie further down.
std::vector<Path> sources_without_files(const Listing& listing) {
  std::set<Path> filled;
  for (const Entry& entry : listing.entries) {
    filled.insert(listing.top_of(entry.path));
  }
  std::vector<Path> empty;
  std::ranges::set_difference(listing.tops, filled, std::back_inserter(empty));
  return empty;
}

}  // namespace
}  // namespace card

bool CardReport::can_wipe() const {
  return empty.empty() && std::ranges::all_of(missing, [](const MissingFile& file) {
           return file.copy.has_value();
         });
}

CardReport find_missing(const std::vector<Path>& sources, const Path& library,
                        const OnProgress& on_progress, const std::stop_token& stop) {
  const card::Monitor monitor{on_progress, stop};
  Client client;
  const std::stop_callback on_stop(stop, [&] { client.cancel(); });

  CardReport report;
  report.offline = card::offline_parts(client, library, monitor);
  const Path top = card::canonical_path(library);
  const auto listed = std::make_shared<card::Listing>(card::Listing::of(sources, monitor));
  listed->find_owners();
  report.listing = listed;
  report.library = top;
  const card::Listing& listing = *report.listing;
  const FileDescriptor opened = card::open_library(top, listing);

  report.files = listing.entries.size();
  report.empty = card::sources_without_files(listing);

  card::Library held(top, listing, monitor);
  report.offline.insert(report.offline.end(), held.unreadable().begin(), held.unreadable().end());
  for (const card::Entry& entry : listing.entries) {
    if (std::optional<MissingFile> file = held.look_up(entry)) {
      report.missing.push_back(std::move(*file));
    }
  }
  card::PictureCheck pictures(client, held, monitor, report);
  pictures.run(top);
  card::add_parted_sidecars(held, pictures.better_forms(), report);

  // What was copied a moment ago by other means may be in memory only.
  if (report.missing.size() < report.files && syncfs(opened.get()) != 0) {
    throw system_failure("write all of " + top.native() + " to its disk");
  }
  card::add_changes(report, monitor);
  return report;
}

}  // namespace akin::tidy
