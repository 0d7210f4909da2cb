#include "client/tidy/missing/digest.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <memory>

namespace akin::tidy::card {
namespace {

/// Few reads, and blocks that stay in the cache.
constexpr std::uint64_t kBlockSize = 256 << 10;

}  // namespace

FileDescriptor open_to_read(const std::string& path) {
  constexpr int kFlags = O_RDONLY | O_NONBLOCK | O_CLOEXEC;
  const int number = open(path.c_str(), kFlags | O_NOATIME);
  return FileDescriptor(number >= 0 || errno != EPERM ? number : open(path.c_str(), kFlags));
}

Digest digest_of(const FileDescriptor& file, std::uint64_t length, const OnBlock& on_block) {
  if (!file) {
    return {.content = {}, .cause = errno};
  }
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (XXH3_128bits_reset(state.get()) != XXH_OK) {
    throw std::bad_alloc();
  }

  thread_local std::string block(kBlockSize, '\0');
  for (std::uint64_t done = 0; done < length;) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(file.get(), block.data(), std::min(kBlockSize, length - done), done));
    if (count <= 0) {
      return {.content = {}, .cause = count < 0 ? errno : ENODATA};
    }
    XXH3_128bits_update(state.get(), block.data(), count);
    done += count;
    if (on_block) {
      on_block({block.data(), static_cast<std::size_t>(count)});
    }
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return {fmt::format("{:016x}{:016x}", hash.high64, hash.low64)};
}

Digest whole_digest_of(const FileDescriptor& file, std::uint64_t size, const OnBlock& on_block) {
  Digest digest = digest_of(file, size, on_block);
  if (char more = 0; digest.cause == 0 && pread(file.get(), &more, 1, size) != 0) {
    return {.content = {}, .cause = EOVERFLOW};
  }
  return digest;
}

}  // namespace akin::tidy::card
