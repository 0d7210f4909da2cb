#include "daemon/watch/file_identity.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>

#include "daemon/paths.hpp"
#include "daemon/watch/links.hpp"
#include "daemon/watch/volume.hpp"

namespace akind {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;
// NTFS and SMB keep times in steps of this many nanoseconds.
constexpr std::int64_t kCoarsestExactStep = 100;

bool are_within(std::int64_t a, std::int64_t b, std::uint64_t step) {
  return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b)) <
         step;
}

/// A copy can be given its source's modification time, but not its change time. Some file systems
/// keep none, and report the one for the other.
bool has_change_time(const FileIdentity& file) {
  return (!file.is_view && file.has_stable_inode) || file.stamp.changed != file.stamp.modified;
}

std::optional<FileIdentity> identity_of_file(const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
  const auto status = file ? status_of(file.get()) : std::nullopt;
  if (!status || status->kind != Kind::kFile) {
    return std::nullopt;
  }
  const Volume volume = volume_of(file.get());
  return FileIdentity{status->stamp, status->device, volume.is_view, volume.stable_inodes,
                      status->links};
}

}  // namespace

std::optional<FileIdentity> FileIdentity::at(const std::string& path) {
  return ask_about_file(path, [path] { return identity_of_file(path); });
}

FileIdentity FileIdentity::of(const Stamp& stamp) {
  // An inode number with a birth time is as good as unique, whatever the device.
  return {.stamp = stamp, .is_view = stamp.born == 0, .has_stable_inode = stamp.born != 0};
}

Sameness sameness_of(const FileIdentity& a, const FileIdentity& b) {
  const Stamp& first = a.stamp;
  const Stamp& second = b.stamp;
  if (first.inode == 0 || second.inode == 0) {
    return Sameness::kUnsure;
  }
  const bool share_an_inode =
      first.inode == second.inode && first.born == second.born && first.modified == second.modified;
  const bool share_times = are_within(first.changed, second.changed, kCoarsestExactStep) &&
                           are_within(first.modified, second.modified, kCoarsestExactStep);

  if (a.device == b.device && a.has_stable_inode && b.has_stable_inode) {
    return share_an_inode ? Sameness::kSame : Sameness::kDifferent;
  }
  // A snapshot keeps all of this, and so does a hard link where inode numbers do not last.
  if (share_an_inode && share_times) {
    return Sameness::kSame;
  }
  if (!a.is_view && !b.is_view) {
    return Sameness::kDifferent;
  }

  if (share_times && (has_change_time(a) || has_change_time(b))) {
    return Sameness::kSame;
  }
  // A view may round times, to two seconds at worst.
  const bool is_rounded = first.modified % kSecond == 0 || second.modified % kSecond == 0;
  const bool differ =
      (has_change_time(a) && has_change_time(b)) ||
      (first.born != 0 && second.born != 0 && !are_within(first.born, second.born, 2 * kSecond)) ||
      !are_within(first.modified, second.modified, is_rounded ? 2 * kSecond : kSecond / 100);
  return differ ? Sameness::kDifferent : Sameness::kUnsure;
}

std::string as_listed(const std::string& path) {
  const std::string parent(parent_of(path));
  if (path == "/" ||
      volume_of(FileDescriptor(open(parent.c_str(), O_PATH | O_CLOEXEC)).get()).stable_inodes) {
    return path;
  }

  const std::string_view typed = name_of(path);
  std::string name(typed);
  std::error_code unreadable;
  for (std::filesystem::directory_iterator entry(parent, unreadable); entry != end(entry);
       entry.increment(unreadable)) {
    const std::string_view listed = name_of(entry->path().native());
    if (boost::iequals(listed, typed)) {
      name = listed;
    }
    if (listed == typed) {
      break;
    }
  }
  return join(as_listed(parent), name);
}

}  // namespace akind
