#include "client/tidy/disk_checks.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "client/tidy/block_reader.hpp"
#include "client/tidy/digest.hpp"

namespace akin::tidy {
namespace {

std::int64_t nanoseconds(const statx_timestamp& time) {
  // Unsigned, so that an absurd date wraps round as it does in the index.
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

std::optional<Stamp> stamp_of(const std::string& path) {
  const BlockReader reader(path);
  // FUSE and network file systems would otherwise answer from their caches.
  constexpr int kFlags = AT_EMPTY_PATH | AT_STATX_FORCE_SYNC;
  struct statx facts {};
  if (!reader.file() || statx(reader.file().get(), "", kFlags, STATX_BASIC_STATS, &facts) != 0 ||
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

std::optional<std::string> content_of(const std::string& path) {
  const std::optional<Stamp> stamp = stamp_of(path);
  if (!stamp) {
    return std::nullopt;
  }
  const Digest digest = whole_digest_of(open_to_read(path), stamp->size, {});
  return digest.cause == 0 ? std::optional(digest.content) : std::nullopt;
}

std::optional<Stamp> read_if_unchanged(const KnownFile& file) {
  const std::optional<Stamp> stamp = stamp_of(file.path);
  const bool is_unchanged = stamp && stamp->size == file.size && stamp->modified == file.modified &&
                            (file.content.empty() || content_of(file.path) == file.content);
  return is_unchanged ? stamp : std::nullopt;
}

bool have_equal_bytes(const std::string& first, const std::string& second) {
  BlockReader one(first);
  BlockReader other(second);
  for (auto block = one.next(); block && block == other.next(); block = one.next()) {
    if (block->empty()) {
      return true;
    }
  }
  return false;
}

}  // namespace akin::tidy
