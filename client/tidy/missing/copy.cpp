#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "client/lib/staged_file.hpp"
#include "client/lib/write_all.hpp"
#include "client/protocol/companions.hpp"
#include "client/protocol/special_folders.hpp"
#include "client/protocol/xdg.hpp"
#include "client/tidy/digest.hpp"
#include "client/tidy/missing.hpp"
#include "client/tidy/missing/listing.hpp"
#include "client/tidy/missing/survival.hpp"

namespace akin::tidy {
namespace card {
namespace {

namespace fs = std::filesystem;

/// "jpg" and "CR3" are suffixes, but the parts of "2024.05.01 at the beach" are not.
bool starts_with_suffix(std::string_view text) {
  constexpr std::size_t kLongestSuffix = 5;
  const std::string_view word = text.substr(0, text.find('.'));
  return word.size() <= kLongestSuffix &&
         std::ranges::all_of(word,
                             [](unsigned char letter) { return std::isalnum(letter) != 0; }) &&
         word.find_first_not_of("0123456789") != word.npos;
}

/// A file's name before its first suffix.
std::string stem_of(std::string_view name) {
  std::size_t dot = 0;
  do {
    dot = std::min(name.find('.', dot + 1), name.size());
  } while (dot < name.size() && !starts_with_suffix(name.substr(dot + 1)));
  return std::string(name.substr(0, dot));
}

/// The stem of the file's picture, or else its own, in lower case.
std::string shared_stem(const Entry& entry, const Listing& sources) {
  const std::span<const std::string> owners = sources.owners_of(entry);
  return in_lower_case(stem_of((owners.empty() ? entry : *sources.find(owners.front())).name()));
}

/// What a picture shares with its sidecars, its RAW file and its video.
std::string shot_of(const Entry& entry, const Listing& sources) {
  return entry.path.substr(0, entry.path.size() - entry.name().size()) +
         shared_stem(entry, sources);
}

/// Wiping a card takes all that is on it. A drive that also holds the library, the home folder or
/// the system is no card.
void require_other_drive(const Path& existing, const CardReport& report) {
  const auto shares_drive = [&](const Path& other) {
    struct stat a {};
    struct stat b {};
    return stat(existing.c_str(), &a) == 0 && stat(other.c_str(), &b) == 0 && a.st_dev == b.st_dev;
  };
  const std::array lasting{report.library, xdg::folder_from("HOME").value_or("/"), Path("/")};
  if (std::ranges::any_of(report.listing->tops, shares_drive) &&
      std::ranges::none_of(lasting, shares_drive)) {
    throw Error(ErrorCode::kBadRequest,
                fmt::format("cannot copy into {}: it is on the drive that is checked, and would be "
                            "deleted with that",
                            existing.native()));
  }
}

/// No status tells of every way in which two paths may lead to one folder. A file that is made in
/// the one and shows in the other does.
void require_outside(const Path& destination, const CardReport& report) {
  const Listing& sources = *report.listing;
  Path existing = destination;
  while (access(existing.c_str(), F_OK) != 0 && existing.has_relative_path()) {
    existing = existing.parent_path();
  }

  bool is_inside = sources.contains(destination);
  if (!is_inside) {
    std::string probe = existing / ".akin-XXXXXX";
    if (!FileDescriptor(mkostemp(probe.data(), O_CLOEXEC))) {
      throw system_failure("write in " + existing.native());
    }
    is_inside = std::ranges::any_of(sources.folders, [&](const Path& folder) {
      return access((folder / Path(probe).filename()).c_str(), F_OK) == 0;
    });
    unlink(probe.c_str());
  }
  if (is_inside) {
    throw Error(ErrorCode::kBadRequest,
                fmt::format("cannot copy to {}: it would be deleted with what is checked",
                            destination.native()));
  }
  require_other_drive(existing, report);
}

/// Replaces none that `copy` has.
void copy_tags(const Entry& source, const Path& copy) {
  if (source.kind != Entry::Kind::kFile || has_tags_of(source, copy)) {
    return;
  }
  const FileDescriptor file = open_to_read(copy);
  for (const std::string& tag : tags_of(source.path)) {
    const std::string name = tag.substr(0, tag.find('='));
    const std::string value = tag.substr(name.size() + 1);
    fsetxattr(file.get(), name.c_str(), value.data(), value.size(), XATTR_CREATE);
  }
  if (fsync(file.get()) != 0 || !has_tags_of(source, copy)) {
    throw Error(ErrorCode::kFailed, copy.native() + " has its bytes, but cannot take its tags");
  }
}

class Copier {
 public:
  Copier(const Listing& sources, Path destination, const Monitor& monitor, std::uint64_t total)
      : sources_(sources), destination_(std::move(destination)), monitor_(monitor), total_(total) {
    for (const Entry& entry : sources.entries) {
      shots_.emplace(shot_of(entry, sources), &entry);
    }
  }

  /// `pictures` are copied first, so that it does not land alone.
  void copy(MissingFile& file, std::span<const std::string> pictures) {
    report();
    try {
      file.beside.clear();
      for (const std::string& picture : pictures) {
        file.beside.push_back(copy(*sources_.find(picture)).first);
      }
      std::tie(file.copy, file.existed) = copy(*sources_.find(file.path));
      file.error.clear();
    } catch (const Error& failure) {
      if (failure.code() == ErrorCode::kCancelled) {
        throw;
      }
      file.error = failure.what();
    }
    done_ += file.size;
  }

 private:
  enum class Place { kFree, kHoldsIt, kTaken };

  void report(std::uint64_t bytes_more = 0) const {
    monitor_.report(kCopying, done_ + bytes_more, total_);
  }

  /// Gives the copy, and whether that was there before.
  std::pair<Path, bool> copy(const Entry& source) {
    for (int number = number_of(source);; ++number) {
      const Path target = target_for(source, number);
      const Place place = place_at(target, source);
      if (place == Place::kHoldsIt || (place == Place::kFree && write(source, target))) {
        namesakes_of(target).insert(in_lower_case(target.filename().native()));
        sync_folder(target.parent_path());
        copy_tags(source, target);
        return {target, place == Place::kHoldsIt};
      }
    }
  }

  /// "a.jpg" for 1, and then "a (2).jpg". In a companion's name, the number follows its picture's.
  Path target_for(const Entry& source, int number) const {
    std::string name(source.name());
    const std::string stem = shared_stem(source, sources_);
    const std::size_t start = in_lower_case(name).find(stem);
    name.insert(start == name.npos ? stem_of(name).size() : start + stem.size(),
                number > 1 ? fmt::format(" ({})", number) : "");
    return (destination_ / source.path.substr(source.relative)).replace_filename(name);
  }

  /// The names in the folder of `target` that have its stem, in lower case.
  std::set<std::string>& namesakes_of(const Path& target) {
    const auto [known, is_new] = names_.try_emplace(target.parent_path());
    if (std::error_code absent; is_new) {
      for (fs::directory_iterator entry(known->first, absent); entry != end(entry);
           entry.increment(absent)) {
        const std::string name = in_lower_case(entry->path().filename().native());
        known->second[stem_of(name)].insert(name);
      }
    }
    return known->second[stem_of(in_lower_case(target.filename().native()))];
  }

  /// Whether the files of a shot can have this number, and join no other shot by it.
  bool suits(const std::string& shot, int number) {
    std::set<std::string> own;
    std::set<std::string> all;
    bool is_there = false;
    const auto [first, last] = shots_.equal_range(shot);
    for (auto member = first; member != last; ++member) {
      const Entry& source = *member->second;
      const Path target = target_for(source, number);
      const Place place = place_at(target, source);
      if (place == Place::kTaken) {
        return false;
      }
      is_there |= place == Place::kHoldsIt && has_picture_suffix(source.name());
      own.insert(in_lower_case(target.filename().native()));
      all.merge(std::set(namesakes_of(target)));
    }
    all.insert(own.begin(), own.end());
    return is_there || all == own || std::ranges::none_of(all, has_picture_suffix);
  }

  int number_of(const Entry& source) {
    const auto [known, is_new] = numbers_.try_emplace(shot_of(source, sources_), 1);
    while (is_new && !suits(known->first, known->second)) {
      ++known->second;
    }
    return known->second;
  }

  Place place_at(const Path& target, const Entry& source) const {
    const std::optional<Entry> there = Entry::at(target);
    if (there && there->kind == Entry::Kind::kUnreadable) {
      return Place::kFree;
    }
    if (!there || there->kind != source.kind || there->size() != source.size() ||
        may_go_with(*there, source) ||
        (source.kind == Entry::Kind::kFile && sources_.contains(canonical_path(target)))) {
      return Place::kTaken;
    }

    const bool is_equal =
        source.kind == Entry::Kind::kLink
            ? target_of(*there) == target_of(source)
            : read_from_disk(open_to_read(target), source.size())
                  .matches(whole_digest_of(open_to_read(source.path), source.size(),
                                           [&](auto) { report(); }));
    return is_equal ? Place::kHoldsIt : Place::kTaken;
  }

  /// The kernel forgets only pages that it has written, so the sync comes first.
  Digest read_from_disk(const FileDescriptor& file, std::uint64_t size) const {
    if (file && fsync(file.get()) != 0 && errno != EINVAL) {
      return {.content = {}, .cause = errno};
    }
    posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
    return whole_digest_of(file, size, [&](auto) { report(size); });
  }

  /// False if the name has been taken meanwhile.
  bool write(const Entry& source, const Path& target) const {
    make_folders(target.parent_path());
    const std::array times = {source.status.st_atim, source.status.st_mtim};
    if (source.kind == Entry::Kind::kLink) {
      if (symlink(target_of(source).c_str(), target.c_str()) != 0) {
        throw system_failure("write " + target.native());
      }
      utimensat(AT_FDCWD, target.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
      return true;
    }

    // On a card every file is executable.
    StagedFile staged(target.parent_path() / kInterimName,
                      (source.status.st_mode & DEFFILEMODE) | S_IRUSR | S_IWUSR);
    const Digest read = pour(source, staged.file(), target);
    if (futimens(staged.file().get(), times.data()) != 0) {
      throw system_failure("set the date of " + target.native());
    }

    const Digest written = read_from_disk(staged.file(), source.size());
    if (written.cause != 0) {
      throw system_failure("write " + target.native(), written.cause);
    }
    if (!written.matches(read)) {
      throw Error(ErrorCode::kFailed,
                  fmt::format("cannot write {}: the disk gives back other bytes", target.native()));
    }
    return staged.place(target);
  }

  Digest pour(const Entry& source, const FileDescriptor& into, const Path& target) const {
    // Some FUSE file systems report no size at all.
    std::error_code unknown;
    if (const auto space = fs::space(target.parent_path(), unknown);
        space.capacity > 0 && space.free < source.size()) {
      throw system_failure("write " + target.native(), ENOSPC);
    }

    std::uint64_t bytes = 0;
    Digest read =
        whole_digest_of(open_to_read(source.path), source.size(), [&](std::string_view block) {
          write_all(into, block, target);
          report(bytes += block.size());
        });
    if (read.cause != 0) {
      throw system_failure("read it", read.cause);
    }
    return read;
  }

  const Listing& sources_;
  const Path destination_;
  const Monitor& monitor_;
  std::multimap<std::string, const Entry*> shots_;
  std::map<std::string, int> numbers_;
  /// Those below the destination, by folder and stem.
  std::map<Path, std::map<std::string, std::set<std::string>>> names_;
  /// In bytes.
  std::uint64_t done_ = 0;
  const std::uint64_t total_;
};

/// Two runs into one folder would share the interim name.
FileDescriptor lock(const Path& destination, const Monitor& monitor) {
  constexpr useconds_t kPause = 50'000;
  FileDescriptor folder(open(destination.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    monitor.report("waiting for another copy", 0, 0);
    usleep(kPause);
  }
  return folder;
}

}  // namespace
}  // namespace card

void copy_missing(CardReport& report, const Path& destination, const OnProgress& on_progress,
                  const std::stop_token& stop) {
  const card::Monitor monitor{on_progress, stop};
  std::vector<MissingFile*> wanted;
  std::set<std::string> wanted_paths;
  std::uint64_t bytes = 0;
  for (MissingFile& file : report.missing) {
    if (!file.copy && file.reason != Lack::kUnreadable && file.reason != Lack::kChanged) {
      wanted.push_back(&file);
      wanted_paths.insert(file.path);
      bytes += file.size;
    }
  }
  if (wanted.empty()) {
    return;
  }

  std::error_code failure;
  const Path folder = std::filesystem::weakly_canonical(destination / "", failure);
  if (failure) {
    throw system_failure("write in " + destination.native(), failure.value());
  }
  const Path top = folder.has_filename() ? folder : folder.parent_path();
  if (const std::string_view bin = bin_of(top.native()); !bin.empty()) {
    throw Error(ErrorCode::kBadRequest,
                fmt::format("cannot copy into {}: it is named as a trash or a snapshot is", bin));
  }
  card::require_outside(top, report);
  make_folders(top);
  const FileDescriptor locked = card::lock(top, monitor);

  card::Copier copier(*report.listing, top, monitor, bytes);
  for (MissingFile* file : wanted) {
    // A RAW file is a picture in its own right.
    const auto owners = report.listing->owners_of(*report.listing->find(file->path));
    const auto is_wanted = [&](const std::string& path) { return wanted_paths.contains(path); };
    const bool is_alone =
        !has_raw_suffix(file->path.native()) && std::ranges::none_of(owners, is_wanted);
    copier.copy(*file, owners.first(is_alone ? owners.size() : 0));
  }
  card::add_changes(report, monitor);
}

}  // namespace akin::tidy
