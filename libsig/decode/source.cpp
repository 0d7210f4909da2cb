#include "libsig/decode/source.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace sig {

std::size_t Source::read(std::uint64_t offset, std::span<std::uint8_t> buffer) {
  if (offset >= size_) {
    return 0;
  }

  const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), size_ - offset);
  if (memory_ != nullptr) {
    std::copy_n(memory_ + offset, wanted, buffer.data());
    return wanted;
  }

  std::size_t done = 0;
  while (done < wanted && error_ == 0) {
    const ssize_t count = pread(descriptor_, &buffer[done], wanted - done, offset + done);
    if (count > 0) {
      done += count;
    } else if (count == 0) {
      break;
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
  if (tap_ != nullptr) {
    (*tap_)(offset, buffer.first(done));
  }
  return done;
}

std::vector<std::uint8_t> Source::bytes(std::uint64_t offset, std::uint64_t count) {
  std::vector<std::uint8_t> result(std::min(count, size_ - std::min(offset, size_)));
  result.resize(read(offset, result));
  return result;
}

std::uint64_t Source::number(std::uint64_t offset, std::size_t length, std::endian order) {
  std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
  read(offset, std::span(bytes).first(length));

  std::uint64_t value = 0;
  for (std::size_t index = 0; index < length; ++index) {
    value = value << 8 | bytes[order == std::endian::big ? index : length - 1 - index];
  }
  return value;
}

std::size_t Cursor::read(void* buffer, std::size_t count) {
  const std::size_t done = source.read(position, {static_cast<std::uint8_t*>(buffer), count});
  position += done;
  return done;
}

std::int64_t Cursor::seek(std::int64_t offset, int whence) {
  const std::int64_t base =
      whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? position : source.size());
  if (offset < -base || offset > INT64_MAX - base) {
    return -1;
  }
  position = base + offset;
  return position;
}

}  // namespace sig
