#include "daemon/duplicates/companion_digests.hpp"

#include <fcntl.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "daemon/index/checksum.hpp"
#include "daemon/ingest/sniffing.hpp"
#include "daemon/watch/links.hpp"

namespace akind {
namespace {

constexpr std::uint64_t kBlocksSampled = 16;
constexpr std::uint64_t kBlockBytes = 64 << 10;

// A slow share must give so much before it is taken to hang.
constexpr std::uint64_t kBytesAtOnce = 4 << 20;

// Some 10 MB of memory.
constexpr std::size_t kMostRemembered = 250'000;

std::optional<FileStatus> status_at(const std::string& path) {
  return ask_about_file(path, [path] {
    const FileDescriptor file = open_quietly(AT_FDCWD, path.c_str());
    return file ? status_of(file.get()) : std::nullopt;
  });
}

/// Carries `digest` on over a block at every `stride` bytes between two places of a file.
std::optional<std::uint64_t> read_blocks(const std::string& path, std::uint64_t from,
                                         std::uint64_t to, std::uint64_t stride,
                                         std::uint64_t digest) {
  return ask_about_file(path, [=]() -> std::optional<std::uint64_t> {
    const FileDescriptor file = open_quietly(AT_FDCWD, path.c_str());
    std::uint64_t sum = digest;
    std::string block;
    for (std::uint64_t at = from; at < to; at += stride) {
      block.resize(std::min(to - at, kBlockBytes));
      if (pread(file.get(), block.data(), block.size(), at) != std::ssize(block)) {
        return std::nullopt;
      }
      sum = checksum(block, sum);
    }
    return sum;
  });
}

}  // namespace

Sample sample_of(const std::string& path) {
  const std::optional<FileStatus> status = status_at(path);
  const std::uint64_t size = status ? status->stamp.size : 0;
  const std::uint64_t stride = std::max(kBlockBytes, size / kBlocksSampled);
  const auto digest = status ? read_blocks(path, 0, size, stride, size) : std::nullopt;
  return digest ? Sample{*digest, stride == kBlockBytes} : Sample{checksum(path)};
}

std::uint64_t whole_digest_of(const std::string& path) {
  static std::mutex mutex;
  static std::unordered_map<std::uint64_t, std::uint64_t> remembered;

  const std::optional<FileStatus> status = status_at(path);
  if (!status) {
    return checksum(path);
  }
  const std::uint64_t key = checksum(bytes_of(status->stamp), checksum(path));
  if (const std::lock_guard lock(mutex); remembered.contains(key)) {
    return remembered.at(key);
  }

  const std::uint64_t size = status->stamp.size;
  std::uint64_t digest = size;
  for (std::uint64_t at = 0; at < size; at += kBytesAtOnce) {
    const auto next = read_blocks(path, at, std::min(size, at + kBytesAtOnce), kBlockBytes, digest);
    if (!next) {
      return checksum(path);
    }
    digest = *next;
  }

  const std::lock_guard lock(mutex);
  if (remembered.size() >= kMostRemembered) {
    remembered.clear();
  }
  return remembered[key] = digest;
}

}  // namespace akind
