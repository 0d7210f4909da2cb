#include "client/tidy/digest.hpp"

#include <fcntl.h>
#include <fmt/format.h>
// Compiled in, so that a static program needs no further archive.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>

namespace akin::tidy {
namespace {

/// Few reads, and blocks that stay in the cache.
constexpr std::uint64_t kBlockSize = 256 << 10;

}  // namespace

FileDescriptor open_to_read(const std::string& path) {
  constexpr int kFlags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const int number = open(path.c_str(), kFlags | O_NOATIME);
  return FileDescriptor(number >= 0 || errno != EPERM ? number : open(path.c_str(), kFlags));
}

Digest digest_of(const FileDescriptor& file, std::uint64_t length, const OnBlock& on_block) {
  if (!file) {
    return {.content = {}, .cause = errno};
  }
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);

  thread_local std::string block(kBlockSize, '\0');
  for (std::uint64_t done = 0; done < length;) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(file.get(), block.data(), std::min(kBlockSize, length - done), done));
    if (count <= 0) {
      return {.content = {}, .cause = count < 0 ? errno : ENODATA};
    }
    XXH3_128bits_update(&state, block.data(), count);
    done += count;
    if (on_block) {
      on_block({block.data(), static_cast<std::size_t>(count)});
    }
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return {fmt::format("{:016x}{:016x}", hash.high64, hash.low64)};
}

Digest whole_digest_of(const FileDescriptor& file, std::uint64_t size, const OnBlock& on_block) {
  Digest digest = digest_of(file, size, on_block);
  if (char more = 0; digest.cause == 0 && pread(file.get(), &more, 1, size) != 0) {
    return {.content = {}, .cause = EOVERFLOW};
  }
  return digest;
}

}  // namespace akin::tidy
