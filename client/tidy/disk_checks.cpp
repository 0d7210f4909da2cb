#include "client/tidy/disk_checks.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "client/tidy/digest.hpp"

namespace akin::tidy {
namespace {

std::int64_t nanoseconds(const statx_timestamp& time) {
  // Unsigned, so that an absurd date wraps round as it does in the index.
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

std::optional<Stamp> stamp_of(const std::string& path) {
  const FileDescriptor file = open_to_read(path);
  // FUSE and network file systems would otherwise answer from their caches.
  constexpr int kFlags = AT_EMPTY_PATH | AT_STATX_FORCE_SYNC;
  struct statx facts {};
  if (!file || statx(file.get(), "", kFlags, STATX_BASIC_STATS, &facts) != 0 ||
      !S_ISREG(facts.stx_mode)) {
    return std::nullopt;
  }
  return Stamp{.identity = {makedev(facts.stx_dev_major, facts.stx_dev_minor), facts.stx_ino},
               .size = facts.stx_size,
               .modified = nanoseconds(facts.stx_mtime),
               .changed = nanoseconds(facts.stx_ctime)};
}

std::optional<KnownFile> look_at(const std::string& path) {
  const std::optional<Stamp> stamp = stamp_of(path);
  return stamp ? std::optional(KnownFile{path, stamp->size, stamp->modified}) : std::nullopt;
}

std::string content_of(const KnownFile& file) {
  return whole_digest_of(open_to_read(file.path), file.size, {}).content;
}

std::optional<Stamp> read_if_unchanged(const KnownFile& file) {
  const std::optional<Stamp> stamp = stamp_of(file.path);
  const bool is_unchanged = stamp && stamp->size == file.size && stamp->modified == file.modified &&
                            (file.content.empty() || content_of(file) == file.content);
  return is_unchanged ? stamp : std::nullopt;
}

bool have_equal_bytes(const std::string& first, const std::string& second) {
  const std::optional<Stamp> one = stamp_of(first);
  const std::optional<Stamp> other = stamp_of(second);
  if (!one || !other || one->size != other->size) {
    return false;
  }

  const FileDescriptor file = open_to_read(second);
  bool are_equal = true;
  std::string twin;
  const auto compare = [&](std::string_view block) {
    twin.resize(block.size());
    are_equal = are_equal && read(file.get(), twin.data(), twin.size()) == std::ssize(twin) &&
                twin == block;
  };
  return whole_digest_of(open_to_read(first), one->size, compare).cause == 0 && are_equal;
}

}  // namespace akin::tidy
