#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace sig {

/// The bytes of a picture: an open file, or memory. Owns neither.
///
/// Files are read with pread and never mapped, since a mapped file that someone truncates raises
/// SIGBUS, and since a huge one should not count against the memory cap.
class Source {
 public:
  Source(int descriptor, std::uint64_t size) : descriptor_(descriptor), size_(size) {}
  explicit Source(std::span<const std::uint8_t> bytes)
      : memory_(bytes.data()), size_(bytes.size()) {}

  std::uint64_t size() const { return size_; }

  /// The same bytes, but no more than `count` of them.
  Source first(std::uint64_t count) const {
    Source start = *this;
    start.size_ = count < size_ ? count : size_;
    return start;
  }

  /// Is shown whatever is read from a file, so that a second reader need not read it again.
  using Tap = std::function<void(std::uint64_t offset, std::span<const std::uint8_t> bytes)>;
  void set_tap(const Tap* tap) { tap_ = tap; }

  /// Fills `buffer` from `offset` on, and returns how many bytes there were. After a failure the
  /// source seems to end there, so that codecs need only one way to stop; see error().
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer);

  /// As many of `count` bytes as there are from `offset` on.
  std::vector<std::uint8_t> bytes(std::uint64_t offset, std::uint64_t count);

  /// The unsigned number in up to eight bytes at `offset`. Bytes past the end count as zero.
  std::uint64_t number(std::uint64_t offset, std::size_t length, std::endian order);

  /// The errno of a read that failed, or 0.
  int error() const { return error_; }

 private:
  int descriptor_ = -1;
  const std::uint8_t* memory_ = nullptr;
  std::uint64_t size_;
  int error_ = 0;
  const Tap* tap_ = nullptr;
};

/// A position in a Source, for libraries that expect to read and seek.
struct Cursor {
  Source& source;
  std::int64_t position = 0;

  std::size_t read(void* buffer, std::size_t count);

  /// As lseek: the new position, or -1.
  std::int64_t seek(std::int64_t offset, int whence);
};

}  // namespace sig
