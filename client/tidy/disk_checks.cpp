#include "client/tidy/disk_checks.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <xxhash.h>

#include <fstream>
#include <memory>

#include "client/protocol/file_descriptor.hpp"

namespace akin::tidy {
namespace {

/// Few reads, and blocks that stay in the cache.
constexpr std::streamsize kBlockSize = 64 << 10;

constexpr std::int64_t kNanoseconds = 1'000'000'000;

/// As Match::content has it. Nothing if a read fails.
std::optional<std::string> content_of(const FileDescriptor& file) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (XXH3_128bits_reset(state.get()) != XXH_OK) {
    return std::nullopt;
  }

  std::string block(kBlockSize, '\0');
  while (const ssize_t length = TEMP_FAILURE_RETRY(read(file.get(), block.data(), block.size()))) {
    if (length < 0) {
      return std::nullopt;
    }
    XXH3_128bits_update(state.get(), block.data(), length);
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::optional<Stamp> read_if_unchanged(const Match& file) {
  // A pipe that has taken the file's place must not block.
  const FileDescriptor opened(open(file.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  // FUSE and network file systems would otherwise answer from their caches.
  constexpr int kFlags = AT_EMPTY_PATH | AT_STATX_FORCE_SYNC;
  struct statx facts {};
  if (!opened || statx(opened.get(), "", kFlags, STATX_BASIC_STATS, &facts) != 0) {
    return std::nullopt;
  }

  const std::int64_t modified = facts.stx_mtime.tv_sec * kNanoseconds + facts.stx_mtime.tv_nsec;
  if (!S_ISREG(facts.stx_mode) || facts.stx_size != file.size || modified != file.modified ||
      content_of(opened) != file.content) {
    return std::nullopt;
  }
  return Stamp{.identity = {makedev(facts.stx_dev_major, facts.stx_dev_minor), facts.stx_ino},
               .changed = {facts.stx_ctime.tv_sec, facts.stx_ctime.tv_nsec}};
}

bool have_equal_bytes(const Path& first, const Path& second) {
  std::ifstream one(first, std::ios::binary);
  std::ifstream other(second, std::ios::binary);
  const auto next_block = [](std::ifstream& file) {
    std::string block(kBlockSize, '\0');
    block.resize(file.read(block.data(), kBlockSize).gcount());
    return block;
  };

  while (one && other) {
    if (next_block(one) != next_block(other)) {
      return false;
    }
  }
  return one.eof() && other.eof();
}

}  // namespace akin::tidy
