#include "daemon/index/log.hpp"

#include <fcntl.h>

#include <array>

#include "daemon/index/checksum.hpp"
#include "daemon/index/header.hpp"

namespace akind {
namespace {

/// An entry starts on a page of its own, so that writing it cannot tear an earlier one, and a
/// reader finds it again after damage.
struct EntryStart {
  std::array<char, 8> magic{'a', 'k', 'i', 'n', 'l', 'o', 'g', '1'};
  std::uint64_t length = 0;
  /// Seeded with the entry's offset.
  std::uint64_t checksum = 0;
};

std::uint64_t next_page(std::uint64_t offset) {
  return (offset + kPage - 1) / kPage * kPage;
}

/// Gives the end of the entry, which goes after `end`.
std::uint64_t write_entry(Disk& disk, int file, std::uint64_t end, std::string_view entry) {
  const std::uint64_t offset = next_page(end);
  const EntryStart start{.length = entry.size(), .checksum = checksum(entry, offset)};
  disk.write_all(file, bytes_of(start), offset);
  disk.write_all(file, entry, offset + sizeof start);
  return offset + sizeof start + entry.size();
}

}  // namespace

std::uint64_t Log::bytes() const {
  std::error_code missing;
  const std::uintmax_t length = std::filesystem::file_size(path_, missing);
  return missing ? 0 : length;
}

bool Log::read(const std::function<void(std::string_view)>& visit) const {
  const std::uint64_t end = bytes();
  if (end == 0) {
    return true;
  }
  const FileDescriptor file(
      checked(open(path_.c_str(), O_RDONLY | O_CLOEXEC), "read " + path_.string()));

  bool is_sound = true;
  std::string entry;
  for (std::uint64_t offset = 0; offset < end;) {
    EntryStart start;
    const bool starts = pread(file.get(), &start, sizeof start, offset) == sizeof start &&
                        start.magic == EntryStart().magic && start.length < end - offset;
    entry.resize(starts ? start.length : 0);
    if (starts &&
        pread(file.get(), entry.data(), entry.size(), offset + sizeof start) == std::ssize(entry) &&
        checksum(entry, offset) == start.checksum) {
      visit(entry);
      offset = next_page(offset + sizeof start + entry.size());
    } else {
      is_sound = false;
      offset += kPage;
    }
  }
  return is_sound;
}

void Log::append(std::string_view entry, const std::function<void()>& confirm) {
  const std::uint64_t end = bytes();
  if (end == 0) {
    disk_.replace(path_, "");
  }
  const FileDescriptor file(
      checked(open(path_.c_str(), O_WRONLY | O_CLOEXEC), "write " + path_.string()));
  try {
    write_entry(disk_, file.get(), end, entry);
    disk_.sync(file.get());
    confirm();
  } catch (...) {
    disk_.truncate(file.get(), end);
    disk_.sync(file.get());
    throw;
  }
}

void Log::replace(const std::function<std::string()>& next) {
  std::string entry = next();
  if (entry.empty()) {
    if (std::filesystem::remove(path_)) {
      disk_.sync_folder(path_.parent_path());
    }
    return;
  }
  disk_.replace(path_, [&](int file) {
    for (std::uint64_t end = 0; !entry.empty(); entry = next()) {
      end = write_entry(disk_, file, end, entry);
    }
  });
}

}  // namespace akind
